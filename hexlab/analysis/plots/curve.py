"""A sweep of one key: the win rate, and beside it what each value costs and how it searches."""

from math import nan
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from hexlab.analysis import formatting
from hexlab.analysis.best_value import best_value
from hexlab.analysis.phases import name_of_phase, phases_of
from hexlab.analysis.plots import parts
from hexlab.analysis.plots.parts import GUIDE, MARK, Plot
from hexlab.analysis.run import Run
from hexlab.analysis.scores import Score
from hexlab.analysis.style import BLUE, INK

_AXIS_INCHES = 5.2
_MAX_HEIGHT = 40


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

    def draw(self, values: list[float], colour: str, marker: str, label: str | None = None) -> None:
        self.axes.plot(self.places[: self.joined], values[: self.joined], color=colour, lw=1.3)
        size = 5.5 if len(values) < 30 else 3
        points = self.oriented(self.places, values)
        self.axes.plot(*points, marker, color=colour, markersize=size, label=label, clip_on=False)

    def legend(self, *, reverse: bool = False) -> None:
        self.axes.legend(
            loc="lower right" if self.numeric else "lower left",
            bbox_to_anchor=(1 if self.numeric else 0, 1),
            ncols=3 if self.numeric else 1,
            borderaxespad=0,
            handletextpad=0.1,
            reverse=reverse,
        )


def curves(run: Run, key: str) -> Plot:
    values = parts.swept_values(run.study, key)
    by_value = {score.pairing.condition[key]: score for score in run.scores}
    scores = [by_value[value] for value in values]
    a, b = formatting.side_names(scores)
    found = best_value(run.scores)
    side = found.side if found else "a"
    searched = phases_of(getattr(score, side) for score in scores)
    layout = _along_numbers if parts.is_numeric(values) else _along_names
    figure, panels = layout(key, values, 3 if searched else 2, parts.marked_value(run.study, key))
    figure.suptitle(parts.wrapped(f"{a} against {b}", 64), size="medium")

    _win_rates(panels[0], scores)
    times = [[parts.plottable(s.seconds_per_move) for s in (each.a, each.b)] for each in scores]
    # The space keeps Matplotlib from leaving out a label that starts with an underscore.
    a_name, b_name = (f" {name}" for name in formatting.side_names(scores, short=True))
    panels[1].draw([other for _, other in times], "#9aa3ad", "D", b_name)
    panels[1].draw([own for own, _ in times], INK, "o", a_name)
    parts.time_axis(panels[1].measure, np.ravel(times).tolist(), "CPU time\na move")
    panels[1].legend(reverse=True)
    if searched:
        for (phase, colour), marker in zip(
            parts.phase_colours(searched).items(), "os^vPX", strict=False
        ):
            shares = [getattr(score, side).share(phase) for score in scores]
            panels[2].draw(shares, colour, marker, f" {name_of_phase(phase)}")
        parts.share_axis(panels[2].measure, "Share\nof moves")
        panels[2].measure.set_ticks([0, 0.5, 1], ["0%", "50%", "100%"])
        panels[2].legend()
    caption = f"The win rate of {a} by {key}, with 95% intervals; each side's CPU time a move"
    shares_of = f"; and the share of {a if side == 'a' else b}'s moves in each phase"
    return Plot("win_rate", f"{caption}{shares_of if searched else ''}.", figure)


def _win_rates(panel: _Panel, scores: list[Score]) -> None:
    low, high = np.transpose([score.interval for score in scores])
    on = slice(panel.joined)
    panel.axes.fill_between(panel.places[on], low[on], high[on], color=BLUE, alpha=0.12, lw=0)
    ends = [end for score in scores for end in (*score.interval, nan)]
    panel.axes.plot(*panel.oriented(np.repeat(panel.places, 3), ends), color=BLUE, linewidth=1.2)
    panel.draw([score.rate for score in scores], BLUE, "o")
    (panel.axes.axhline if panel.numeric else panel.axes.axvline)(0.5, **GUIDE)
    parts.share_axis(panel.measure, "Win rate, with its 95% interval")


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
        places.append(places[-1] + ((places[-1] - places[0]) / 6 or 1))
    figure = Figure(figsize=(6.4, 2.6 + 1.2 * count))
    column = figure.subplots(count, sharex=True, height_ratios=[2.7, 1, 1][:count])
    column[-1].set_xticks(*_spaced_ticks(places, [parts.tick(value) for value in values]))
    column[-1].set_xlabel(f"{key} (logarithmic)" if logarithmic else key)
    if marked and isinstance(marked[0], int | float) and numbers[0] <= marked[0] <= numbers[-1]:
        for axes in column:
            axes.axvline(place(marked[0]), **MARK)
        label = f"{marked[1]}: {parts.tick(marked[0])}"
        frame = column[0].get_xaxis_transform()
        column[0].text(place(marked[0]), 1.01, label, transform=frame, ha="center", va="bottom")
    figure.align_ylabels()
    return figure, [_Panel(axes, places, True, len(numbers)) for axes in column]


def _along_names(
    key: str, values: list[Any], count: int, marked: tuple[object, str] | None
) -> tuple[Figure, list[_Panel]]:
    labels = [
        parts.tick(value) + (f" ({marked[1]})" if marked and value == marked[0] else "")
        for value in values
    ]
    width, height = parts.text_size(labels)
    size = 2.4 + 1.9 * count + width, min(1.6 + (height + 0.2) * len(values), _MAX_HEIGHT)
    figure = Figure(figsize=size)
    row = figure.subplots(1, count, sharey=True, width_ratios=[1.7, 1.2, 1][:count])
    places = [float(place) for place in range(len(values))]
    step = 1 + len(values) // 200
    row[0].set_yticks(places[::step], labels[::step])
    row[0].set_ylim(len(values) - 0.5, -0.5)
    row[0].set_ylabel(key)
    return figure, [_Panel(axes, places, False, 0) for axes in row]


def _is_spaced_by_ratio(numbers: list[float]) -> bool:
    """Whether the values span a wide range, and lie more evenly on a logarithmic axis."""
    positive = np.array([number for number in numbers if number > 0], dtype=float)
    if numbers[0] < 0 or len(positive) < 3 or positive[-1] < 15 * positive[0]:
        return False
    linear, by_ratio = (np.diff(p).max() / np.ptp(p) for p in (positive, np.log(positive)))
    return bool(by_ratio < linear)


def _spaced_ticks(places: list[float], labels: list[str]) -> tuple[list[float], list[str]]:
    """The ticks whose labels have room, chosen from the right."""
    inch = (places[-1] - places[0]) / _AXIS_INCHES
    kept, edge = {}, float("inf")
    for place, label in zip(places[::-1], labels[::-1], strict=True):
        half = inch * (parts.text_size([label])[0] + 0.1) / 2
        if place + half <= edge:
            kept[place], edge = label, place - half
    return list(kept), list(kept.values())
