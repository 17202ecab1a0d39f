"""`index.html`, the page for a file of studies."""

import struct
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

from hexlab.analysis.results import Results
from hexlab.report import pages
from hexlab.report.findings import Findings, findings
from hexlab.report.language import speaking
from hexlab.study.study import Language
from hexlab.support.outputs import Outputs

INDEX = "index.html"
_MAIN_PLOTS = "win_rate.png", "ratings.png", "scaling.png"


@dataclass
class Entry:
    """A study that has neither findings nor a failure is still to be played."""

    name: str
    question: str
    folder: str = ""
    found: Findings | None = None
    pictures: list[tuple[str, str, int]] = field(default_factory=list)
    failure: str | None = None

    def take(self, run: Results) -> None:
        assert run.path
        self.folder = run.path.name
        with speaking(run.study.language):
            self.found = findings(run)
        names = ["differences.png", *_MAIN_PLOTS] if run.study.compare_by else _MAIN_PLOTS
        files = [run.path / name for name in names if (run.path / name).is_file()]
        if files:
            png = files[0].read_bytes()
            (width,) = struct.unpack_from(">I", png, 16)  # in pixels, from the PNG's header
            self.pictures = [("", b64encode(png).decode(), round(width / 2.4))]


def write_index(
    folder: Path, title: str, description: str, entries: list[Entry], language: Language
) -> None:
    with speaking(language):
        page = pages.render(INDEX, title=title, description=description, entries=entries)
    Outputs(folder).write(INDEX, page)
