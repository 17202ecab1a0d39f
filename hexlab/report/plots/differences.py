"""The plot of a comparison."""

from hexlab.analysis.comparison import Comparison
from hexlab.report import formatting
from hexlab.report.comparison_words import comparison_title
from hexlab.report.language import tr
from hexlab.report.plots import layout
from hexlab.report.plots.handed_out import PlotFigure
from hexlab.report.plots.layout import Plot
from hexlab.report.style import BLUE

_MOST_ROWS = 60


def differences(comparison: Comparison) -> Plot:
    shown = comparison.differences[:_MOST_ROWS]
    scores = [score for each in shown for score in (each.score, each.baseline)]
    labels = []
    for each in shown:
        words = [each.run] if len(comparison.runs) > 2 or len(shown) == 1 else []
        words.append(layout.condition_in_words(each.condition))
        if each.line_up:
            words.append(formatting.against(*each.line_up))
        labels.append(layout.wrapped(formatting.commas(filter(None, words)), 24, at_most=5))
    width, height = layout.text_size(labels)
    figure = PlotFigure(
        figsize=(max(layout.COLUMN, 2.5 + width), 1.5 + (height + 0.15) * len(shown))
    )
    axes, rows = figure.add_subplot(), range(len(shown))
    low, high = zip(*((100 * end for end in each.interval) for each in shown), strict=True)
    axes.hlines(rows, low, high, color=BLUE, linewidth=1.8)
    axes.plot([100 * each.value for each in shown], rows, "o", color=BLUE)
    axes.axvline(0, **layout.GUIDE)
    axes.set_yticks(rows, labels)
    axes.set(
        ylim=(len(shown) - 0.5, -0.5),
        xlabel=tr("Difference in win rate (points),\nwith its 95% interval"),
    )
    axes.grid(axis="x")
    about = formatting.circumstances(scores, tr("win rate"))
    layout.set_title(figure, comparison_title(comparison), about)
    caption = tr("Each win rate less the baseline's, with 95% intervals.")
    if len(comparison.differences) > _MOST_ROWS:
        caption += tr(" The first {count} rows are shown.", count=_MOST_ROWS)
    return Plot("differences", caption, figure)
