"""A sweep of two keys as a heat map, and of more as a panel for each setting of the others."""

from collections.abc import Callable, Iterator
from math import isnan, log2, nan
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from hexlab.analysis.phases import phases_of
from hexlab.analysis.results import Results
from hexlab.analysis.scores import Score
from hexlab.report import formatting
from hexlab.report.formatting import duration, percent, phase_name
from hexlab.report.language import tr
from hexlab.report.plots import layout
from hexlab.report.plots.curve import costs_to_show
from hexlab.report.plots.layout import Plot
from hexlab.report.style import BLUE, INK, ORANGE

_MAX_WRITTEN_CELLS = 200
_MAX_TICKS = 15
_UNDECIDED: dict[str, Any] = {"fill": False, "edgecolor": INK, "linewidth": 0.8, "linestyle": "--"}
#: Its ends differ in lightness too, so that it survives in grey.
_LOST_TO_WON = LinearSegmentedColormap.from_list("lost to won", [ORANGE, "white", BLUE])


class _Measure(NamedTuple):
    name: str
    title: str
    colours: str | Colormap
    limits: tuple[float, float]
    value: Callable[[Score], float]
    scale_label: Callable[[float], str]
    cell_label: Callable[[Score], tuple[str, str]]
    shows_verdicts: bool = False


def heat_maps(run: Results, keys: list[str], *, with_win_rate: bool) -> Iterator[Plot]:
    a, b = formatting.side_names(run.scores)
    measures = [
        _Measure(
            "win_rate",
            tr("Win rate (95% interval)"),
            _LOST_TO_WON,
            (0, 1),
            lambda score: score.rate,
            lambda rate: percent(rate, 0),
            lambda score: (percent(score.rate, 0), formatting.percent_range(score.interval, 0)),
            shows_verdicts=True,
        ),
        _Measure(
            "cpu_time",
            tr("CPU time per move of {a}, and as a multiple of {b}'s", a=a, b=b),
            "Oranges",
            _time_limits(run.scores),
            _log_time_ratio,
            lambda power: f"{2**power:.3g}×",
            lambda s: (duration(s.a.seconds_per_move), f"{2 ** _log_time_ratio(s):.3g}×"),
        ),
    ]
    if "CPU time" not in (costs := costs_to_show(run.scores)):
        measures[1:] = [_search_measure(run.scores, cost, a, b) for cost in costs]
    if len(phases := phases_of(score.a for score in run.scores)) > 1:
        first, second, *_ = phases
        measures.append(
            _Measure(
                "phases",
                tr("Share of {a}'s moves by {phase}", a=a, phase=phase_name(first)),
                "Purples",
                (0, 1),
                lambda score: score.a.share(first),
                lambda share: percent(share, 0),
                lambda score: (
                    percent(score.a.share(first), 0),
                    f"{phase_name(second)[:10]} {score.a.share(second):.0%}",
                ),
            )
        )
    for measure in measures if with_win_rate else measures[1:]:
        yield _heat_map(run, keys, measure)


def _search_measure(scores: list[Score], cost: str, a: str, b: str) -> _Measure:
    """For a timed sweep: a's playouts or depth, with b's below."""

    def shown(value: float) -> str:
        return "-" if isnan(value) else f"{value:,.{1 if cost == 'depth' else 0}f}"

    def of_a(score: Score) -> float:
        return score.a.mean(cost) if score.a.reports[cost] else 0.0

    return _Measure(
        cost,
        tr("Mean {cost} per move of {a}, and below it of {b}", cost=tr(cost), a=a, b=b),
        "Oranges",
        (0, max(1.0, *map(of_a, scores))),
        of_a,
        shown,
        lambda score: (shown(score.a.mean(cost)), shown(score.b.mean(cost))),
    )


def _log_time_ratio(score: Score) -> float:
    own, other = (layout.plottable(side.seconds_per_move) for side in (score.a, score.b))
    return log2(own / other)


def _time_limits(scores: list[Score]) -> tuple[float, float]:
    ratios = [ratio for ratio in map(_log_time_ratio, scores) if not isnan(ratio)]
    return min([-1.0, *ratios]), max([1.0, *ratios])


