"""The effects of a sweep's keys, with a panel for each key."""

from math import ceil

from matplotlib.axes import Axes

from hexlab.analysis.effects import Effect, Effects
from hexlab.analysis.results import Results
from hexlab.report import formatting
from hexlab.report.language import tr
from hexlab.report.plots import layout
from hexlab.report.plots.handed_out import PlotFigure
from hexlab.report.plots.layout import Plot
from hexlab.report.style import BLUE

_PANELS_PER_ROW = 3
_MOST_TICKS = 8


def effects(run: Results, found: Effects) -> Plot:
    shown = found.largest_first()
    rows = ceil(len(shown) / _PANELS_PER_ROW)
    columns = ceil(len(shown) / rows)
    figure = PlotFigure()
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
    widths = [_panel(axes, effect, run) for axes, effect in zip(grid.flat, shown, strict=False)]
    for unused in grid.flat[len(shown) :]:
        unused.remove()
    figure.set_size_inches(0.7 + columns * max(widths), 0.6 + 2.5 * rows)
    for axes in grid[:, 0]:
        layout.share_axis(axes.yaxis, tr("Win rate (95% interval)"))
    a, b = formatting.side_names(run.scores)
    about = tr("Each point averages over the other settings")
    layout.set_title(figure, formatting.against(a, b), about)
    caption = tr(
        "The win rate of {a} at each value of each setting, averaged over the other settings, "
        "with 95% intervals.",
        a=a,
    )
    return Plot("effects", caption, figure)


def _panel(axes: Axes, effect: Effect, run: Results) -> float:
    """Draw one key, and return the inches of width that its labels need."""
    values = layout.swept_values(run.study, effect.key)
    levels = sorted(effect.levels, key=lambda level: values.index(level.value))
    places = range(len(levels))
    lows, highs = zip(*(level.interval for level in levels), strict=True)
    axes.vlines(places, lows, highs, color=BLUE, linewidth=1.2)
    style = "o-" if layout.is_numeric(values) else "o"
    axes.plot(places, [level.rate for level in levels], style, color=BLUE, markersize=5.5, lw=1.3)
    axes.axhline(0.5, **layout.GUIDE)
    step = ceil(len(levels) / _MOST_TICKS)
    labels = [layout.wrapped(layout.tick(value), 12) for value in values[::step]]
    axes.set_xticks(places[::step], labels)
    axes.set_xlim(-0.5, len(levels) - 0.5)
    is_of_a = effect.key.startswith("a.") and "+" not in effect.key  # The title names that player.
    name = formatting.setting_name(effect.key, [] if is_of_a else run.scores)
    axes.set_xlabel(layout.wrapped(name, 20))
    axes.grid(axis="y")
    return max(1.7, len(labels) * (layout.text_size(labels)[0] + 0.12))
