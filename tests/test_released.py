"""`released/` holds run folders of format 1, as commit c3614ac wrote them. Never rewrite them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import hexlab
from hexlab.cli.main import main

pytestmark = pytest.mark.usefixtures("no_report")
RELEASED = Path(__file__).with_name("released")
RUNS = sorted(path.parent.name for path in RELEASED.glob("*/run.json"))


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path / "results")
    monkeypatch.chdir(tmp_path)


def run(name, *words):
    return main(["run", f"results/{name}/config.yaml", "jobs=1", *words])


def journal(name):
    return Path("results", name, "games.jsonl").read_bytes()


def test_every_kind_of_study_is_here():
    studies = [hexlab.load_run(f"results/{name}").study for name in RUNS]
    assert {study.kind for study in studies} == {"match", "sweep", "tournament"}
    assert any(study.pairings[0].sprt for study in studies)


@pytest.mark.parametrize("name", RUNS)
def test_it_opens_whole(name):
    opened, stored = hexlab.load_run(f"results/{name}"), pd.read_csv(f"results/{name}/summary.csv")
    pd.testing.assert_frame_equal(opened.summary[stored.columns], stored)
    assert list(opened.summary)[: len(stored.columns)] == list(stored)
    assert len(opened.games) == journal(name).count(b"\n")
    assert len(opened.moves) == opened.games.length.sum()


@pytest.mark.parametrize("name", RUNS)
def test_it_replays_to_the_same_games(name):
    assert run(name, "out=again") == 0
    old, new = (hexlab.load_run(folder) for folder in (f"results/{name}", "again"))
    pd.testing.assert_frame_equal(old.games.drop(columns="id"), new.games.drop(columns="id"))
    told = ["move", "phase", "candidates", "playouts", "depth"]
    assert old.moves[told].astype(str).equals(new.moves[told].astype(str))


@pytest.mark.parametrize("name", RUNS)
def test_the_same_command_finds_it_and_more_games_extend_it(name, capsys):
    before, pairings = journal(name), hexlab.load_run(f"results/{name}").study.pairings
    for _ in range(2):
        assert run(name) == 0
        assert capsys.readouterr().out.splitlines()[-1] == str(Path("results", name))
    assert run(name, f"games={pairings[0].games + 2}", f"out=results/{name}") == 0
    assert journal(name).startswith(before)
    assert pairings[0].key == hexlab.load_run(f"results/{name}").study.pairings[0].key
    added = journal(name).count(b"\n") - before.count(b"\n")
    assert added == (0 if pairings[0].sprt else 2 * len(pairings))


def test_an_edit_that_format_1_would_have_seen_is_still_refused(capsys):
    (name,) = (each for each in RUNS if b'"nth"' in journal(each))
    module = Path("results/mine/released_player.py")
    module.write_text(module.read_text() + "# a comment\n")
    assert run(name, "games=6", f"out=results/{name}") == 2
    assert "a._version_=1" in capsys.readouterr().err
    assert run(name, "games=6", f"out=results/{name}", "a._version_=1") == 0
