"""From games to independent evidence: what is a unit, and what counts only once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Observation(NamedTuple):
    """One game, seen from player a. Two games are the same game if `fingerprint` is equal."""

    opening: Hashable
    as_black: bool
    won: bool
    fingerprint: Hashable


class Tally(NamedTuple):
    """All games of one opening and colour. `identical` says that they are all the same game."""

    opening: Hashable
    as_black: bool
    wins: int
    games: int
    identical: bool

    def counted(self) -> "Tally":
        return self._replace(wins=self.wins // self.games, games=1) if self.identical else self


@dataclass(frozen=True)
class Sample:
    """a's wins and the games in each independent unit: an opening if `paired`, else a game."""

    wins: NDArray[np.int64]
    games: NDArray[np.int64]
    paired: bool
    #: Each unit's opening, if `paired`.
    openings: tuple[Hashable, ...] = ()

    @property
    def units(self) -> int:
        return len(self.games)

    @property
    def rate(self) -> float:
        return float(self.wins.sum() / self.games.sum())

    def mirrored(self) -> "Sample":
        """The same games, seen from b."""
        return Sample(self.games - self.wins, self.games, self.paired, self.openings)


def tally(outcomes: Iterable[Observation]) -> list[Tally]:
    groups: dict[tuple[Hashable, bool], list[Observation]] = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.opening, outcome.as_black].append(outcome)
    return [
        Tally(opening, as_black, sum(game.won for game in group), len(group), len(set(group)) == 1)
        for (opening, as_black), group in groups.items()
    ]


def sample_of(tallies: Iterable[Tally], *, paired: bool) -> Sample:
    """Identical games of an opening and colour are one piece of evidence.

    Beside games that do vary, they keep their weight in the win rate. Otherwise the colours would
    be out of balance, and the first move would pass for strength.
    """
    tallies = list(tallies)
    if all(group.identical for group in tallies):
        tallies = [group.counted() for group in tallies]
    units = _by_opening(tallies) if paired else _by_game(tallies)
    wins, games = np.array(units, dtype=np.int64).reshape(-1, 2).T
    openings = tuple(dict.fromkeys(group.opening for group in tallies)) if paired else ()
    return Sample(wins, games, paired, openings)


def _by_opening(tallies: list[Tally]) -> list[tuple[int, int]]:
    units: dict[Hashable, tuple[int, int]] = {}
    for group in tallies:
        wins, games = units.get(group.opening, (0, 0))
        units[group.opening] = (wins + group.wins, games + group.games)
    return list(units.values())


def _by_game(tallies: list[Tally]) -> list[tuple[int, int]]:
    units = []
    for group in tallies:
        if group.identical:
            units.append((group.wins, group.games))
        else:
            units += [(1, 1)] * group.wins + [(0, 1)] * (group.games - group.wins)
    return units
