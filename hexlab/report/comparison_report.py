"""The files of a comparison."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from hexlab.analysis.comparison import Comparison
from hexlab.analysis.summary import as_csv
from hexlab.errors import HexlabError
from hexlab.outputs import Outputs
from hexlab.report import formatting, pages
from hexlab.report.comparison_words import (
    baseline_name,
    comparison_caveats,
    comparison_table,
    comparison_verdict,
)
from hexlab.report.files import write_plots, write_tables
from hexlab.report.plots import curve, layout
from hexlab.report.plots.layout import Plot
from hexlab.report.style import BLUE
from hexlab.report.verdicts import heading
from hexlab.store.folder import MANIFEST

_MOST_ROWS = 60  # in the plot of differences


def write_comparison(comparison: Comparison, folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise HexlabError(
            f"{folder} holds a run, whose report would be lost; choose another folder"
        )
    outputs, table = Outputs(folder), comparison_table(comparison)
    outputs.check_free("comparison.csv", "table.md", "table.tex", "report.html")
    outputs.write("comparison.csv", as_csv(comparison.rows()))
    write_tables([table], outputs, "comparison", heading(comparison.runs[0]))
    page = pages.render(
        "comparison.html",
        title="Comparison",
        runs=list(zip(comparison.names, map(heading, comparison.runs), strict=True)),
        verdicts=[comparison_verdict(comparison)],
        caveats=comparison_caveats(comparison),
        table=table,
        pictures=write_plots(_plots(comparison), outputs),
    )
    outputs.write("report.html", page)


def _plots(comparison: Comparison) -> Iterator[Plot]:
    runs, first = comparison.runs, comparison.runs[0].study
    are_curves = all(r.study.swept == first.swept and not r.study.ranks_players for r in runs)
    if len(first.swept) == 1 and are_curves:
        together = first.changed(pairings=[each for run in runs for each in run.study.pairings])
        series = {name: run.scores for name, run in zip(comparison.names, runs, strict=True)}
        yield curve.curves(together, first.swept[0], series, "Run")
    yield _differences(comparison)


def _differences(comparison: Comparison) -> Plot:
    shown = comparison.differences[:_MOST_ROWS]
    scores = [score for each in shown for score in (each.score, each.baseline)]
    labels = []
    for each in shown:
        words = [each.run] * (len(comparison.runs) > 2 or len(shown) == 1)
        words.append(layout.condition_in_words(each.condition))
        if comparison.runs[0].study.ranks_players:
            words.append(f"{each.score.a.label} against {each.score.b.label}")
        labels.append(layout.wrapped(", ".join(filter(None, words)), 36))
    width, height = layout.text_size(labels)
    figure = Figure(figsize=(4.6 + width, 1.5 + (height + 0.15) * len(shown)))
    axes, rows = figure.add_subplot(), range(len(shown))
    low, high = zip(*((100 * end for end in each.interval) for each in shown), strict=True)
    axes.hlines(rows, low, high, color=BLUE, linewidth=1.8)
    axes.plot([100 * each.value for each in shown], rows, "o", color=BLUE)
    axes.axvline(0, **layout.GUIDE)
    axes.set_yticks(rows, labels)
    axes.set(
        ylim=(len(shown) - 0.5, -0.5),
        xlabel="Difference in win rate (points), with its 95% interval",
    )
    axes.grid(axis="x")
    title = layout.wrapped(f"Differences from {baseline_name(comparison)}", 60)
    figure.suptitle(f"{title}\n{formatting.circumstances(scores, 'win rate')}", size="medium")
    more = f" The first {_MOST_ROWS} rows are shown." * (len(comparison.differences) > _MOST_ROWS)
    return Plot(
        "differences", f"Each win rate less the baseline's, with 95% intervals.{more}", figure
    )
