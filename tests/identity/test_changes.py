"""Even with `resume`, a changed player never gets the old games, and an unchanged one does."""

import gc
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from pydantic import BaseModel, create_model

import hexlab
from hexlab import HexlabError
from hexlab.cli.main import main
from hexlab.config.players import resolve_player
from hexlab.evaluation.network import SHIPPED
from hexlab.kernels.trees import rave_weights
from hexlab.players.seat import Seat
from hexlab.study.growth import player_difference
from hexlab.support.files import LoadedFile

pytestmark = pytest.mark.usefixtures("without_processes")
SMALL = {"b": "random", "size": 3, "games": 2, "openings": "none", "jobs": 1}
SMALL |= {"out": "run", "resume": True}
LAZY = """
class Lazy:
    def __init__(self, book=None):
        pass

    def choose(self, board, rng):
        from helpers.deep import pick
        return board.legal_moves[pick.INDEX]
"""
SCRIPT = """
import sys, hexlab
{imports}
import hexlab.runs.playing
hexlab.runs.playing.report = lambda store, **_: hexlab.Run(store)
NAMES = {{"a", "b", "c", "d"}}

def helper(board):
    return board.legal_moves[{index}] if NAMES else None

class Mine:
    def __init__(self, model=None):
        self.model = model

    def choose(self, board, rng):
        return helper(board)

for player in [{player}]:
    hexlab.match(player, **{settings})
"""


@pytest.fixture(autouse=True)
def lazy_player():
    Path("mine/helpers/deep").mkdir(parents=True)
    Path("mine/lazy_player.py").write_text(LAZY)
    Path("mine/helpers/deep/pick.py").write_text("INDEX = 0")


def lazy(**more):
    player = {"_target_": "lazy_player.Lazy"} | more.pop("player", {})
    return hexlab.match(player, config_dir="mine", **SMALL | more)


@pytest.mark.with_processes
def test_an_edit_of_a_lazily_imported_module_is_played():
    assert lazy().games.moves[0][0] == "a1"
    Path("mine/helpers/deep/pick.py").write_text("INDEX = 1")
    assert lazy(out="new").games.moves[0][0] == "b1"


def test_a_version_does_not_stand_for_the_weights_of_a_jitted_function():
    def with_weights(weights):
        part = numba.njit(lambda cells, mover: weights[0])
        return resolve_player({"player": "greedy", "evaluation": part, "_version_": 1})

    assert (
        with_weights(np.ones(1)).id == with_weights(np.ones(1)).id != with_weights(np.zeros(1)).id
    )


def test_what_is_not_source_may_change():
    lazy()
    Path("mine/notes.txt").write_text("so far, so good")
    Path("mine/env").mkdir()
    for name in "pyvenv.cfg", "module.py":
        Path("mine/env", name).touch()
    assert len(lazy(games=4).games) == 4


def test_a_version_vouches_for_an_edit_until_it_changes():
    lazy()
    Path("mine/lazy_player.py").write_text(LAZY.replace("pass", "self.unused = 1"))
    lazy(player={"_version_": 1}, games=4)
    Path("mine/lazy_player.py").write_text(LAZY.replace("pass", "self.unused = 2"))
    assert len(lazy(player={"_version_": 1}, games=6).games) == 6
    for player in {"_version_": 2}, {}:
        with pytest.raises(HexlabError, match="a's _version_ was 1"):
            lazy(player=player, games=6)


@pytest.mark.parametrize(("player", "shipped"), [("zero", SHIPPED), ("rave", rave_weights.SHIPPED)])
def test_weights_count_by_their_content_and_not_by_their_name(player, shipped):
    def play(weights):
        return hexlab.match({"player": player, "playouts": 2, "weights": weights}, **SMALL)

    for name in "first", "second":
        shutil.copy(shipped, name)
        play(name)
    # Both formats allow this ending: a protobuf field of no meaning, or bytes after a zip file.
    Path("second").write_bytes(shipped.read_bytes() + b"\xf8\x7f\x01")
    with pytest.raises(HexlabError, match="a has other weights"):
        play("second")
    with pytest.raises(HexlabError, match="network" if player == "zero" else "other weights"):
        play(None)


@pytest.mark.parametrize(
    ("name", "settings", "is_changed"),
    [
        ("zero", {}, True),
        ("zero", {"weights": str(SHIPPED)}, False),
        ("zero", {"weights": str(SHIPPED), "solver": 0.5}, True),
        ("rave", {}, False),
        ("rave", {"solver": 0.5}, True),
        ("recipes.puct", {}, True),
        ("recipes.puct", {"network": str(SHIPPED)}, False),
        ("recipes.gumbel", {}, True),
        ("recipes.mcts", {}, False),
    ],
)
def test_a_new_shipped_network_changes_the_players_that_use_it(
    name, settings, is_changed, monkeypatch
):
    before = resolve_player(name, settings)
    newer = LoadedFile("newer", SHIPPED.read_bytes() + b"\xf8\x7f\x01")
    monkeypatch.setattr("hexlab.evaluation.network.shipped_file", lambda: newer)
    assert (resolve_player(name, settings).id != before.id) == is_changed


def test_an_engines_script_counts_unless_a_version_stands_for_it(engine):
    for _ in range(2):
        hexlab.match(engine, **SMALL)
    Path("engine.py").write_text(Path("engine.py").read_text().replace("pop(0)", "pop()"))
    with pytest.raises(HexlabError, match=r"a's code has changed \(engine\.py\)"):
        hexlab.match(engine, **SMALL)
    assert len(hexlab.match(engine | {"_version_": 1}, **SMALL | {"games": 4}).games) == 4


