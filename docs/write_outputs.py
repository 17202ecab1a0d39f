"""Fill in the outputs that the manual shows: `python docs/write_outputs.py`.

A block after `<!-- output: NAME FOLDER [zh] -->` is what a terminal of 100 columns shows for the
reference result NAME, if it was played in FOLDER.
"""

import os
import re
import shutil
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from rich.cells import cell_len
from rich.text import Text

import hexlab
from hexlab.cli.reports import print_run

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/tutorial*.md")]
OUTPUT = re.compile(r"(<!-- output: (\w+) (\S+)( zh)? -->\n```text\n).*?```", re.DOTALL)
_COLUMNS = 100


def with_outputs(page: str) -> str:
    return OUTPUT.sub(lambda found: f"{found[1]}{_output(*found.groups()[1:])}```", page)


def _output(name: str, folder: str, is_chinese: str | None) -> str:
    terminal = {"FORCE_COLOR": "1", "COLUMNS": str(_COLUMNS), "TERM": "xterm"}
    with TemporaryDirectory() as empty, chdir(empty), patch.dict(os.environ, terminal):
        shutil.copytree(ROOT / "results" / "reference" / name, folder)
        with redirect_stdout(StringIO()) as printed:
            print_run(hexlab.load_run(folder, language="zh" if is_chinese else "en"))
    lines = Text.from_ansi(printed.getvalue().strip()).plain.replace("\\", "/").splitlines()
    return "".join(f"{piece.rstrip()}\n" for line in lines for piece in _broken(line))


def _broken(line: str) -> list[str]:
    """Break a long sentence after its punctuation marks. The row of a table stays whole."""
    if "  " in line:
        return [line]
    pieces = [""]
    for clause in re.split("(?<=[，。：；])|(?<=[,.:;)] )", line):
        if pieces[-1] and cell_len(pieces[-1] + clause) > _COLUMNS + 10:
            pieces.append("")
        pieces[-1] += clause
    return pieces


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(with_outputs(path.read_text("utf-8")), encoding="utf-8", newline="\n")
