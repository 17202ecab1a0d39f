"""The two plots of a tournament."""

from math import isnan
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from hexlab.analysis.standings import Standing, Standings
from hexlab.report import formatting
from hexlab.report.language import tr
from hexlab.report.plots import layout
from hexlab.report.plots.layout import GUIDE, Plot
from hexlab.report.style import BLUE, MUTED, ORANGE


def ranking(tournaments: list[Standings], about: str) -> Plot:
    titles, label_width, line, count = _measure(tournaments)
    figure, panels = layout.panels(titles, 3.2 + label_width, 1.1 + (line + 0.12) * count)
    for axes, standings in zip(panels, tournaments, strict=False):
        players = standings.players
        elo, low, high = zip(*(player.rating for player in players), strict=True)
        rows = range(len(players))
        axes.hlines(rows, low, high, color=BLUE, linewidth=1.8)
        axes.plot(elo, rows, "o", color=BLUE, markersize=7)
        axes.axvline(standings.anchor_rating, **GUIDE)
        names = [layout.wrapped(player.label) for player in players]
        layout.label_rows(axes, names, [formatting.elo(value) for value in elo])
        axes.set(ylim=(len(players) - 0.5, -0.5), xlabel=tr("Elo, with its 95% interval"))
        axes.grid(axis="x")
        axes.locator_params(axis="x", nbins=5)
    layout.set_title(figure, tr("Ratings"), about)
    origin = tournaments[0].anchor or tr("The players' mean")
    rating = f"{tournaments[0].anchor_rating:g}"
    caption = tr("Ratings with 95% intervals. {origin} is {rating}.", origin=origin, rating=rating)
    return Plot("ratings", caption, figure)


def against_time(tournaments: list[Standings], about: str) -> Plot:
    titles, label_width, line, count = _measure(tournaments)
    height = max(3.4, 1 + (line + 0.08) * count)
    figure, panels = layout.panels(titles, 3.3 + label_width, height)
    for axes, standings in zip(panels, tournaments, strict=False):
        players = [player for player in standings.players if not isnan(player.seconds_per_move)]
        times = [layout.plottable(player.seconds_per_move) for player in players]
        for time, (_, (elo, low, high), *_) in zip(times, players, strict=True):
            axes.plot([time, time], [low, high], color=BLUE, linewidth=1.3)
            axes.plot(time, elo, "o", color=BLUE, markersize=6)
        for family in dict.fromkeys(player.family for player in players):
            own = (pair for pair in zip(times, players, strict=True) if pair[1].family == family)
            points = sorted((time, player.rating.elo) for time, player in own)
            axes.plot(*zip(*points, strict=True), color=ORANGE, linewidth=1.3, zorder=1.5)
        layout.time_axis(axes.xaxis, times, tr("CPU time per move"))
        axes.set_ylabel(tr("Elo, with its 95% interval"))
        _name_in_margin(axes, players, times, inches=height - 1.1)
    layout.set_title(figure, tr("Ratings"), about)
    caption = tr(
        "Ratings against CPU time per move: higher is stronger, and further left is cheaper."
    )
    if any(len({p.family for p in each.players}) < len(each.players) for each in tournaments):
        caption += tr(" A line joins the budgets of one player.")
    return Plot("ratings_by_time", caption, figure)


def _measure(tournaments: list[Standings]) -> tuple[list[str], float, float, int]:
    """Return the panels' titles, a name's width and height, and the most players in a panel."""
    labels = [layout.wrapped(player.label) for each in tournaments for player in each.players]
    titles = [layout.condition_in_words(each.condition) for each in tournaments]
    return titles, *layout.text_size(labels), max(len(each.players) for each in tournaments)


def _name_in_margin(axes: Axes, players: list[Standing], times: list[float], inches: float) -> None:
    """Names go beside the plot, which is `inches` high, and move apart so as not to collide."""
    bottom, top = axes.get_ylim()
    labels = [layout.wrapped(player.label) for player in players]
    heights = [(layout.text_size([label])[1] + 0.04) / inches for label in labels]
    ceiling = 1.0
    for rank, (player, time) in enumerate(zip(players, times, strict=True)):
        level, half = (player.rating.elo - bottom) / (top - bottom), heights[rank] / 2
        place = max(min(level, ceiling - half), sum(heights[rank:]) - half)
        ceiling = place - half
        start = float(np.interp(np.log(time), np.log(axes.get_xlim()), (0, 1)))
        style: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False, "zorder": 1}
        axes.plot([start, 1, 1.04], [level, level, place], ":", color=MUTED, lw=0.7, **style)
        axes.text(1.05, place, labels[rank], va="center", **style)
