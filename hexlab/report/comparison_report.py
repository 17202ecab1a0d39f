"""The files of a comparison."""

from collections.abc import Iterator
from pathlib import Path

from hexlab.analysis.comparison import Comparison
from hexlab.analysis.summary import as_csv
from hexlab.errors import HexlabError
from hexlab.report import pages
from hexlab.report.comparison_words import (
    comparison_caveats,
    comparison_table,
    comparison_verdict,
)
from hexlab.report.files import write_plots, write_tables
from hexlab.report.formatting import keys_in_words
from hexlab.report.language import tr
from hexlab.report.plots import curve
from hexlab.report.plots.differences import differences
from hexlab.report.plots.layout import Plot
from hexlab.report.verdicts import heading
from hexlab.store.folder import MANIFEST
from hexlab.support.outputs import Outputs


def write_comparison(comparison: Comparison, folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise HexlabError(
            f"{folder} holds a run, whose report would be lost; choose another folder"
        )
    outputs, table = Outputs(folder), comparison_table(comparison)
    outputs.check_free("comparison.csv", "table.md", "table.tex", "report.html")
    outputs.write("comparison.csv", as_csv(comparison.rows()))
    with keys_in_words():
        printed = comparison_table(comparison)
    write_tables([table], [printed], outputs, "comparison", heading(comparison.runs[0]))
    page = pages.render(
        "comparison.html",
        title=tr("Comparison"),
        runs=list(zip(comparison.names, map(heading, comparison.runs), strict=True)),
        verdicts=[comparison_verdict(comparison)],
        caveats=comparison_caveats(comparison),
        table=table,
        pictures=write_plots(_plots(comparison), outputs),
    )
    outputs.write("report.html", page)


def _plots(comparison: Comparison) -> Iterator[Plot]:
    runs, first = comparison.runs, comparison.runs[0].study
    if len(first.swept) == 1 and all(r.matches and r.study.swept == first.swept for r in runs):
        together = first.changed(pairings=[each for run in runs for each in run.study.pairings])
        series = {name: run.matches for name, run in zip(comparison.names, runs, strict=True)}
        yield curve.curves(together, first.swept[0], series, tr("Run"))
    yield differences(comparison)
