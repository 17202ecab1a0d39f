"""A study of scale: each player at several budgets, against a baseline."""

from typing import Literal

from hexlab.study.data import Data

Unit = Literal["playouts", "time"]


class Rung(Data):
    """One player at one budget. A player that has no such budget has a single rung, without one."""

    player: str
    budget: int | float | None
    label: str


class Scale(Data):
    unit: Unit
    #: Those that the user has asked for, in rising order. Some players get further ones.
    budgets: tuple[int | float, ...]
    #: By player and then by budget. The last player is the baseline.
    rungs: tuple[Rung, ...]
    #: The CPU seconds a move by label, as first measured. They decide who meets at equal time.
    seconds: dict[str, float] = {}

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(rung.player for rung in self.rungs))

    @property
    def untimed(self) -> list[str]:
        """The labels that have no time yet. Until all have one, the study may still grow."""
        return [rung.label for rung in self.rungs if rung.label not in self.seconds]

    def rungs_of(self, player: str) -> list[Rung]:
        return [rung for rung in self.rungs if rung.player == player]

    def is_asked_for(self, rung: Rung) -> bool:
        return rung.budget is None or rung.budget in self.budgets
