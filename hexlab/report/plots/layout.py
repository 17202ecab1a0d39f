"""What the plots have in common."""

from collections.abc import Callable, Sequence
from math import ceil, inf, isnan
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from rich.cells import cell_len, chop_cells

from hexlab.analysis.scores import Score
from hexlab.report import formatting
from hexlab.report.fonts import drawable
from hexlab.report.language import tr
from hexlab.report.plots.handed_out import PlotFigure
from hexlab.report.style import BLUE, MUTED, ORANGE
from hexlab.study.pairing import Condition
from hexlab.study.study import Study
from hexlab.study.values import as_typed

PAPER_THRESHOLD, PAPER_SIZE = 30, 11
MAX_PANELS = 12
#: In inches. Printed in a column of 3.3 inches, such a figure has letters of about 8 points.
COLUMN = 4.1
GUIDE: dict[str, Any] = {"color": MUTED, "linewidth": 0.9, "linestyle": (0, (4, 3))}
MARK: dict[str, Any] = GUIDE | {"linestyle": ":", "linewidth": 1.2}

SERIES_COLOURS = (BLUE, ORANGE, "#1b7f5c", "#a05cb8", "#8c2d2d", "#7fc4e8", "#c7c04a")
MARKERS = "os^DvPX"

_PAPER_PHASE_COLOURS = {"alphabeta": BLUE, "uct": ORANGE}
_OTHER_COLOURS = ("#1b7f5c", "#c9a0dc", "#8c2d2d", "#7fc4e8", "#4b3a8c", "#c7c04a")
_SHORTEST_TIME = 1e-6  # the journal's resolution
#: The ticks in each decade, for an axis whose ends are less than this many times apart.
_TICK_STEPS = (6, (1, 1.5, 2, 3, 5, 7)), (15, (1, 2, 5)), (150, (1, 3)), (inf, (1,))


class Plot(NamedTuple):
    """`name` is the stem of its files."""

    name: str
    caption: str
    figure: Figure


def swept_values(study: Study, key: str) -> list[Any]:
    """List numbers in rising order, with null last. Other values keep the study's order."""
    values: list[Any] = list(dict.fromkeys(each.condition[key] for each in study.pairings))
    if is_numeric(values):
        values.sort(key=lambda value: float("inf") if value is None else value)
    return values


def is_numeric(values: Sequence[object]) -> bool:
    kinds = set(map(type, values)) - {type(None)}
    return bool(kinds) and kinds <= {int, float}


def marked_value(study: Study, key: str) -> tuple[object, str] | None:
    """Return the paper's value of a swept key, or else its default, and the word for it."""
    parts = [each.partition(".") for each in key.split("+")]
    side, _, name = min(parts)
    is_papers = name == "threshold" and all(
        each.size == PAPER_SIZE
        and getattr(each, side if side in ("a", "b") else "a").player == "phased"
        for each in study.pairings
    )
    if is_papers:
        return PAPER_THRESHOLD, tr("paper")
    return (study.defaults[key], tr("default")) if key in study.defaults and name else None


def mark_of(value: object, marked: tuple[object, str] | None, space: str = " ") -> str:
    """Return a suffix such as " (default)" for the value that `marked_value` gave."""
    return f"{space}({marked[1]})" if marked and value == marked[0] else ""


def phase_colours(phases: Sequence[str]) -> dict[str, str]:
    others = iter(_OTHER_COLOURS)
    return {phase: _PAPER_PHASE_COLOURS.get(phase) or next(others) for phase in phases}


def condition_in_words(condition: Condition, scores: Sequence[Score] = ()) -> str:
    named = ((formatting.setting_name(key, list(scores)), each) for key, each in condition.items())
    return formatting.commas(formatting.about(name, as_typed(value)) for name, value in named)


def tick(value: object) -> str:
    is_large = type(value) is int and abs(value) >= 1000
    return f"{value:,}" if is_large else wrapped(as_typed(value))


def wrapped(label: str, width: int = 26, at_most: int = 3) -> str:
    """Break a label into a few short lines. A Chinese character takes two places."""
    lines = [""]
    for word in drawable(label).split():
        for piece in chop_cells(word, width):
            joined = f"{lines[-1]} {piece}".strip()
            lines[-1:] = [joined] if cell_len(joined) <= width else [lines[-1], piece]
    if len(lines) > at_most:  # variants tend to differ at the end
        lines[at_most - 1 :] = ["… " + lines[-1]]
    return "\n".join(lines)


