"""The table of what users' players have reported: their phases and their own numbers."""

from collections import defaultdict
from math import isnan

from hexlab.analysis.phases import phases_of, phases_to_show
from hexlab.analysis.player_stats import mean_stat, stat_names
from hexlab.analysis.results import Results
from hexlab.analysis.scores import Side
from hexlab.report.formatting import key_headers, percent, phase_name
from hexlab.report.language import tr
from hexlab.report.table import Column, Table
from hexlab.study.values import as_typed


def stats_table(run: Results) -> list[Table]:
    """Make a row for each such player under each condition, over all of its opponents."""
    rows: dict[tuple[str, ...], list[Side]] = defaultdict(list)
    for score in run.scores:
        condition = [as_typed(score.pairing.condition[key]) for key in run.study.swept]
        for side in score.a, score.b:
            if side.stat_counts or (not side.spec.is_builtin and phases_to_show([side])):
                rows[*condition, side.label].append(side)
    all_sides = [side for sides in rows.values() for side in sides]
    phases = [
        Column(
            tr("Moves by\n{phase}", phase=phase_name(each)),
            [_share(s, each) for s in rows.values()],
        )
        for each in (phases_of(all_sides) if phases_to_show(all_sides) else [])
    ]
    means = [
        Column(name, [_shown(mean_stat(sides, name)) for sides in rows.values()])
        for name in stat_names(all_sides)
    ]
    if not (means or len(phases) > 1) or (run.study.scale and run.study.scale.is_migrated):
        return []
    headers = *key_headers(run.study.swept, run.scores), tr("Player")
    labels = [Column(header, [row[n] for row in rows], True) for n, header in enumerate(headers)]
    title = tr("What the players reported, as means per move")
    return [Table(title, [*labels, *phases, *means], files_only=not means)]


def _share(sides: list[Side], phase: str) -> str:
    moves = sum(side.moves for side in sides)
    return percent(sum(side.phases[phase] for side in sides) / moves)


def _shown(mean: float) -> str:
    if isnan(mean):
        return ""
    return f"{mean:,.0f}" if 1000 <= abs(mean) < 1e15 else f"{mean:.3g}"
