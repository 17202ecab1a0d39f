"""Curves over one key: the win rate, and beside it what each value costs and how it searches."""

from itertools import cycle
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from hexlab.analysis.best_value import best_value
from hexlab.analysis.phases import phases_to_show
from hexlab.analysis.scores import Score
from hexlab.report import formatting
from hexlab.report.language import tr
from hexlab.report.plots import layout
from hexlab.report.plots.handed_out import PlotFigure
from hexlab.report.plots.layout import GUIDE, MARK, MARKERS, SERIES_COLOURS, Plot
from hexlab.report.style import BLUE, INK
from hexlab.study.study import Study

_AXIS_INCHES = layout.COLUMN - 1
_MOST_STACKED = 5  # names, for which the panels stand one above the other
_MAX_HEIGHT = 40
_GREY = "#9aa3ad"


class _Panel(NamedTuple):
    """Numbers run along x and are joined by a line; names run down y and are not."""

    axes: Axes
    places: list[float]
    numeric: bool
    joined: int  # how many of the first places lie on the scale; null does not

    @property
    def measure(self) -> Axis:
        return self.axes.yaxis if self.numeric else self.axes.xaxis

    def oriented(self, places: Any, values: Any) -> tuple[Any, Any]:
        return (places, values) if self.numeric else (values, places)

    def shifted(self, share: float) -> "_Panel":
        """Move it a little sideways, so that several curves' intervals do not hide each other."""
        room = 0.025 * (self.places[-1] - self.places[0]) if self.numeric else 0.6
        return self._replace(places=[place + share * room for place in self.places])

    def draw(self, values: list[float], colour: str, marker: str, label: str | None = None) -> None:
        known = [place for place in range(self.joined) if not isnan(values[place])]
        self.axes.plot(np.take(self.places, known), np.take(values, known), color=colour, lw=1.3)
        size = 5.5 if len(values) < 30 else 3
        points = self.oriented(self.places, values)
        self.axes.plot(*points, marker, color=colour, markersize=size, label=label, clip_on=False)

    def legend(self, *, reverse: bool = False) -> None:
        self.axes.legend(
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=3 if self.axes.get_position().width > 0.5 else 1,
            columnspacing=0.8,
            borderaxespad=0,
            handletextpad=0.1,
            reverse=reverse,
        )


def curves(study: Study, key: str, series: dict[str, list[Score]], legend: str = "") -> Plot:
    """Draw a curve for each named list of scores. `legend` says what the names are."""
    scores = [score for each in series.values() for score in each]
    values = layout.swept_values(study, key)
    rows = {}
    for name, own in series.items():
        by_value = {score.pairing.condition[key]: score for score in own}
        rows[name] = [by_value.get(value) or Score(own[0].pairing) for value in values]
    a, b = formatting.side_names(scores)
    found = best_value(scores) if len(series) == 1 else None
    side = found.side if found else "a"
    phases = phases_to_show([getattr(score, side) for score in scores])
    arranged = _along_numbers if layout.is_numeric(values) else _along_names
    words = formatting.setting_name(key, scores)
    costs = costs_to_show(scores)
    count = 1 + len(costs) + bool(phases)
    figure, panels = arranged(words, values, count, layout.marked_value(study, key))
    about = formatting.circumstances(scores, tr("point"))
    layout.set_title(figure, formatting.against(a, b), about)
    if len(rows) == 1:
        _one_curve(panels, next(iter(rows.values())), side, phases, costs)
    else:
        _several_curves(panels, rows, phases, costs)
        longest = max(map(len, rows))
        figure.legend(
            *panels[0].axes.get_legend_handles_labels(),
            loc="outside lower center",
            ncols=4 if longest < 8 else 2 if longest < 20 else 1,
            title=layout.wrapped(legend, 44),
        )
    draw_line = panels[0].axes.axhline if panels[0].numeric else panels[0].axes.axvline
    draw_line(0.5, **GUIDE)
    layout.share_axis(panels[0].measure, tr("Win rate (95% interval)"))
    is_short = not panels[1].numeric and len(values) > _MOST_STACKED
    for panel, cost in zip(panels[1:], costs, strict=False):
        _label_cost(panel, cost, _costs(scores, "a", cost) + _costs(scores, "b", cost), is_short)
    caption = tr(
        "The win rate of {a} by {key}, with 95% intervals, and each side's {costs} per move.",
        a=a,
        key=formatting.key_in_words(key),
        costs=formatting.both(tr(each) for each in costs),
    )
    if phases:
        player = a if side == "a" else b
        caption += tr(" Also the share of {player}'s moves in each phase.", player=player)
    return Plot("win_rate", caption, figure)


