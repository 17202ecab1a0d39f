"""Strength against each tuned setting."""

from math import log

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from hexlab.report.formatting import commas, counted, setting_name
from hexlab.report.language import tr
from hexlab.report.plots import layout
from hexlab.report.plots.layout import Plot
from hexlab.report.style import BLUE, MUTED, ORANGE
from hexlab.study.values import by_name
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.ranges import Numbers
from hexlab.tuning.search import Tuner, Values

_ELO = 400 / log(10)


def strength_by_setting(plan: TuningPlan, search: Tuner, best: Values) -> Plot:
    (pairing,), keys = plan.base.study.pairings, list(plan.ranges)
    figure, panels = layout.panels([""] * len(keys), 3.1 if len(keys) > 1 else layout.COLUMN, 2.6)
    for axes, key in zip(panels, keys, strict=False):
        axes.sharey(panels[0])
        _draw(axes, plan, search, best, key)
    figure.set_figheight(figure.get_figheight() + 0.9)
    opponent = tr("the starting settings") if pairing.b.label == "start" else pairing.b.label
    figure.supylabel(layout.wrapped(tr("Elo against {opponent}", opponent=opponent), 34))
    games = [f"{pairing.size}×{pairing.size}", counted(plan.games - plan.retest_games, "game")]
    layout.set_title(figure, tr("Tuning {player}", player=pairing.a.label), commas(games))
    shown = {
        name: line
        for axes in panels
        for line, name in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(shown.values(), shown, loc="outside lower center", ncols=4, columnspacing=0.8)
    return Plot("settings", "", figure)


def _draw(axes: Axes, plan: TuningPlan, search: Tuner, best: Values, key: str) -> None:
    values, start = plan.ranges[key], plan.starting_value(key)
    grid = values.grid()
    odds, errors = search.surface()(search.points([best | {key: each} for each in grid]))
    elo, margin = _ELO * odds, 2 * _ELO * errors
    if isinstance(values, Numbers):
        axes.plot(grid, elo, color=BLUE, label=tr("estimate"))
        axes.fill_between(grid, elo - margin, elo + margin, color=BLUE, alpha=0.15, lw=0)
        tried = [trial.values[key] for trial in search.trials]
        frame = axes.get_xaxis_transform()
        axes.plot(
            tried, np.full(len(tried), 0.02), "|", color=MUTED, transform=frame, label=tr("trials")
        )
        if values.is_log:
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3), numticks=6))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_formatter(NullFormatter())
        elif values.is_whole:
            axes.locator_params(axis="x", integer=True)
        chosen = best[key]
        start = (
            start if isinstance(start, int | float) and values.low <= start <= values.high else None
        )
    else:
        names = [by_name(each) for each in grid]
        axes.errorbar(range(len(grid)), elo, margin, fmt="o", color=BLUE)
        axes.set_xticks(range(len(grid)), [layout.wrapped(layout.tick(each), 12) for each in names])
        axes.set_xlim(-0.5, len(grid) - 0.5)
        chosen, start = grid.index(best[key]), names.index(start) if start in names else None
    axes.axvline(chosen, color=ORANGE, linewidth=1.5, zorder=1, label=tr("tuned"))
    if start is not None:
        axes.axvline(start, **layout.MARK, label=tr("start"))
    axes.set_xlabel(setting_name(key, []))
    axes.grid(axis="y")
