import shutil
from pathlib import Path

import pytest


@pytest.fixture
def mine(tmp_path):
    """A user's folder, with the players `nth`, `scripted` and `timed`."""
    folder = tmp_path / "我的 players"
    (folder / "player").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("own_players.py"), folder)
    for name in "Nth", "Scripted", "Timed":
        (folder / "player" / f"{name.lower()}.yaml").write_text(f"_target_: own_players.{name}\n")
    return folder


@pytest.fixture
def tickets(tmp_path, monkeypatch):
    folder = tmp_path / "tickets"
    folder.mkdir()
    monkeypatch.setenv("TICKETS", str(folder))
    return folder
