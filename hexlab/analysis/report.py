"""Everything in a run folder that is derived from its games."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure

from hexlab.analysis import commands, markup, pages
from hexlab.analysis.formatting import setting
from hexlab.analysis.plots import plots
from hexlab.analysis.plots.parts import Plot
from hexlab.analysis.results import Results
from hexlab.analysis.style import plot_style
from hexlab.analysis.summary import SUMMARY, as_csv, summary_rows
from hexlab.analysis.tables import Table
from hexlab.arena.study import Study
from hexlab.errors import HexlabError


def write_report(run: Results, folder: Path) -> None:
    """Write `summary.csv`, `table.md`, `table.tex`, each plot as PNG and PDF, and `report.html`."""
    write_derived(folder / SUMMARY, as_csv(summary_rows(run.scores)).encode())
    found = pages.findings(run)
    write_tables(found["tables"], folder, run.study.name, found["heading"])
    page = pages.render(
        "report.html",
        **found,
        title=run.study.name,
        study=run.study,
        retest=commands.retest_command(run),
        pictures=[*write_plots(plots(run), folder), *_tuning_picture(run, folder)],
        players=_player_settings(run.study),
        repeat=None if run.study.pooled_from else commands.repeat_command(folder),
        paired={score.paired for score in run.scores},
        provenance=run.provenance,
    )
    write_derived(folder / "report.html", page.encode())


def write_tables(tables: list[Table], folder: Path, name: str, about: str) -> None:
    write_derived(folder / "table.md", markup.markdown(tables).encode())
    write_derived(folder / "table.tex", markup.latex(tables, name, about).encode())


def write_plots(drawn: Iterable[Plot], folder: Path) -> list[tuple[str, str, int]]:
    """Returns each plot's caption, PNG in base64, and width on a page."""
    pictures = []
    with plot_style():
        for name, caption, figure in drawn:
            png, pdf = _rendered(figure)
            write_derived(folder / f"{name}.png", png)
            write_derived(folder / f"{name}.pdf", pdf)
            pictures.append((caption, b64encode(png).decode(), round(110 * figure.get_figwidth())))
    return pictures


def _tuning_picture(run: Results, folder: Path) -> list[tuple[str, str, int]]:
    """`hexlab tune` draws it from the trials, which are not among this run's games."""
    file = folder / "settings.png"
    if run.study.best is None or not file.is_file() or file.is_symlink():
        return []
    caption = (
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


def _player_settings(study: Study) -> dict[tuple[str, str], dict[str, list[str]]]:
    """For each (label, player), the values that each setting takes in the study."""
    players: dict[tuple[str, str], dict[str, dict[str, None]]] = {}
    for pairing in study.pairings:
        for spec in (pairing.a, pairing.b):
            settings = players.setdefault((spec.label, spec.player), {})
            for key, value in spec.settings.items():
                settings.setdefault(key, {})[setting(value)] = None
    return {
        player: {key: list(values) for key, values in settings.items()}
        for player, settings in players.items()
    }


def write_derived(path: Path, content: bytes) -> None:
    try:
        path.unlink(missing_ok=True)  # a folder from elsewhere may hold a link under this name
        path.write_bytes(content)
    except OSError as error:
        raise HexlabError(
            f"cannot write {path}: {error.strerror}.\n"
            "The games are safe, and `hexlab report` writes the report again."
        ) from error
