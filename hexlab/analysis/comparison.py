"""Runs side by side: how each win rate differs from the first run's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hexlab.analysis import caveats, formatting
from hexlab.analysis.formatting import counted, percent, probability
from hexlab.analysis.pooling import run_names
from hexlab.analysis.results import Results
from hexlab.analysis.run import Folder, Run, load_run
from hexlab.analysis.scores import Score
from hexlab.analysis.tables import Column, Table
from hexlab.errors import HexlabError
from hexlab.stats.difference import difference_interval, difference_p_value, shared_openings
from hexlab.stats.sample import Sample
from hexlab.stats.win_rate import TAIL, Interval

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Difference:
    """A win rate of the run called `run`, less the one of the baseline that goes with it."""

    run: str
    score: Score
    baseline: Score

    @cached_property
    def samples(self) -> tuple[Sample, Sample]:
        """The baseline's is seen from the same player, if it had the sides the other way round."""
        old, new = self.baseline.pairing, self.score.pairing
        is_turned = (old.a.label, old.b.label) == (new.b.label, new.a.label)
        return (
            self.baseline.sample.mirrored() if is_turned else self.baseline.sample,
            self.score.sample,
        )

    @property
    def value(self) -> float:
        return self.samples[1].rate - self.samples[0].rate

    @cached_property
    def interval(self) -> Interval:
        return difference_interval(*self.samples)

    @cached_property
    def p_value(self) -> float:
        return difference_p_value(*self.samples)


class Comparison:
    """With a single sweep, each of its values is compared with its first."""

    def __init__(self, runs: Sequence[Results]) -> None:
        if not runs or (len(runs) == 1 and runs[0].study.kind != "sweep"):
            raise HexlabError("a comparison needs two or more runs, or one sweep")
        self.runs, self.names = runs, run_names(runs)
        self.keys = list(dict.fromkeys(key for run in runs for key in run.study.swept))
        self.differences = list(self._differences())
        if not self.differences:
            raise HexlabError("these runs have no finished games to compare")

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"run": each.run, "baseline": self.names[0]}
            | {key: self.condition(each).get(key) for key in self.keys}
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
            }
            for each in self.differences
        ]

    def condition(self, difference: Difference) -> dict[str, Any]:
        return difference.baseline.pairing.condition | difference.score.pairing.condition

    def table(self) -> Table:
        rows = self.rows()

        def column(header: str, key: str, form: Any, **flags: bool) -> Column:
            return Column(header, [form(row[key]) for row in rows], **flags)

        is_tournament = any(run.study.kind == "tournament" for run in self.runs)
        names = {"Run": "run"} if len(self.runs) > 1 else {}
        names |= {key: key for key in self.keys} | (
            {"Player": "a", "Opponent": "b"} if is_tournament else {}
        )
        intervals = [f"{_points(row['ci_low'])} to {_points(row['ci_high'])}" for row in rows]
        return Table(
            f"Differences from {self.baseline_name}",
            [
                *(
                    column(header, key, formatting.setting, is_text=True)
                    for header, key in names.items()
                ),
                column("Win\nrate", "win_rate", percent),
                column("Baseline's\nwin rate", "baseline_win_rate", percent),
                column("Difference,\npoints", "difference", _points, headline=True),
                Column("95%\ninterval", intervals, headline=True),
                column("p-value", "p_value", probability),
                column("Shared\nopenings", "shared_openings", str, detail=True),
            ],
        )

    @property
    def baseline_name(self) -> str:
        if len(self.runs) > 1:
            return self.names[0]
        return formatting.condition_name(self.differences[0].baseline.pairing.condition)

    def verdicts(self) -> list[str]:
        clear = [each for each in self.differences if each.p_value < 2 * TAIL]
        if len(self.differences) > 1:
            return [
                f"{len(clear):,} of {len(self.differences):,} differences from "
                f"{self.baseline_name} are significant, and {sum(e.value > 0 for e in clear):,} of "
                "those are upward. Each p-value stands for its own row, so about 1 row in 20 is "
                "significant by chance."
            ]
        (only,) = self.differences
        low, high = map(_points, only.interval)
        direction = "higher than" if only.value > 0 else "lower than"
        finding = f"significantly {direction}" if clear else "not significantly different from"
        return [
            f"The win rate in {only.run} is {finding} that in {self.baseline_name}: "
            f"{_points(only.value)} points (95% interval {low} to {high}, "
            f"p = {probability(only.p_value)})."
        ]

    def caveats(self) -> list[str]:
        found = []
        for name, run in zip(self.names, self.runs, strict=True):
            notes = [
                caveats.unfinished(run.scores),
                *run.study.caveats,
                *caveats.caveats(run.scores),
            ]
            found += [f"{name}: {note}" for note in notes if note]
        for what, facts in _FACTS.items():
            if any(facts(each.score) != facts(each.baseline) for each in self.differences):
                found += [f"The compared games differ in their {what}."] * (len(self.runs) > 1)
        compared = {id(score) for each in self.differences for score in (each.score, each.baseline)}
        if alone := sum(id(s) not in compared for run in self.runs for s in run.scores if s.games):
            found.append(f"{counted(alone, 'pairing')} had nothing to be compared with.")
        return found

    def _differences(self) -> Iterator[Difference]:
        first, *others = ([score for score in run.scores if score.games] for run in self.runs)
        if not others:
            yield from (Difference(self.names[0], score, first[0]) for score in first[1:])
        for name, scores in zip(self.names[1:], others, strict=True):
            pairs = list(_counterparts(first, scores))
            if first and scores and not pairs:
                raise HexlabError(
                    f"{name} and {self.names[0]} have nothing to compare: "
                    "they share no swept value, or no pairing"
                )
            yield from (Difference(name, score, baseline) for baseline, score in pairs)


_FACTS: dict[str, Callable[[Score], object]] = {
    "clock": lambda score: score.pairing.clock,
    "board size or swap rule": lambda score: (score.pairing.size, score.pairing.swap),
    "kind of openings": lambda score: (score.pairing.openings, score.pairing.openings_version),
}


def _counterparts(baselines: list[Score], scores: list[Score]) -> Iterator[tuple[Score, Score]]:
    """A match goes with every value of a sweep. In tournaments, the players must be the same."""
    if len(baselines) == 1 or len(scores) == 1:
        pairs = [(baseline, score) for baseline in baselines for score in scores]
        if len(pairs) == 1 or all(
            each.pairing.condition for each in max(baselines, scores, key=len)
        ):
            yield from pairs
            return
    by_players = any(
        len({_condition(each) for each in run}) < len(run) for run in (baselines, scores)
    )

    def place(score: Score) -> object:
        return _condition(score), by_players and frozenset([score.a.label, score.b.label])

    known = {place(score): score for score in baselines}
    yield from ((known[place(score)], score) for score in scores if place(score) in known)


def _condition(score: Score) -> frozenset[tuple[str, object]]:
    return frozenset(score.pairing.condition.items())


def _points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def compare(*runs: Run | Folder) -> DataFrame:
    """A row for each win rate that has a counterpart in the first run, which is the baseline.

    `difference` is that win rate less the baseline's. Give a single sweep to compare each of its
    values with its first.
    """
    from pandas import DataFrame

    return DataFrame(Comparison([r if isinstance(r, Run) else load_run(r) for r in runs]).rows())
