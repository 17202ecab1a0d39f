"""The two plots of a match."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hexlab.analysis.phases import phases_of
from hexlab.analysis.scores import Score, Side
from hexlab.report import formatting
from hexlab.report.language import tr
from hexlab.report.plots.handed_out import PlotFigure
from hexlab.report.plots.layout import (
    COLUMN,
    GUIDE,
    MARK,
    Plot,
    label_rows,
    phase_colours,
    set_title,
    share_axis,
    wrapped,
)
from hexlab.report.style import BLUE, INK, MUTED
from hexlab.stats.sample import sample_of
from hexlab.stats.win_rate import WIDE_MARGIN, interval

_LEGEND: dict[str, Any] = {
    "loc": "upper right",
    "ncols": 2,
    "columnspacing": 1,
    "frameon": True,
    "framealpha": 1,
    "edgecolor": "white",
}
_BACKING = {"facecolor": "white", "linewidth": 0, "pad": 1}  # so that no line crosses a label


def win_rates(score: Score) -> Plot:
    figure = PlotFigure(figsize=(COLUMN, 2.7))
    axes = figure.add_subplot()
    rows = {
        tr("As first\nplayer"): {True},
        tr("As second\nplayer"): {False},
        tr("Total"): {True, False},
    }
    counts = []
    for row, colours in enumerate(rows.values()):
        tallies = [group for group in score.tallies if group.as_black in colours]
        wins, games = sum(each.wins for each in tallies), sum(each.games for each in tallies)
        counts.append(formatting.fraction(wins, games))
        if games:
            colour = BLUE if len(colours) == 2 else MUTED
            limits = interval(sample_of(tallies, paired=score.paired))
            axes.plot(limits, [row, row], "-|", color=colour, linewidth=2, markersize=8, mew=1.5)
            axes.plot(wins / games, row, "o", color=colour, markersize=8)
            axes.text(
                wins / games,
                row - 0.2,
                f"{wins / games:.0%}",
                ha="center",
                color=colour,
                bbox=_BACKING,
            )
    axes.axvline(0.5, **GUIDE)
    axes.axvline(WIDE_MARGIN, **MARK)
    axes.text(0.49, 2.55, tr("even"), ha="right", size="small", color=MUTED)
    axes.text(WIDE_MARGIN + 0.01, 2.55, tr("wide margin"), size="small", color=MUTED)
    label_rows(axes, list(rows), counts)
    axes.set_ylim(2.7, -0.6)
    share_axis(axes.xaxis, tr("Win rate (95% interval)"))
    set_title(figure, formatting.pairing_name(score), formatting.circumstances([score]))
    caption = tr("The win rate of {a} with each colour and in total, with 95% intervals.")
    return Plot("win_rate", caption.format(a=score.a.label), figure)


def phases(score: Score) -> Plot:
    # Plain UCT has nothing to show here: one phase, and every empty cell for a candidate.
    sides = [
        side
        for side in (score.a, score.b)
        if side.spec.player != "uct"
        and any(phase or count for _, phase, count in side.profile or ())
    ] or [score.a]
    figure = PlotFigure(figsize=(COLUMN + 3.2 * (len(sides) - 1), 4.4))
    grid = figure.subplots(2, len(sides), sharex=True, sharey="row", squeeze=False)
    for side, (upper, lower) in zip(sides, grid.T, strict=True):
        upper.set_title(wrapped(side.label, 36))
        _candidates(upper, side)
        _moves(lower, side)
        lower.set_xlabel(tr("Move number"))
        lower.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    for axes, label in zip(grid[:, 0], (tr("Candidates"), tr("Moves played")), strict=True):
        axes.set(ylabel=label, ylim=(0, 1.45 * axes.get_ylim()[1]))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    set_title(figure, "", formatting.circumstances([score]))
    caption = tr(
        "The number of candidates, and the search that chose the move, by move number over all "
        "games. Late moves are fewer because games end."
    )
    return Plot("phases", caption, figure)


def _candidates(axes: Axes, side: Side) -> None:
    seen: dict[int, Counter[int]] = {}
    for (number, _, candidates), times in (side.profile or {}).items():
        if candidates is not None:
            seen.setdefault(number, Counter())[candidates] += times
    if not seen:
        axes.text(0.5, 0.5, tr("none reported"), color=MUTED, ha="center", transform=axes.transAxes)
        return
    numbers = sorted(seen)
    low, median, high = np.transpose(
        [np.percentile(list(seen[number].elements()), [10, 50, 90]) for number in numbers]
    )
    axes.plot(numbers, median, color=INK, label=tr("median"))
    axes.fill_between(numbers, low, high, color=MUTED, alpha=0.25, lw=0, label=tr("middle 80%"))
    threshold = side.spec.settings.get("threshold")
    if side.spec.is_builtin and isinstance(threshold, int):
        axes.axhline(threshold, **GUIDE, label=tr("threshold ({value})", value=threshold))
    axes.grid(axis="y")
    axes.legend(**_LEGEND)


def _moves(axes: Axes, side: Side) -> None:
    profile = side.profile or Counter()
    last = max((number for number, _, _ in profile), default=1)
    colours = phase_colours(phases_of([side]))
    counts = {phase: np.zeros(last) for phase in [*colours, None]}
    for (number, phase, _), times in profile.items():
        counts[phase if phase in colours else None][number - 1] += times
    below = np.zeros(last)
    for phase, count in counts.items():
        if count.any():
            name = tr("other") if phase is None else formatting.phase_name(phase)
            axes.stairs(
                below + count,
                np.arange(last + 1) + 0.5,
                baseline=below,
                fill=True,
                color="#ccd1d7" if phase is None else colours[phase],
                label=f" {name} {count.sum() / side.moves:.0%}",
            )
            below = below + count
    if below.any():
        axes.legend(**_LEGEND)