def set_title(figure: Figure, title: str, circumstances: str = "") -> None:
    """Write at most two lines of the title, and below it the circumstances that fit one line."""
    width = int(13 * figure.get_figwidth())
    parts = drawable(circumstances).split(tr(", "))
    while len(parts) > 1 and cell_len(formatting.commas(parts)) > width:
        parts.pop()
    lines = wrapped(title, width, at_most=2), formatting.commas(parts)
    figure.suptitle("\n".join(filter(None, lines)))


def text_size(labels: Sequence[str]) -> tuple[float, float]:
    """Estimate the width and the height, in inches, of the largest of the labels."""
    lines = [label.split("\n") for label in labels]
    longest = max(cell_len(line) for each in lines for line in each)
    return 0.085 * longest, 0.17 * max(map(len, lines))


def panels(titles: Sequence[str], width: float, height: float) -> tuple[Figure, list[Axes]]:
    """Make a titled panel of about that many inches for each title, up to `MAX_PANELS`."""
    count = min(len(titles), MAX_PANELS)
    rows = ceil(count / max(1, min(3, int(9.5 / width))))
    columns = ceil(count / rows)
    figure = PlotFigure(figsize=(columns * width, rows * height))
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for each, title in zip(axes, titles, strict=False):
        each.set_title(wrapped(title, int(9 * width)))
    if count < len(titles):
        words = tr("The first {count} of {all} panels; the table has all.")
        figure.supxlabel(words.format(count=count, all=len(titles)))
    return figure, axes


def label_rows(axes: Axes, names: Sequence[str], figures: Sequence[str]) -> None:
    """Write each row's name on the left of the plot, and its figure on the right."""
    axes.set_yticks(range(len(names)), names)
    right = axes.secondary_yaxis("right")
    right.set_ticks(range(len(figures)), figures)
    for each in (axes, right):
        each.tick_params(axis="y", length=0)
        each.spines[["left", "right"]].set_visible(False)


def plottable(seconds: float) -> float:
    return seconds if isnan(seconds) else max(seconds, _SHORTEST_TIME)


def time_axis(axis: Axis, times: Sequence[float], label: str, *, is_short: bool = False) -> None:
    """Label a logarithmic axis of CPU times, and give it room on both sides."""
    _logarithmic_axis(axis, times, label, formatting.duration, 3 if is_short else 6)


def count_axis(axis: Axis, counts: Sequence[float], label: str, *, is_short: bool = False) -> None:
    """The same for playouts."""
    _logarithmic_axis(axis, counts, label, _short_count, 3 if is_short else 6)


def _short_count(count: float) -> str:
    unit, size = ("M", 1e6) if count >= 1e6 else ("k", 1e3) if count >= 1e3 else ("", 1)
    return f"{count / size:.3g}{unit}"


def _logarithmic_axis(
    axis: Axis, values: Sequence[float], label: str, shown: Callable[[float], str], most_ticks: int
) -> None:
    known = [value for value in values if value > 0] or [1.0]
    low, high = min(known) / 1.8, max(known) * 1.8
    if isinstance(axis, XAxis):
        axis.axes.set(xscale="log", xlim=(low, high))
    else:
        axis.axes.set(yscale="log", ylim=(low, high))
    steps = next(each for span, each in _TICK_STEPS if high / low < span)
    ticks = [step * 10.0**power for power in range(-7, 10) for step in steps]
    ticks = [tick for tick in ticks if low <= tick <= high]
    axis.set_ticks(ticks[:: ceil(len(ticks) / (3 if high / low < 6 else most_ticks))])
    axis.set_major_formatter(FuncFormatter(lambda value, _: shown(value)))
    axis.set_minor_formatter(NullFormatter())
    axis.set_label_text(label)
    axis.grid(True)


def share_axis(axis: Axis, label: str) -> None:
    set_limits = axis.axes.set_xlim if isinstance(axis, XAxis) else axis.axes.set_ylim
    set_limits(-0.03, 1.03)
    axis.set_ticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    axis.set_label_text(label)
    axis.grid(True)