def _one_curve(
    panels: list[_Panel], scores: list[Score], side: str, phases: list[str], costs: list[str]
) -> None:
    _win_rates(panels[0], scores, BLUE, "o")
    # The space keeps Matplotlib from leaving out a label that starts with an underscore.
    a_name, b_name = (f" {name}" for name in formatting.side_names(scores, short=True))
    for panel, cost in zip(panels[1:], costs, strict=False):
        panel.draw(_costs(scores, "b", cost), _GREY, "D", b_name)
        panel.draw(_costs(scores, "a", cost), INK, "o", a_name)
    panels[1].legend(reverse=True)
    for (phase, colour), marker in zip(layout.phase_colours(phases).items(), MARKERS, strict=False):
        shares = [getattr(score, side).share(phase) for score in scores]
        panels[-1].draw(shares, colour, marker, f" {formatting.phase_name(phase)}")
    if phases:
        _label_shares(
            panels[-1], tr("Share\nof moves") if panels[-1].numeric else tr("Share of moves")
        )
        panels[-1].legend()


def _several_curves(
    panels: list[_Panel], rows: dict[str, list[Score]], phases: list[str], costs: list[str]
) -> None:
    styles = zip(rows.items(), cycle(SERIES_COLOURS), cycle(MARKERS))
    for number, ((name, scores), colour, marker) in enumerate(styles):
        own = [panel.shifted((number + 0.5) / len(rows) - 0.5) for panel in panels]
        _win_rates(own[0], scores, colour, marker, f" {layout.wrapped(name, 34)}")
        opponent = None if number else f" {tr('opponent')}"
        for panel, cost in zip(own[1:], costs, strict=False):
            panel.draw(_costs(scores, "b", cost), _GREY, "x", opponent)
            panel.draw(_costs(scores, "a", cost), colour, marker)
        if phases:
            own[-1].draw([score.a.share(phases[0]) for score in scores], colour, marker)
    panels[1].legend()
    if phases:
        _label_shares(panels[-1], tr("Moves by\n{phase}", phase=formatting.phase_name(phases[0])))


def costs_to_show(scores: list[Score]) -> list[str]:
    """Under a limit of time, the CPU time is that limit. What each side got done says more."""
    sides = [side for score in scores for side in (score.a, score.b)]
    reported = [each for each in ("playouts", "depth") if any(side.work[each] for side in sides)]
    is_timed = all(side.spec.depends_on_speed or side.has_clock for side in sides)
    return reported if is_timed and reported else ["CPU time"]


def _costs(scores: list[Score], side: str, cost: str) -> list[float]:
    sides = [getattr(score, side) for score in scores]
    if cost == "CPU time":
        return [layout.plottable(each.seconds_per_move) for each in sides]
    return [each.mean(cost) or nan for each in sides]


def _label_cost(panel: _Panel, cost: str, values: list[float], is_short: bool) -> None:
    labels = {
        "CPU time": tr("CPU time\nper move"),
        "playouts": tr("Playouts\nper move"),
        "depth": tr("Depth\nper move"),
    }
    label = labels[cost] if panel.numeric else labels[cost].replace("\n", tr(" "))
    if cost == "depth":
        panel.measure.set_label_text(label)
        panel.measure.grid(True)
        (panel.axes.set_ymargin if panel.numeric else panel.axes.set_xmargin)(0.2)
    else:
        label_axis = layout.count_axis if cost == "playouts" else layout.time_axis
        label_axis(panel.measure, values, label, is_short=is_short)


def _label_shares(panel: _Panel, label: str) -> None:
    layout.share_axis(panel.measure, label)
    panel.measure.set_ticks([0, 0.5, 1], ["0%", "50%", "100%"])


