"""What every view of a run shows: the terminal, the page, a notebook, and the index of studies."""

import logging
from dataclasses import dataclass

from hexlab.analysis.comparison import own_comparison
from hexlab.analysis.results import Results
from hexlab.report import caveats, verdicts
from hexlab.report.commands import retest_command
from hexlab.report.comparison_words import comparison_table, comparison_verdict
from hexlab.report.effect_words import effect_verdicts, effects_table
from hexlab.report.formatting import side_names
from hexlab.report.language import speaking, tr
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
    #: The number of leading verdicts whose first line is a heading.
    headed: int


def findings(run: Results) -> Findings:
    """Gather the findings in the current language."""
    comparison = own_comparison(run)
    comparisons = [comparison] if comparison else []
    sentences = verdicts.verdicts(run)
    if effects := run.key_effects:
        sentences = effect_verdicts(effects, side_names(run.scores)[0]) + sentences
    rivals = len(run.merit.players) - 1 if run.merit else 0
    return Findings(
        verdicts.heading(run),
        caveats.unfinished(run.scores),
        [*map(comparison_verdict, comparisons), *sentences],
        caveats.caveats_of(run),
        caveats.repetition_warnings(run.scores),
        all_tables(run),
        headed=rivals if rivals > 1 else 0,
    )


def all_tables(run: Results) -> list[Table]:
    comparison = own_comparison(run)
    first = [comparison_table(comparison)] if comparison else []
    if run.key_effects:
        first.append(effects_table(run.key_effects, run.scores))
    return [*first, *tables(run)]


def log_notes(run: Results) -> None:
    """Tell a script what the command line prints below its table, since a DataFrame does not."""
    with speaking(run.study.language):
        for note in (*set_up_faults(run), *caveats.caveats_of(run)):
            logging.getLogger("hexlab").warning(note)


def print_results(run: Results) -> None:
    with speaking(run.study.language):
        found = findings(run)
        shown = [table for table in found.tables if not table.files_only]
        if run.key_effects:  # Drop the details to make room for the swept keys.
            shown = [table.without_details() for table in shown]
        top = [(found.heading, "bold"), (found.unfinished, "yellow")]
        if run.key_effects and len(shown) == 1:
            top.append((tr("The result of each condition is in report.html and summary.csv."), ""))
        command = retest_command(run)
        print_findings(top, shown, found.verdicts, found.caveats, command, headed=found.headed)
