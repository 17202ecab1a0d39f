"""Results as HTML. The templates escape every label."""

from typing import Any

import jinja2

from hexlab.analysis.results import Results
from hexlab.report.findings import findings
from hexlab.report.language import current_language, speaking, tr

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("hexlab.report", "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["tr"] = tr


def render(template: str, **content: Any) -> str:
    return _TEMPLATES.get_template(template).render(language=current_language(), **content)


def notebook_view(run: Results) -> str:
    with speaking(run.study.language):
        return render("notebook.html", found=findings(run))