def test_an_objects_values_count_even_with_a_version():
    class Held:
        _version_ = 1

        def __init__(self, table):
            self.table = table

        def choose(self, board, rng):
            return board.legal_moves[0]

    for _ in range(2):
        hexlab.match(Held(np.ones(3)), **SMALL)
    with pytest.raises(HexlabError, match="a has other weights"):
        hexlab.match(Held(np.zeros(3)), **SMALL)


def script(index=0, player="Mine", imports="", **more):
    settings = SMALL | more
    text = SCRIPT.format(index=index, player=player, imports=imports, settings=settings)
    Path("script.py").write_text(text)
    return subprocess.run([sys.executable, "script.py"], capture_output=True, text=True).stderr


def test_a_script_counts_with_the_functions_that_its_class_calls_but_not_its_other_lines():
    script()
    assert "has 2 games; 2 more to play" in script(games=4, imports="import os")
    assert "a's code has changed" in script(index=1, games=4)


def test_a_torch_model_counts_by_its_weights(torch):
    imports = "import torch\ndef model(seed): torch.manual_seed(seed); return torch.nn.Linear(3, 2)"
    script(player="Mine(model(0))", imports=imports)
    errors = script(player="Mine(model(0)), Mine(model(1))", imports=imports)
    assert re.search("(?s)has 2 games; 0 more to play.*a has other weights", errors)


def test_players_that_look_alike_are_told_apart():
    def with_default(depth):
        return create_model("Deep", __base__=Shallow, __module__="__main__", depth=(int, depth))

    class Shallow(BaseModel):
        weights: str | None = "net.pt"

        def choose(self, board, rng):
            pass

    shutil.copy(SHIPPED, "first")
    Path("second").write_bytes(SHIPPED.read_bytes() + b"\xf8\x7f\x01")
    for one, other in [
        (with_default(2), with_default(3)),
        (Shallow, {"player": Shallow, "weights": None}),
        tuple({"player": "zero", "weights": name, "_version_": 1} for name in ("first", "second")),
    ]:
        one, other = resolve_player(one), resolve_player(other)
        assert one.id != other.id and player_difference(one, other, "a", {})


READER = """
import importlib, sys
from pathlib import Path
{imports}
class Reader:
    def __init__(self, folder=None):
        self.folder = folder
    def choose(self, board, rng):
        return board.legal_moves[int({number})]
"""


@pytest.mark.with_processes
def test_a_repeat_says_which_player_has_changed(caplog):
    lazy()
    assert main(["run", "run/config.yaml", "out=same"]) == 0 and not caplog.text
    Path("mine/lazy_player.py").write_text(LAZY.replace("pick.INDEX", "-1"))
    assert main(["run", "run/config.yaml", "out=other"]) == 0
    assert "this run does not repeat the games of run: Lazy's code has changed" in caplog.text


def test_a_folder_holds_no_secret_and_no_absolute_path_and_can_be_moved(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "hunter2")
    Path("mine/reader.py").write_text(
        READER.format(imports="", number="self.folder['line'] != 'login hunter2'")
    )
    Path("mine/player/reader.yaml").write_text(
        "_target_: reader.Reader\nfolder:\n  word: ${oc.env:PASSWORD}\n  line: login ${.word}\n"
    )
    Path("book.txt").write_text("c3\n")
    shutil.copy(rave_weights.SHIPPED, "net.npz")
    rave = {"player": "rave", "playouts": 2, "weights": str(tmp_path / "net.npz")}
    paths = {"config_dir": tmp_path / "mine", "openings": tmp_path / "book.txt"}
    old = hexlab.match("reader", **SMALL | paths | {"b": rave})
    assert old.games.moves[1][1] == "a1"
    for file in Path("run").iterdir():
        assert not re.search(f"hunter2|{tmp_path.name}", file.read_text(encoding="utf-8")), file
    monkeypatch.chdir("..")  # Windows cannot move the current folder
    moved = shutil.move(tmp_path, tmp_path.with_name(f"{tmp_path.name} moved"))
    monkeypatch.chdir(moved)
    assert main(["run", "run/config.yaml", "out=run", "games=4", "--resume"]) == 0
    monkeypatch.setenv("PASSWORD", "other")
    assert main(["run", "run/config.yaml", "out=run", "--resume"]) == 2


def test_a_seat_that_is_never_closed_does_not_change_the_folder_later(tmp_path, monkeypatch):
    seat = Seat(resolve_player("random"), 3, np.random.default_rng(0)).__enter__()
    monkeypatch.chdir("mine")
    del seat
    gc.collect()
    assert Path.cwd() == tmp_path / "mine"


def test_a_repeat_from_another_folder_sees_an_edited_engine(caplog, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "players/fake_engine.py", "mine/engine.py")
    command = [sys.executable, "-B", "-S", "mine/engine.py", "log.txt"]
    hexlab.match(
        {"player": "htp", "command": command, "label": "mine", "_outputs_": "log.txt"}, **SMALL
    )
    monkeypatch.chdir("mine")
    assert main(["run", "../run/config.yaml", "out=same"]) == 0 and not caplog.text
    Path("engine.py").write_text(Path("engine.py").read_text().replace("pop(0)", "pop(-1)"))
    assert main(["run", "../run/config.yaml", "out=other"]) == 0
    assert "mine's code has changed" in caplog.text
