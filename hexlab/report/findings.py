"""What every view of a run shows: the terminal, the page, a notebook, and the index of studies."""

import logging
from dataclasses import dataclass

from hexlab.analysis.comparison import own_comparison
from hexlab.analysis.results import Results
from hexlab.report import caveats, verdicts
from hexlab.report.commands import retest_command
from hexlab.report.comparison_words import comparison_table, comparison_verdict
from hexlab.report.language import speaking
from hexlab.report.set_up_faults import set_up_faults
from hexlab.report.table import Table
from hexlab.report.tables import tables
from hexlab.report.terminal import print_findings


@dataclass(frozen=True)
class Findings:
    heading: str
    unfinished: str | None
    verdicts: list[str]
    caveats: list[str]
    #: The command line has warned of these already.
    warnings: list[str]
    tables: list[Table]


def findings(run: Results) -> Findings:
    """Gather the findings in the current language."""
    comparison = own_comparison(run)
    comparisons = [comparison] if comparison else []
    return Findings(
        verdicts.heading(run),
        caveats.unfinished(run.scores),
        [*map(comparison_verdict, comparisons), *verdicts.verdicts(run)],
        caveats.caveats_of(run),
        caveats.repetition_warnings(run.scores),
        [*map(comparison_table, comparisons), *tables(run)],
    )


def log_notes(run: Results) -> None:
    """Tell a script what the command line prints below its table, since a DataFrame does not."""
    with speaking(run.study.language):
        for note in (*set_up_faults(run), *caveats.caveats_of(run)):
            logging.getLogger("hexlab").warning(note)


def print_results(run: Results) -> None:
    with speaking(run.study.language):
        found = findings(run)
        shown = [table for table in found.tables if not table.files_only]
        top = [(found.heading, "bold"), (found.unfinished, "yellow")]
        print_findings(top, shown, found.verdicts, found.caveats, retest_command(run))
