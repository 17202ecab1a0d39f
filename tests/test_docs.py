"""The manual's commands and Python blocks run, and its links lead somewhere."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

from hexlab.cli.main import main
from hexlab.cli.run_settings import MEANINGS
from hexlab.config import studies
from hexlab.config.catalogue import CONFIGS
from hexlab.search.limit import Limit
from hexlab.store.folder import RunFolder
from hexlab.support.yaml_files import read_yaml

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("results/*/*.md")])
BLOCK = re.compile(r"(<!-- not run -->\n)?```(\w+)\n(.*?)```", re.S)
OUTPUTS = runpy.run_path(str(ROOT / "docs" / "write_outputs.py"))


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def commands(code):
    return [line for line in code.splitlines() if line.startswith("hexlab ")]


def apply_edits(diff):
    header, _, body = diff.partition("\n")
    file = Path(header.removeprefix("--- "))
    text = file.read_text(encoding="utf-8")
    for hunk in body.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(each[1:] for each in lines if each[0] != sign) for sign in "+-")
        assert text.count(old) == 1
        text = text.replace(old, new)
    file.write_text(text, encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def small(monkeypatch, tmp_path, without_processes):
    """Two games a pairing and a few playouts per move, in this process and an empty folder."""
    terms, start = studies.checked_terms, Limit.__init__
    monkeypatch.setattr(
        studies, "checked_terms", lambda given: terms(given).model_copy(update={"games": 2})
    )

    def shorter(self, *, playouts=0, depth=1, seconds=None, **rest):
        start(
            self, playouts=min(playouts, 50), depth=min(depth, 2), seconds=seconds and 0.001, **rest
        )

    monkeypatch.setattr(Limit, "__init__", shorter)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")


def is_read_first(page):
    return page.name.startswith(("README", "tutorial")) and "results" not in name_of(page)


def slow_unless_read_first(page):
    return pytest.param(
        page, id=name_of(page), marks=() if is_read_first(page) else pytest.mark.slow
    )


def experiment_in(folder):
    """What a run plays, without the times that a scaling study has measured."""
    study = RunFolder.read(Path(folder)).study
    players = (each for pairing in study.pairings for each in pairing.players)
    measured = study.scale and study.scale.seconds
    untimed = (each for each in players if not (measured and each.depends_on_speed))
    rules = {(each.size, each.seed, each.openings) for each in study.pairings}
    return rules, {(each.label, str(each.settings)) for each in untimed}


@pytest.mark.parametrize("page", [slow_unless_read_first(page) for page in PAGES])
def test_the_examples_run(page, small, no_report):
    names = {"__name__": "__main__"}
    for skipped, language, code in blocks(page):
        if file := re.match(r"# file: (.+)\n", code):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(code[file.end() :], encoding="utf-8")
        elif language == "diff":
            apply_edits(code)
        elif language == "python" and not skipped:
            exec(compile(code, name_of(page), "exec"), names)
        elif language == "sh" and not skipped:
            for command in commands(code):
                assert main(shlex.split(command, comments=True)[1:]) == 0, command
    for _, name, folder, _ in OUTPUTS["OUTPUT"].findall(page.read_text(encoding="utf-8")):
        for played in Path().glob(folder.replace("HASH", "*")):
            assert experiment_in(played) == experiment_in(ROOT / "results/reference" / name)


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_zsh_passes_the_commands_on_as_they_are_written(page, tmp_path):
    # An interactive zsh takes no comments, so a pasted one would become arguments.
    for _, language, code in blocks(page):
        for command in commands(code) if language == "sh" else ():
            if "$" not in command:
                shell = ["zsh", "-fc", f"print -rl -- {command}"]
                words = subprocess.check_output(shell, cwd=tmp_path, encoding="utf-8").splitlines()
                assert words == shlex.split(command)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        file, _, anchor = target.partition("#")
        path = page.parent / file if file else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, target


def test_the_reference_is_current():
    written = runpy.run_path(str(ROOT / "docs" / "write_reference.py"))["reference"]()
    stored = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert stored == written, "run `python docs/write_reference.py`"
    assert MEANINGS.keys() >= read_yaml(CONFIGS / "run.yaml").keys()


@pytest.mark.parametrize("page", [each for each in PAGES if is_read_first(each)], ids=name_of)
def test_the_outputs_are_those_of_the_stored_runs(page):
    text = page.read_text(encoding="utf-8")
    assert OUTPUTS["OUTPUT"].search(text)
    assert OUTPUTS["with_outputs"](text) == text, "run `python docs/write_outputs.py`"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
