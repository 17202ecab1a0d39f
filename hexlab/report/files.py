"""Everything in a run folder that is derived from its games."""

import textwrap
from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure

from hexlab.analysis.comparison import own_comparison
from hexlab.analysis.results import Results
from hexlab.analysis.summary import SUMMARY, as_csv, scaling_rows, summary_rows
from hexlab.report import commands, markup, pages
from hexlab.report.budgets import switched_off
from hexlab.report.findings import all_tables, findings
from hexlab.report.formatting import keys_in_words
from hexlab.report.language import speaking, tr
from hexlab.report.listing import remember_row
from hexlab.report.plots import plots
from hexlab.report.plots.handed_out import with_drawable_text
from hexlab.report.plots.layout import Plot
from hexlab.report.style import plot_style
from hexlab.report.table import Table
from hexlab.store.folder import read_manifest
from hexlab.study.labels import flat_settings
from hexlab.study.values import as_typed
from hexlab.support.outputs import Outputs

#: Whether a report has these files depends on the study, which can change when a run is extended.
_OPTIONAL = ("effects", "comparison", "differences", "cpu_time", "playouts", "depth", "phases")


def write_report(run: Results, folder: Path) -> None:
    """Write `summary.csv`, `table.md`, `table.tex`, each plot as PNG and PDF, and `report.html`."""
    # A copy of an old run has today's format, and may lie among the user's own files.
    is_old = run.study.is_migrated and read_manifest(folder)["format_version"] < 3
    outputs = Outputs(folder, owns_all=is_old)
    outputs.write(SUMMARY, as_csv(summary_rows(run.scores)))
    if comparison := own_comparison(run):
        outputs.write("comparison.csv", as_csv(comparison.rows()))
    if run.merit:
        outputs.write("scaling.csv", as_csv(scaling_rows(run.merit)))
    if run.key_effects:
        outputs.write("effects.csv", as_csv(run.key_effects.rows()))
    remember_row(run, folder)
    with speaking(run.study.language):
        found = findings(run)
        with keys_in_words():
            printed = all_tables(run)
        write_tables(found.tables, printed, outputs, run.study.name, found.heading)
        page = pages.render(
            "report.html",
            found=found,
            title=run.study.name,
            study=run.study,
            retest=commands.retest_command(run),
            pictures=[*write_plots(plots(run), outputs), *_tuning_picture(run, folder)],
            players=_player_settings(run),
            origin=run.merit.first.anchor if run.merit else run.study.anchor,
            repeat=commands.repeat_command(folder),
            is_rated=bool(run.ranking.standings),
            paired={score.paired for score in run.scores},
            provenance=run.store.provenance,
        )
    outputs.write("report.html", page)
    outputs.remove_outdated(
        f"{stem}.{kind}" for stem in _OPTIONAL for kind in ("csv", "png", "pdf")
    )


def write_tables(
    tables: list[Table], printed: list[Table], outputs: Outputs, name: str, about: str
) -> None:
    """Write `tables` as Markdown, and `printed`, which has words for the keys, as LaTeX."""
    outputs.write("table.md", markup.markdown(tables, about))
    outputs.write("table.tex", markup.latex(printed, name, about))


def write_plots(drawn: Iterable[Plot], outputs: Outputs) -> list[tuple[str, str, int]]:
    """Returns each plot's caption, PNG in base64, and width on a page."""
    pictures = []
    with plot_style():
        for name, caption, figure in drawn:
            png, pdf = _rendered(with_drawable_text(figure))
            outputs.write(f"{name}.png", png)
            outputs.write(f"{name}.pdf", pdf)
            pictures.append((caption, b64encode(png).decode(), round(125 * figure.get_figwidth())))
    return pictures


def _tuning_picture(run: Results, folder: Path) -> list[tuple[str, str, int]]:
    """`hexlab tune` draws it from the trials, which are not among this run's games."""
    file = folder / "settings.png"
    if run.study.best is None or not file.is_file() or file.is_symlink():
        return []
    caption = tr(
        "The strength that the trials suggest for each setting, with the others at their tuned "
        "values, and two standard errors. Its top is biased upward: quote only the re-test."
    )
    return [(caption, b64encode(file.read_bytes()).decode(), 900)]


def _rendered(figure: Figure) -> tuple[bytes, bytes]:
    png, pdf = BytesIO(), BytesIO()
    figure.savefig(png, format="png")
    figure.set_layout_engine("none")  # laying out takes half of the time, and is done
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return png.getvalue(), pdf.getvalue()


def _player_settings(run: Results) -> dict[tuple[str, str], dict[str, list[str]]]:
    """For each (label, player), list the values that each setting takes in the study."""
    players: dict[tuple[str, str], dict[str, list[str]]] = {}
    for side in (each for score in run.scores for each in (score.a, score.b)):
        spec, unused = side.spec, switched_off(side)
        own_clock = {"clock": str(spec.clock)} if spec.clock else {}
        settings = players.setdefault((run.study.player_name(spec.label), spec.player), {})
        for key, value in (flat_settings(spec.settings) | own_clock).items():
            text = (
                textwrap.shorten(as_typed(value), 300)
                if isinstance(value, list)
                else as_typed(value)
            )
            if key not in unused and text not in settings.setdefault(key, []):
                settings[key].append(text)
    return players