def _win_rates(
    panel: _Panel, scores: list[Score], colour: str, marker: str, label: str | None = None
) -> None:
    low, high = np.transpose([score.interval for score in scores])
    on = [place for place in range(panel.joined) if scores[place].games]
    panel.axes.fill_between(
        np.take(panel.places, on), low[on], high[on], color=colour, alpha=0.12, lw=0
    )
    ends = [end for score in scores for end in (*score.interval, nan)]
    panel.axes.plot(*panel.oriented(np.repeat(panel.places, 3), ends), color=colour, linewidth=1.2)
    panel.draw([score.rate for score in scores], colour, marker, label)


def _along_numbers(
    key: str, values: list[Any], count: int, marked: tuple[object, str] | None
) -> tuple[Figure, list[_Panel]]:
    numbers = [value for value in values if value is not None]
    logarithmic = _is_spaced_by_ratio(numbers)

    def place(number: float) -> float:
        if not logarithmic:
            return number
        # Zero goes one step before the smallest other value.
        first, second = [each for each in numbers if each > 0][:2]
        return float(np.log(number or first * first / second))

    places = [place(number) for number in numbers]
    if None in values:
        places.append(places[-1] + ((places[-1] - places[0]) / 4 or 1))
    figure = PlotFigure(figsize=(layout.COLUMN, 2.4 + 1.05 * count))
    column = figure.subplots(count, sharex=True, height_ratios=[2.7, 1, 1, 1][:count])
    column[-1].set_xticks(*_spaced_ticks(places, [layout.tick(value) for value in values]))
    column[-1].set_xlabel(
        layout.wrapped(tr("{key} (logarithmic)", key=key) if logarithmic else key, 40)
    )
    if marked and isinstance(marked[0], int | float) and numbers[0] <= marked[0] <= numbers[-1]:
        for axes in column:
            axes.axvline(place(marked[0]), **MARK)
        label = f"{marked[1]}: {layout.tick(marked[0])}"
        frame = column[0].get_xaxis_transform()
        column[0].text(place(marked[0]), 1.01, label, transform=frame, ha="center", va="bottom")
    figure.align_ylabels()
    return figure, [_Panel(axes, places, True, len(numbers)) for axes in column]


def _along_names(
    key: str, values: list[Any], count: int, marked: tuple[object, str] | None
) -> tuple[Figure, list[_Panel]]:
    labels = [layout.tick(value) + layout.mark_of(value, marked) for value in values]
    width, height = layout.text_size(labels)
    rows = (height + 0.12) * len(values)
    if len(values) <= _MOST_STACKED:
        figure = PlotFigure(figsize=(max(layout.COLUMN, 2.6 + width), 0.5 + count * (0.85 + rows)))
        row = figure.subplots(count, sharey=True)
    else:
        figure = PlotFigure(figsize=(1.2 + 1.7 * count + width, min(1.9 + rows, _MAX_HEIGHT)))
        row = figure.subplots(1, count, sharey=True, width_ratios=[1.7, 1.45, 1, 1][:count])
    places = [float(place) for place in range(len(values))]
    step = 1 + len(values) // 200
    row[0].set_yticks(places[::step], labels[::step])
    row[0].set_ylim(len(values) - 0.5, -0.5)
    figure.supylabel(layout.wrapped(key, 40))
    return figure, [_Panel(axes, places, False, 0) for axes in row]


def _is_spaced_by_ratio(numbers: list[float]) -> bool:
    """Whether the values span a wide range, and lie more evenly on a logarithmic axis."""
    positive = np.array([number for number in numbers if number > 0], dtype=float)
    if numbers[0] < 0 or len(positive) < 3 or positive[-1] < 15 * positive[0]:
        return False
    linear, by_ratio = (np.diff(p).max() / np.ptp(p) for p in (positive, np.log(positive)))
    return bool(by_ratio < linear)


def _spaced_ticks(places: list[float], labels: list[str]) -> tuple[list[float], list[str]]:
    """Choose the ticks whose labels have room, starting from the right."""
    inch = (places[-1] - places[0]) / _AXIS_INCHES
    kept, edge = {}, float("inf")
    for place, label in zip(places[::-1], labels[::-1], strict=True):
        half = inch * (layout.text_size([label])[0] + 0.1) / 2
        if place + half <= edge:
            kept[place], edge = label, place - half
    return list(kept), list(kept.values())
