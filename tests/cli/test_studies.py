import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

import hexlab
from hexlab.cli.main import main

SMALL = ["games=4", "size=5", "jobs=1", "a.playouts=100", "b.playouts=100"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_default_study_is_the_papers_and_its_settings_replay_it(capsys):
    assert main(["run", *SMALL]) == 0
    output = capsys.readouterr().out
    out = Path(output.splitlines()[-1])
    assert out.parent == Path("results") and out.name.startswith("paper-")
    assert "Wins as" in output and "phased" in output
    assert {path.name for path in out.iterdir()} >= {"run.json", "report.html", "phases.png"}
    (row,) = pd.read_csv(out / "summary.csv").itertuples()
    assert row.a_wins == hexlab.load_run(out).games.a_won.sum()

    assert main(["run", str(out / "config.yaml"), "out=新 folder"]) == 0
    assert list(hexlab.load_run("新 folder").games.moves) == list(hexlab.load_run(out).games.moves)

    summary = (out / "summary.csv").read_bytes()
    (out / "summary.csv").unlink()
    assert main(["report", str(out)]) == 0
    assert (out / "summary.csv").read_bytes() == summary


def test_cfg_prints_the_settings_and_plays_nothing(capsys, folder):
    assert main(["sweep", "a.threshold=range(0,30,10)", "--cfg", "b=greedy"]) == 0
    settings = yaml.safe_load(capsys.readouterr().out)
    assert settings["sweep"] == {"a.threshold": [0, 10, 20]}
    assert settings["b"] == {"player": "greedy", "evaluation": "resistance"}
    assert not list(folder.iterdir())


def test_list(capsys):
    assert main(["list"]) == 0
    output = capsys.readouterr().out
    assert "recipes.phased" in output and "paper" in output


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("match a=phazed", "did you mean 'phased'"),
        ("match b=null", "b has no value"),
        ("match a.treshold=3", "did you mean 'threshold'"),
        ("match gmaes=4", "did you mean 'games'"),
        ("match b.threshold=3", "uct has no such setting"),
        ("match a.threshold=abc", "a.threshold='abc': should be a valid integer"),
        ("match a.mix=2", "a.mix=2: should be less than or equal to 1"),
        ("match games=51", "must be even"),
        ("match games=0", "games=0"),
        ("match size=40", "size=40"),
        ("match b.playouts=1000000000000", "b.playouts"),
        ("match openings=balance", "did you mean 'balanced'"),
        ("match sprt={elo0:5,elo1:0}", "elo0 must be below elo1"),
        ("match a.depth=1,2", "a match takes one"),
        ("match out=file", "is a file"),
        ("match out=file/run", "cannot write"),
        ("match out=results/reference/paper", "published results"),
        ("sweep games=4", "needs values with commas"),
        ("tournament", "needs its players"),
        ("run papr", "did you mean 'paper'"),
        ("run missing.yaml", "cannot read missing.yaml"),
        ("report nowhere", "no such folder"),
    ],
)
def test_a_mistake_gets_its_cause_and_changes_nothing(command, cause, capsys, folder):
    Path("file").write_text("mine")
    assert main(command.split()) == 2
    output, message = capsys.readouterr()
    assert cause in message and len(message.splitlines()) <= 2 and not output
    assert [path.name for path in folder.iterdir()] == ["file"]


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "hexlab", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "tournament" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "hexlab" in loaded and not loaded & {"numba", "numpy", "pandas", "hydra"}


def test_output_is_utf8_whatever_the_pipes_encoding(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "hexlab", "match", "a.label=我的", "--cfg"]
    assert yaml.safe_load(subprocess.check_output(command).decode())["a"]["label"] == "我的"


def test_a_value_with_a_comma_stays_one_value_in_a_list(capsys, no_report):
    Path("study.yaml").write_text("sweep: {case: {'x, 1': {a.depth: 1}, 'x, 2': {a.depth: 2}}}")
    assert main(["run", "study.yaml", *SMALL]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert re.search(r"worse: case=x, [12]\.|case=x, 1; case=x, 2\.", printed)
