"""Compare runs: how does each win rate differ from that of the first run?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from hexlab.analysis.pooling import player_ids, run_names
from hexlab.analysis.results import Results
from hexlab.analysis.scores import Score
from hexlab.errors import HexlabError
from hexlab.stats.difference import difference_interval, difference_p_value, shared_openings
from hexlab.stats.sample import Sample
from hexlab.stats.win_rate import Interval
from hexlab.study.pairing import Condition
from hexlab.study.player import Entrant


@dataclass(frozen=True)
class Difference:
    """The win rate of `score`, in the run called `run`, minus that of `baseline`."""

    run: str
    score: Score
    baseline: Score
    #: Whether the baseline has the sides the other way round. It is then seen from its `b`.
    is_turned: bool = False

    @cached_property
    def samples(self) -> tuple[Sample, Sample]:
        """Return the baseline's sample and the score's, both seen from the same side."""
        old = self.baseline.sample.mirrored() if self.is_turned else self.baseline.sample
        return old, self.score.sample

    @property
    def condition(self) -> Condition:
        return self.baseline.pairing.condition | self.score.pairing.condition

    @property
    def line_up(self) -> tuple[str, ...]:
        """Return the labels of the two players, if either run needs them to name its row."""
        is_named = self.score.line_up or self.baseline.line_up
        return (self.score.a.label, self.score.b.label) if is_named else ()

    @property
    def value(self) -> float:
        return self.samples[1].rate - self.samples[0].rate

    @cached_property
    def interval(self) -> Interval:
        return difference_interval(*self.samples)

    @cached_property
    def p_value(self) -> float:
        return difference_p_value(*self.samples)

    @property
    def stopped_early(self) -> bool:
        return self.score.decided_by_sprt or self.baseline.decided_by_sprt


class Comparison:
    """Compares each run with the first, which is the baseline.

    A single sweep is compared with itself, and its first value is the baseline. With `by`, that is
    done along this key alone, at each value of the other keys.
    """

    def __init__(self, runs: Sequence[Results], by: str | None = None) -> None:
        self.runs, self.names, self.by = runs, run_names(runs), by
        self.keys = list(dict.fromkeys(key for run in runs for key in run.study.swept))
        if by is not None and (len(runs) != 1 or by not in self.keys):
            message = f"comparing by {by} needs one run that sweeps that key"
            if len(runs) == 1:
                message += f"; it sweeps {', '.join(self.keys) or 'nothing'}"
            raise HexlabError(message)
        if not runs or (len(runs) == 1 and not self.keys):
            raise HexlabError("a comparison needs two or more runs, or one sweep")
        self.differences = list(self._between_runs() if len(runs) > 1 else self._within_run())
        if not self.differences:
            raise HexlabError("these runs have no finished games to compare")

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"run": each.run, "baseline": self.names[0]}
            | {key: each.condition.get(key) for key in self.keys}
            | {
                "a": each.score.a.label,
                "b": each.score.b.label,
                "games": each.score.games,
                "baseline_games": each.baseline.games,
                "shared_openings": shared_openings(*each.samples),
                "win_rate": each.samples[1].rate,
                "baseline_win_rate": each.samples[0].rate,
                "difference": each.value,
                "ci_low": each.interval.low,
                "ci_high": each.interval.high,
                "p_value": each.p_value,
                "stopped_early": each.stopped_early,
            }
            for each in self.differences
        ]

    def _within_run(self) -> Iterator[Difference]:
        groups = defaultdict(list)
        for score in self.runs[0].scores:
            condition = score.pairing.condition
            fixed = tuple(condition[key] for key in condition if self.by and key != self.by)
            groups[fixed, score.line_up].append(score)
        for first, *rest in groups.values():
            for score in rest:
                if score.games and first.games:
                    yield Difference(self.names[0], score, first)

    def _between_runs(self) -> Iterator[Difference]:
        first, *others = map(_played_rows, self.runs, player_ids(self.runs))
        rows_of_player = defaultdict(set)  # so that a large tournament is not searched in full
        for number, row in enumerate(first):
            for player in row.players:
                rows_of_player[player.id].add(number)
        for name, rows in zip(self.names[1:], others, strict=True):
            found: list[Difference] = []
            for row in rows:
                candidates = first
                if row.score.line_up or not self.runs[0].matches:
                    a, b = row.players
                    numbers = rows_of_player[a.id] | rows_of_player[b.id]
                    candidates = [first[number] for number in sorted(numbers)]
                found += _differences(name, row, candidates)
            if not found:
                raise HexlabError(
                    f"{name} and {self.names[0]} have nothing to compare: "
                    "they have no swept value or no player in common, or one of them has no games"
                )
            yield from found


def own_comparison(run: Results) -> Comparison | None:
    """Return the comparison that the study asks for with `compare_by`, if it has games for one."""
    try:
        return Comparison([run], run.study.compare_by) if run.study.compare_by else None
    except HexlabError:
        return None


class _Player(NamedTuple):
    id: str
    kind: str
    label: str


class _Row(NamedTuple):
    score: Score
    players: list[_Player]


def _played_rows(run: Results, ids: dict[str, str]) -> list[_Row]:
    def known_as(player: Entrant) -> _Player:
        shared_id = ids[player.id].partition("_")[0]  # twins count as the same player
        return _Player(shared_id, player.player, player.label)

    return [_Row(s, list(map(known_as, s.pairing.players))) for s in run.scores if s.games]


def _differences(name: str, new: _Row, candidates: list[_Row]) -> Iterator[Difference]:
    """Compare the row with the most similar candidate under each of the baseline's conditions."""
    by_condition: dict[object, list[tuple[tuple[int, int], Difference]]] = {}
    for old in candidates:
        condition, own = old.score.pairing.condition, new.score.pairing.condition
        if condition and own and condition != own:  # a match goes with every value of a sweep
            continue
        options = by_condition.setdefault(tuple(condition.values()), [])
        by_label = bool(old.score.line_up or new.score.line_up)
        for is_turned, players in (False, old.players), (True, old.players[::-1]):
            if likeness := _likeness(players, new.players, by_label):
                options.append((likeness, Difference(name, new.score, old.score, is_turned)))
    for options in filter(None, by_condition.values()):
        # If two are equally similar, prefer the one that is not turned, and then the later one.
        _, best = max(reversed(options), key=lambda each: (each[0], not each[1].is_turned))
        yield best


def _likeness(old: list[_Player], new: list[_Player], by_label: bool) -> tuple[int, int] | None:
    """Count the sides that have the same player, and those that have the same kind of player.

    Return None if a difference between the two pairings would mean nothing. Two matches need a
    common player, or the same two kinds. Rows that are known `by_label` need a common player, and
    the other player may be a new version under the old label.
    """
    sides = list(zip(old, new, strict=True))
    same_players = sum(a.id == b.id for a, b in sides)
    same_kinds = sum(a.kind == b.kind for a, b in sides)
    if by_label:
        fits = same_players > 0 and all(a.id == b.id or a.label == b.label for a, b in sides)
    else:
        fits = same_players > 0 or same_kinds == 2
    return (same_players, same_kinds) if fits else None
