"""Results as HTML. The templates escape every label."""

from typing import Any

import jinja2

from hexlab.analysis.results import Results
from hexlab.report import caveats, verdicts
from hexlab.report.tables import tables

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("hexlab.report", "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **content: Any) -> str:
    return _TEMPLATES.get_template(template).render(**content)


def findings(run: Results) -> dict[str, Any]:
    """What every view of a run shows."""
    return {
        "heading": verdicts.heading(run),
        "unfinished": caveats.unfinished(run.scores),
        "verdicts": verdicts.verdicts(run),
        "caveats": [
            *run.study.caveats,
            *caveats.caveats(run.scores),
            *caveats.repetition_warnings(run.scores),
        ],
        "tables": tables(run),
    }


def notebook_view(run: Results) -> str:
    return render("notebook.html", **findings(run))
