"""Runs side by side: how each win rate differs from the first run's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hexlab.analysis.pooling import player_ids, run_names
from hexlab.analysis.results import Results
from hexlab.analysis.scores import Score
from hexlab.errors import HexlabError
from hexlab.stats.difference import difference_interval, difference_p_value, shared_openings
from hexlab.stats.sample import Sample
from hexlab.stats.win_rate import Interval
from hexlab.study.pairing import Condition


@dataclass(frozen=True)
class Difference:
    """A win rate of the run called `run`, less the one of the baseline that goes with it."""

    run: str
    score: Score
    baseline: Score
    #: Whether the baseline has the sides the other way round. It is then seen from its `b`.
    is_turned: bool = False

    @cached_property
    def samples(self) -> tuple[Sample, Sample]:
        old = self.baseline.sample
        return old.mirrored() if self.is_turned else old, self.score.sample

    @property
    def condition(self) -> Condition:
        return self.baseline.pairing.condition | self.score.pairing.condition

    @property
    def line_up(self) -> tuple[str, ...]:
        """The labels of the two players, if either run needs them to name its row."""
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
    """The first run is the baseline.

    With `by`, one sweep is compared with itself along that key. Without it, each value of a single
    sweep is compared with its first.
    """

    def __init__(self, runs: Sequence[Results], by: str | None = None) -> None:
        self.runs, self.names, self.by = runs, run_names(runs), by
        self.keys = list(dict.fromkeys(key for run in runs for key in run.study.swept))
        if by is not None and (len(runs) != 1 or by not in self.keys):
            keys = f"; it sweeps {', '.join(self.keys) or 'nothing'}" * (len(runs) == 1)
            raise HexlabError(f"comparing by {by} needs one run that sweeps that key{keys}")
        if not runs or (len(runs) == 1 and not self.keys):
            raise HexlabError("a comparison needs two or more runs, or one sweep")
        self.differences = list(self._between_runs() if runs[1:] else self._within_run())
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
        (run,), groups = self.runs, defaultdict(list)
        for score in run.scores:
            others = score.pairing.condition.items() if self.by else ()
            groups[*(each for each in others if each[0] != self.by), *score.line_up].append(score)
        for first, *rest in groups.values():
            played = (score for score in rest if score.games and first.games)
            yield from (Difference(self.names[0], score, first) for score in played)

    def _between_runs(self) -> Iterator[Difference]:
        (first, *others), (first_ids, *other_ids) = self.runs, player_ids(self.runs)
        rows = defaultdict(list, {"": list(range(len(first.scores)))})  # all, and by player
        for row, score in enumerate(first.scores):
            for player in _players(score, first_ids):
                rows[player[0]].append(row)
        for name, run, ids in zip(self.names[1:], others, other_ids, strict=True):
            found = []
            for score in (each for each in run.scores if each.games):
                new, by_label = _players(score, ids), bool(score.line_up or first.scores[0].line_up)
                near = {row for player in new for row in rows[player[0]]} if by_label else rows[""]
                likeness = [
                    (_likeness(_players(old, first_ids)[::step], new, by_label), step, old)
                    for old in (first.scores[row] for row in sorted(near))
                    if old.games and _same_condition(old, score)
                    for step in (1, -1)
                ]
                found += [Difference(name, score, *each) for each in _best(likeness)]
            if not found:
                raise HexlabError(
                    f"{name} and {self.names[0]} have nothing to compare: "
                    "they share no swept value, or no player, or one has no games"
                )
            yield from found


def own_comparison(run: Results) -> Comparison | None:
    """The one that the study asks for with `compare_by`, once there are games to compare."""
    with suppress(HexlabError):
        return Comparison([run], run.study.compare_by) if run.study.compare_by else None
    return None


_Player = tuple[str, str, str]  # its id, its class and its label


def _players(score: Score, ids: dict[str, str]) -> list[_Player]:
    """Twins count as the same player."""
    return [(ids[p.id].partition("_")[0], p.player, p.label) for p in score.pairing.players]


def _likeness(old: list[_Player], new: list[_Player], by_label: bool) -> tuple[int, int] | None:
    """How well two pairings match side by side. None if their difference would mean nothing.

    Two matches need a common player, or the same two classes. Rows that are known `by_label` need
    a common player, and the other one may be a new version under the old label.
    """
    sides = list(zip(old, new, strict=True))
    same, classes = (sum(a[field] == b[field] for a, b in sides) for field in (0, 1))
    if by_label:
        is_known = same and all(a[0] == b[0] or a[2] == b[2] for a, b in sides)
        return (same, classes) if is_known else None
    return (same, classes) if same or classes == 2 else None


def _best(likeness: list[tuple[tuple[int, int] | None, int, Score]]) -> list[tuple[Score, bool]]:
    """Under each of the baseline's conditions, its best match, and whether that is turned."""
    best: dict[object, tuple[Score, bool]] = {}
    for _, step, old in sorted((each for each in likeness if each[0]), key=lambda each: each[:2]):
        best[tuple(old.pairing.condition.values())] = old, step == -1
    order = [tuple(old.pairing.condition.values()) for _, _, old in likeness]
    return [best[condition] for condition in dict.fromkeys(order) if condition in best]


def _same_condition(old: Score, new: Score) -> bool:
    """A run that sweeps nothing goes with every value of a sweep."""
    first, second = old.pairing.condition, new.pairing.condition
    return not (first and second) or first == second
