"""The rows of `summary.csv` and `scaling.csv`, which `Run` has as DataFrames."""

import csv
import io
from collections.abc import Iterable
from math import isnan
from typing import Any

from hexlab.analysis.phases import PAPER_PHASES, phases_of
from hexlab.analysis.player_stats import column_name, mean_stat, stat_names
from hexlab.analysis.scaling import Scaling
from hexlab.analysis.scores import Score
from hexlab.study.values import as_typed

SUMMARY = "summary.csv"

_FORFEIT_REASONS = ("resign", "illegal", "timeout")
_MOST_PHASES = 50


def summary_rows(scores: list[Score]) -> list[dict[str, Any]]:
    """After the fixed columns comes a share for each other phase, and at the end the stats."""
    own_phases = [
        (side, phase)
        for side in "ab"
        for phase in phases_of((getattr(score, side) for score in scores), _MOST_PHASES)
        if phase not in PAPER_PHASES
    ]
    stats = [
        (side, name, f"{side}_{column_name(name, scores[0].pairing.condition)}")
        for side in "ab"
        for name in stat_names(getattr(score, side) for score in scores)
    ]
    return [
        _row(score)
        | {f"{side}_{each}_share": getattr(score, side).share(each) for side, each in own_phases}
        | {f"{side}_playouts_per_move": getattr(score, side).mean("playouts") for side in "ab"}
        | {f"{side}_depth": getattr(score, side).mean("depth") for side in "ab"}
        | {"stopped_early": score.decided_by_sprt}
        | dict(zip(("elo", "elo_low", "elo_high"), score.elo, strict=True))
        | {"same_moves": score.has_same_moves}
        | {column: mean_stat([getattr(score, side)], name) for side, name, column in stats}
        for score in scores
    ]


def scaling_rows(found: Scaling) -> list[dict[str, Any]]:
    """The rows of `scaling.csv`. The baseline is last, and is compared with nobody."""
    rows = []
    for each in found.players:
        estimates = {
            "elo_per_doubling": each.doubling,
            "merit_elo": each.merit.mean,
            "playouts_factor": each.playouts_factor,
            "time_factor": each.time_factor,
            "net_elo": each.net.mean,
            "lead_changes_at_playouts": each.merit.crossing,
            "lead_changes_at_seconds": each.net.crossing,
        }
        row: dict[str, Any] = {"player": each.player}
        for name, estimate in estimates.items():
            row |= dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
        rows.append(row | {"net_from_seconds": each.net.start, "net_to_seconds": each.net.end})
    return rows


def _row(score: Score) -> dict[str, Any]:
    forfeits = score.a.forfeits + score.b.forfeits
    return {
        **score.pairing.condition,
        "a": score.a.label,
        "b": score.b.label,
        "games": score.games,
        "a_wins": score.wins,
        "a_wins_first": score.with_colour(as_black=True)[0],
        "a_wins_second": score.with_colour(as_black=False)[0],
        "win_rate": score.rate,
        "ci_low": score.interval.low,
        "ci_high": score.interval.high,
        "p_value": score.p_value,
        "verdict": score.verdict,
        "distinct_games": score.distinct_games,
        "forfeits": forfeits.total(),
        **{f"forfeits_{reason}": forfeits[reason] for reason in _FORFEIT_REASONS},
        "a_seconds_per_move": score.a.seconds_per_move,
        "b_seconds_per_move": score.b.seconds_per_move,
        "a_alphabeta_share": score.a.share("alphabeta"),
        "a_uct_share": score.a.share("uct"),
        "b_alphabeta_share": score.b.share("alphabeta"),
        "b_uct_share": score.b.share("uct"),
        "a_crashes": score.a.crashes,
        "b_crashes": score.b.crashes,
    }


def as_csv(rows: list[dict[str, Any]], columns: Iterable[str] | None = None) -> str:
    """Without rows, `columns` must be given."""
    text = io.StringIO()
    lines = [list(rows[0] if columns is None else columns), *(list(row.values()) for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float) and isnan(value):
        return ""
    text = as_typed(value)
    # A spreadsheet would take such a label for a formula.
    is_formula = isinstance(value, str) and text.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + text if is_formula else text
