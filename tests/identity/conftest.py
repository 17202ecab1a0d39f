import shutil
import sys
from pathlib import Path

import pytest

from hexlab.arena import batches


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, no_report):
    """The current folder, with the config folder `mine`. Its modules go when the test ends."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine/player").mkdir(parents=True)
    yield tmp_path
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def engine():
    """The settings of an engine that takes the first free cell, and writes `log.txt`."""
    shutil.copy(Path(__file__).parents[1] / "players/fake_engine.py", "engine.py")
    command = [sys.executable, "-I", "-S", "engine.py", "log.txt"]
    return {"player": "htp", "command": command, "_outputs_": ["log.txt"]}


@pytest.fixture
def played(monkeypatch, without_processes):
    """The ids of the games that are really played, all in this process.

    `before_game` maps a number of games to a function that is called once that many are played.
    """

    class Played(list):
        before_game = None

    ids, play = Played(), batches.play
    ids.before_game = {}

    def counting(fixture, hosted):
        ids.before_game.pop(len(ids), lambda: None)()
        ids.append(fixture.id)
        return play(fixture, hosted)

    monkeypatch.setattr(batches, "play", counting)
    return ids
