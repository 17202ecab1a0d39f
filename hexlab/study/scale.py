"""A scaling study: each player at several budgets, against a baseline."""

from typing import Literal

from hexlab.study.data import Data

Unit = Literal["playouts", "time"]
#: The labels of the two sides of a pairing.
Meeting = tuple[str, str]


class Rung(Data):
    """One player at one budget. A player that has no such budget is a rung without one."""

    player: str
    label: str
    unit: Unit | None = None
    budget: int | float | None = None


class Scale(Data):
    """It has up to two ladders: one of playouts for merit and cost, and one of time for the net."""

    #: The budgets of each ladder, in rising order.
    budgets: dict[Unit, tuple[int | float, ...]]
    #: By player. The last player is the baseline.
    rungs: tuple[Rung, ...]
    #: The pairings of each ladder. Those of one ladder are rated together.
    meetings: dict[Unit, tuple[Meeting, ...]]
    #: The pairings of a player and the baseline at equal time, each with that time in seconds.
    equal_times: tuple[tuple[str, str, float], ...] = ()
    #: The CPU seconds per move of some rungs, by label, as timed before the first game.
    seconds: dict[str, float] = {}
    #: The rungs that must still be timed before the games at equal time can be planned.
    untimed: tuple[str, ...] = ()
    #: Whether hexlab 0.3 played it. Its net was read off the times that its games had taken.
    is_migrated: bool = False

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(rung.player for rung in self.rungs))

    @property
    def unit(self) -> Unit:
        """The unit of the first ladder, in which all players take part."""
        return "playouts" if "playouts" in self.budgets else "time"

    def ladder(self, unit: Unit) -> list[Rung]:
        labels = {label for meeting in self.meetings.get(unit, ()) for label in meeting}
        return [rung for rung in self.rungs if rung.label in labels]

    def is_asked_for(self, rung: Rung) -> bool:
        """Tell whether the rung has one of the study's budgets, and not only a rival's time."""
        return rung.unit is None or rung.budget in self.budgets.get(rung.unit, ())
