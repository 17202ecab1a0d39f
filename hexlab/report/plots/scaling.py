"""The figure of a scaling study: Elo against playouts, and Elo against CPU time."""

from collections.abc import Callable
from itertools import cycle
from math import inf, isnan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from hexlab.analysis.ladders import Point
from hexlab.analysis.scaling import Scaling
from hexlab.report.formatting import both
from hexlab.report.language import tr
from hexlab.report.plots import layout
from hexlab.report.plots.handed_out import PlotFigure
from hexlab.report.plots.layout import MARKERS, SERIES_COLOURS, Plot
from hexlab.report.style import MUTED

Style = tuple[str, str]


def scaling(found: Scaling, about: str) -> Plot:
    *others, baseline = found.scale.players
    styles = dict(zip(others, zip(cycle(SERIES_COLOURS), cycle(MARKERS[1:])), strict=False))
    styles[baseline] = MUTED, MARKERS[0]
    names = [layout.wrapped(each, 36) for each in styles]
    columns = max(1, min(3, int(layout.COLUMN / (layout.text_size(names)[0] * 0.85 + 0.5))))
    figure = PlotFigure(figsize=(layout.COLUMN, 5.6 + 0.2 * -(-len(names) // columns)))
    by_playouts, by_time = figure.subplots(2, sharey=len(found.ladders) == 1)
    first = found.first
    # Outside format 4, only games at equal time may show how the players compare at equal time.
    timed = found.ladders.get("time", first if found.scale.is_migrated else None)
    has_playouts = found.scale.unit == "playouts" or found.scale.is_migrated
    counted = [each for each in first.points if has_playouts or each.works_by_playouts]
    for player, style in styles.items():
        own = [each for each in counted if each.rung.player == player]
        _draw(by_playouts, own, lambda point: point.playouts, style)
        _draw(by_time, timed.points_of(player) if timed else [], lambda at: at.seconds, style)
    playouts = [point.playouts for point in counted]
    layout.count_axis(by_playouts.xaxis, playouts, tr("Playouts per move"))
    if not timed:
        by_time.text(0.5, 0.5, tr("not played"), ha="center", transform=by_time.transAxes)
    seconds = [each.seconds for each in (timed or first).points]
    layout.time_axis(by_time.xaxis, seconds, tr("CPU time per move"))
    for axes in by_playouts, by_time:
        axes.set_ylabel(tr("Elo, with its 95% interval"))
        axes.grid(axis="y")
    if all(map(isnan, playouts)):
        by_playouts.remove()
        by_time.set_subplotspec(figure.add_gridspec(1)[0])
        figure.set_figheight(figure.get_figheight() - 2.2)
    keys = [Line2D([], [], color=c, marker=m, markersize=5, lw=1.3) for c, m in styles.values()]
    # The space keeps Matplotlib from leaving out a label that starts with an underscore.
    labels = [f" {name}" for name in names]
    figure.legend(
        keys, labels, loc="outside lower center", ncols=columns, handletextpad=0.2, columnspacing=1
    )
    layout.set_title(figure, tr("Strength by budget"), about)
    caption = tr(
        "Elo against playouts shows each player's merit, and Elo against CPU time shows what is "
        "left after its cost. The intervals are at 95%, and ratings are relative to {origin}.",
        origin=both(each.anchor for each in found.ladders.values()),
    )
    if any(inf in map(abs, point.rating) for point in found.points):
        caption += tr(" An arrow starts at a bound.")
    return Plot("scaling", caption, figure)


def _draw(axes: Axes, points: list[Point], place: Callable[[Point], float], style: Style) -> None:
    colour, marker = style
    if not (known := sorted((each for each in points if not isnan(place(each))), key=place)):
        return
    places, (elo, low, high) = (
        np.array(list(map(place, known))),
        np.transpose([p.rating for p in known]),
    )
    has_value = ~np.isnan(elo)
    axes.vlines(places[has_value], low[has_value], high[has_value], color=colour, lw=1, alpha=0.6)
    axes.plot(places, elo, marker=marker, color=colour, markersize=4.5, lw=1.3)
    for bounds, is_open, arrow in (low, high == inf, "↑"), (high, low == -inf, "↓"):
        axes.plot(places[is_open], bounds[is_open], "_", color=colour, markersize=7)
        for x, y in zip(places[is_open], bounds[is_open], strict=True):
            axes.text(
                x, y, arrow, color=colour, ha="center", va="bottom" if arrow == "↑" else "top"
            )
