"""A changed player never gets the old games, and an unchanged one always does."""

import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import BaseModel, create_model

import hexlab
from hexlab import HexlabError
from hexlab.arena.identity import player_difference
from hexlab.config.players import resolve_player
from hexlab.evaluation.network import SHIPPED
from hexlab.kernels.trees import rave_weights

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"b": "random", "size": 3, "games": 2, "openings": "none", "jobs": 1, "out": "run"}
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
hexlab.api = __import__("hexlab.api").api
hexlab.api.report = hexlab.load_run
NAMES = {{"a", "b", "c", "d"}}

def helper(board):
    return board.legal_moves[{index}] if NAMES else None

class Mine:
    def __init__(self, model=None):
        self.model = model

    def choose(self, board, rng):
        return helper(board)

hexlab.match({player}, **{settings})
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine/helpers/deep").mkdir(parents=True)
    Path("mine/lazy_player.py").write_text(LAZY)
    Path("mine/helpers/deep/pick.py").write_text("INDEX = 0")


def lazy(**more):
    player = {"_target_": "lazy_player.Lazy"} | more.pop("player", {})
    return hexlab.match(player, config_dir="mine", **SMALL | more)


def test_an_edit_of_a_lazily_imported_module_is_seen_and_played():
    assert lazy().games.moves[0][0] == "a1"
    Path("mine/helpers/deep/pick.py").write_text("INDEX = 1")
    with pytest.raises(HexlabError, match="a's source was"):
        lazy()
    assert lazy(out="new").games.moves[0][0] == "b1"


def test_what_is_not_source_may_change():
    lazy()
    Path("mine/notes.txt").write_text("so far, so good")
    Path("mine/env").mkdir()
    for name in "pyvenv.cfg", "module.py":
        Path("mine/env", name).touch()
    assert len(lazy(games=4).games) == 4


@pytest.mark.parametrize("place", [".", "mine"])
def test_a_file_that_a_setting_names_counts(place):
    Path(place, "book.bin").write_bytes(b"1")
    for _ in range(2):
        lazy(player={"book": {"files": ["book.bin"]}})
    Path(place, "book.bin").write_bytes(b"2")
    with pytest.raises(HexlabError, match="a's source was"):
        lazy(player={"book": {"files": ["book.bin"]}})


def test_a_version_vouches_for_an_edit_until_it_changes():
    lazy()
    Path("mine/lazy_player.py").write_text(LAZY + "# a comment")
    lazy(player={"_version_": 1}, games=4)
    Path("mine/lazy_player.py").write_text(LAZY + "# another")
    assert len(lazy(player={"_version_": 1}, games=6).games) == 6
    for player in {"_version_": 2}, {}:
        with pytest.raises(HexlabError, match='a\'s _version_ was "1"'):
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
    with pytest.raises(HexlabError, match="a's source was"):
        play("second")
    with pytest.raises(HexlabError, match="a's source was"):
        play(None)


def test_an_engines_program_counts():
    shutil.copy(Path(__file__).parents[1] / "players/fake_engine.py", "engine.py")
    engine = {"player": "htp", "command": [sys.executable, "-I", "-S", "engine.py", "/dev/null"]}
    for _ in range(2):
        hexlab.match(engine, **SMALL)
    Path("engine.py").write_text(Path("engine.py").read_text().replace("pop(0)", "pop()"))
    with pytest.raises(HexlabError, match="a's source was"):
        hexlab.match(engine, **SMALL)


def script(index=0, player="Mine", imports="", **more):
    settings = SMALL | more
    text = SCRIPT.format(index=index, player=player, imports=imports, settings=settings)
    Path("script.py").write_text(text)
    return subprocess.run([sys.executable, "script.py"], capture_output=True, text=True).stderr


def test_a_script_counts_with_the_functions_that_its_class_calls_but_not_its_other_lines():
    script()
    assert "has 2 games; 2 more to play" in script(games=4, imports="import os")
    assert "a's source was" in script(index=1, games=4)


def test_a_torch_model_counts_by_its_weights(torch):
    def with_seed(seed):
        return script(
            player="Mine(torch.nn.Linear(3, 2))", imports=f"import torch; torch.manual_seed({seed})"
        )

    with_seed(0)
    assert "has 2 games; 0 more to play" in with_seed(0)
    assert "a's source was" in with_seed(1)


def test_a_module_outside_the_config_folder_counts_as_it_is_saved_and_as_it_is_loaded(monkeypatch):
    Path("agents").mkdir()
    Path("agents/mine.py").write_text(
        "N = 0\nclass P:\n def choose(self, b, r): return b.legal_moves[N]"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    module = import_module("agents.mine")
    seen = [resolve_player(module.P).sources for _ in range(2)]
    Path("agents/mine.py").write_text(
        "N = -1\nclass P:\n def choose(self, b, r): return b.legal_moves[N]"
    )
    seen.append(resolve_player(module.P).sources)
    module.N = -1
    assert len({*seen, resolve_player(module.P).sources}) == 3


def test_players_that_look_alike_are_told_apart():
    def with_default(depth):
        return create_model("Deep", __base__=Shallow, __module__="__main__", depth=(int, depth))

    class Shallow(BaseModel):
        weights: str | None = "net.pt"

        def choose(self, board, rng):
            pass

    for name in "first", "second":
        shutil.copy(SHIPPED, name)
    for one, other in [
        (with_default(2), with_default(3)),
        (Shallow, {"player": Shallow, "weights": None}),
        tuple({"player": "zero", "weights": name, "_version_": 1} for name in ("first", "second")),
    ]:
        one, other = resolve_player(one), resolve_player(other)
        assert one.fingerprint != other.fingerprint and player_difference(one, other, "a")
