"""Everything in a run folder that is derived from its games."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from hexlab.analysis import caveats, commands, markup, verdicts
from hexlab.analysis.formatting import setting
from hexlab.analysis.plots import plots
from hexlab.analysis.run import Run
from hexlab.analysis.style import plot_style
from hexlab.analysis.summary import SUMMARY, summary_csv
from hexlab.analysis.tables import tables
from hexlab.arena.study import Study
from hexlab.errors import HexlabError

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("hexlab.analysis", "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_report(run: Run, folder: Path) -> None:
    """Write `summary.csv`, `table.md`, `table.tex`, each plot as PNG and PDF, and `report.html`."""
    _write(folder / SUMMARY, summary_csv(run.scores).encode())
    all_tables = tables(run)
    _write(folder / "table.md", markup.markdown(all_tables).encode())
    _write(folder / "table.tex", markup.latex(all_tables).encode())
    pictures = []
    with plot_style():
        for name, caption, figure in plots(run):
            png, pdf = _rendered(figure)
            _write(folder / f"{name}.png", png)
            _write(folder / f"{name}.pdf", pdf)
            pictures.append((caption, b64encode(png).decode(), round(110 * figure.get_figwidth())))
    page = _TEMPLATES.get_template("report.html").render(
        study=run.study,
        heading=verdicts.heading(run),
        unfinished=caveats.unfinished(run.scores),
        verdicts=verdicts.verdicts(run),
        retest=commands.retest_command(run),
        caveats=caveats.caveats(run.scores) + caveats.repetition_warnings(run.scores),
        tables=all_tables,
        pictures=pictures,
        players=_player_settings(run.study),
        repeat=commands.repeat_command(folder),
        paired={score.paired for score in run.scores},
        provenance=run.provenance,
    )
    _write(folder / "report.html", page.encode())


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


def _write(path: Path, content: bytes) -> None:
    try:
        path.unlink(missing_ok=True)  # a folder from elsewhere may hold a link under this name
        path.write_bytes(content)
    except OSError as error:
        raise HexlabError(
            f"cannot write {path}: {error.strerror}.\n"
            "The games are safe, and `hexlab report` writes the report again."
        ) from error