def _heat_map(run: Results, keys: list[str], measure: _Measure) -> Plot:
    x_key, y_key, *others = keys
    xs, ys = layout.swept_values(run.study, x_key), layout.swept_values(run.study, y_key)
    groups: dict[str, dict[tuple[Any, Any], Score]] = {}
    for score in run.scores:
        condition = score.pairing.condition
        group = groups.setdefault(
            layout.condition_in_words({k: condition[k] for k in others}, run.scores), {}
        )
        if score.games:
            group[condition[x_key], condition[y_key]] = score

    x_labels, y_labels = _labels(run, x_key, xs, 12), _labels(run, y_key, ys, 26)
    (x_width, x_height), (y_width, y_height) = map(layout.text_size, (x_labels, y_labels))
    written = len(xs) * len(ys) * min(len(groups), layout.MAX_PANELS) <= _MAX_WRITTEN_CELLS
    written = written and max(len(xs), len(ys)) <= _MAX_TICKS
    cell_width, cell_height = (0.7, 0.52) if written else (0.3, 0.2)
    width = min(len(xs), _MAX_TICKS) * max(cell_width, x_width + 0.04) + y_width + 0.4
    height = min(len(ys), _MAX_TICKS) * max(cell_height, y_height + 0.1) + x_height + 0.9
    figure, panels = layout.panels(list(groups), max(width, 3.0), height)
    figure.set_size_inches(*figure.get_size_inches() + np.array([1.1, 0.6]))
    for axes, cells in zip(panels, groups.values(), strict=False):
        scores = [[cells.get((x, y)) for x in xs] for y in ys]
        values = [[measure.value(score) if score else nan for score in row] for row in scores]
        edges = np.arange(len(xs) + 1) - 0.5, np.arange(len(ys) + 1) - 0.5
        mesh = axes.pcolormesh(*edges, values, cmap=measure.colours, ec="white", lw=int(written))
        mesh.set_clim(*measure.limits)
        for axis, key, labels in ((axes.xaxis, x_key, x_labels), (axes.yaxis, y_key, y_labels)):
            step = 1 + (len(labels) - 1) // _MAX_TICKS
            axis.set_ticks(range(0, len(labels), step), labels[::step])
            axis.set_label_text(layout.wrapped(formatting.setting_name(key, run.scores), 26))
        if axes.get_position().x0 > panels[0].get_position().x0:
            axes.set_ylabel("")
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        for (x_value, y_value), score in cells.items():
            x, y = xs.index(x_value), ys.index(y_value)
            if measure.shows_verdicts and score.verdict == "undecided":
                axes.add_patch(Rectangle((x - 0.46, y - 0.45), 0.92, 0.9, **_UNDECIDED))
            if written and not isnan(values[y][x]):
                background = mesh.to_rgba(np.array(values[y][x]))
                _write_cell(axes, x, y, measure.cell_label(score), background)
    if any(axes.patches for axes in panels):
        key_patch = Patch(**_UNDECIDED, label=tr("undecided"))
        figure.legend(handles=[key_patch], loc="outside lower right")
    _add_scale(figure, panels, mesh, measure)
    players = formatting.against(*formatting.side_names(run.scores))
    layout.set_title(figure, players, formatting.circumstances(run.scores, tr("cell")))
    caption = tr(
        "{title}, by {keys}.",
        title=measure.title,
        keys=formatting.commas(map(formatting.key_in_words, keys)),
    )
    return Plot(measure.name, caption, figure)


def _add_scale(figure: Figure, panels: list[Axes], mesh: Any, measure: _Measure) -> None:
    scale = FuncFormatter(lambda value, _: measure.scale_label(value))
    bar = figure.colorbar(
        mesh, ax=panels, format=scale, aspect=6 * figure.get_figheight(), pad=0.03
    )
    bar.set_ticks(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=3))
    bar.set_label(layout.wrapped(measure.title, int(12 * figure.get_figheight() - 8)))
    bar.ax.spines[:].set_visible(False)


def _labels(run: Results, key: str, values: list[Any], width: int) -> list[str]:
    marked = layout.marked_value(run.study, key)
    return [
        layout.wrapped(layout.tick(value), width, at_most=4) + layout.mark_of(value, marked, "\n")
        for value in values
    ]


def _write_cell(axes: Axes, x: int, y: int, lines: tuple[str, str], background: Any) -> None:
    lightness = np.dot(to_rgb(background), (0.3, 0.59, 0.11))
    colour = "white" if lightness < 0.55 else INK
    style: dict[str, Any] = {"color": colour, "ha": "center", "in_layout": False}
    axes.text(x, y, lines[0], va="bottom", **style)
    axes.text(x, y - 0.08, lines[1], va="top", size="small", **style)
