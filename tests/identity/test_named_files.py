"""A file or folder that a setting names is an input, unless it is under `_outputs_`."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.cli.main import main
from hexlab.identity import named_files
from hexlab.loading import code_reader

pytestmark = pytest.mark.usefixtures("without_processes")
SMALL = {"b": "random", "size": 3, "games": 2, "openings": "none", "jobs": 1, "out": "run"}
READER = """
class Reader:
    def __init__(self, book=None, step=0):
        pass

    def choose(self, board, rng):
        return board.legal_moves[0]

def centre(cells, mover, kind="fast"):
    return float(cells[1, 1] == 1)
"""


@pytest.fixture(autouse=True)
def reader():
    Path("mine/reader.py").write_text(READER)
    Path("net").mkdir()
    Path("net/weights.txt").write_text("1")


def play(book, outputs=None, **more):
    player = {"_target_": "reader.Reader", "book": book, "_outputs_": outputs}
    return hexlab.match(player, config_dir="mine", resume=True, **SMALL | more)


@pytest.mark.parametrize("place", [".", "mine"])
@pytest.mark.parametrize("first", [b"1", None])
def test_a_file_that_changes_or_appears_makes_another_player(place, first):
    if first:
        Path(place, "book.bin").write_bytes(first)
    for _ in range(2):
        play({"files": ["book.bin"]})
    Path(place, "book.bin").write_bytes(b"2")
    with pytest.raises(HexlabError, match=r"a's file book\.bin has changed"):
        play({"files": ["book.bin"]})


@pytest.mark.parametrize(
    ("named", "written"),
    [("net/weights.txt", "net/weights.txt"), ("net", "net/weights.txt"), ("net", "net/new.txt")],
)
def test_a_change_during_a_run_stops_it_unless_it_is_an_output(played, named, written):
    def append():
        with Path(written).open("a") as file:
            file.write("2")

    played.before_game[20] = append
    with pytest.raises(HexlabError, match=f"{named} changed while Reader was playing"):
        play(named, games=40)
    assert 0 < len(hexlab.load_run("run").games) <= 20
    with pytest.raises(HexlabError, match="has changed"):
        play(named, games=40)
    played.before_game[len(played) + 20] = append
    for games in 40, 42:
        assert len(play(named, [written], games=games, out="other").games) == games


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs special rights")
def test_a_linked_folder_and_another_tools_run_folder_count():
    Path("model").mkdir()
    Path("model/run.json").touch()
    Path("model/latest").symlink_to("../net")
    Path("model/again").symlink_to(".")
    play("model")
    Path("net/weights.txt").write_text("2")
    with pytest.raises(HexlabError, match="a's file model has changed"):
        play("model")


def test_an_engines_new_checkpoint_stops_the_run(played, engine):
    engine["setup"] = ["name net"]
    played.before_game[2] = Path("net/checkpoint-2").touch
    with pytest.raises(HexlabError, match="net changed while htp was playing"):
        hexlab.match(engine, **SMALL | {"games": 6})


def test_a_log_is_not_guessed_but_the_run_goes_on_once_it_is_listed(engine):
    with pytest.raises(HexlabError, match=r"`_outputs_: \[log\.txt\]`"):
        hexlab.match(engine | {"_outputs_": []}, **SMALL)
    assert len(hexlab.match(engine | {"_outputs_": "*.txt"}, **SMALL).games) == 2


@pytest.mark.parametrize("outputs", [3, [""], {"a": 1}])
def test_outputs_must_be_paths(outputs):
    with pytest.raises(HexlabError, match="list the paths that the player writes"):
        play("net", outputs)


@pytest.mark.parametrize("word", ["resistance", "fast"])
def test_a_word_does_not_become_a_path_when_a_folder_gets_that_name(word):
    player = {"player": "phased", "playouts": 2, "evaluation": "reader.centre"}
    hexlab.match(player, config_dir="mine", **SMALL | {"out": "part"})
    play(word)
    Path(word).mkdir()
    Path(word, "notes.txt").write_text("an idea")
    assert len(play(word, games=4).games) == 4
    more = SMALL | {"out": "part", "games": 4}
    assert len(hexlab.match(player, config_dir="mine", resume=True, **more).games) == 4


def test_a_run_goes_on_from_another_current_folder(played, engine, project, monkeypatch):
    hexlab.match(engine, **SMALL | {"out": "engine"})
    play("net/weights.txt", out="typed")
    play(str(project / "net"), out="absolute")
    monkeypatch.chdir("mine")
    for name in "engine", "typed", "absolute":
        assert main(["run", f"../{name}/config.yaml", f"out=../{name}", "games=4", "--resume"]) == 0
    player = {"_target_": "reader.Reader", "book": "../net/weights.txt"}
    hexlab.match(player, config_dir=".", resume=True, **SMALL | {"out": "../typed", "games": 6})
    assert len(played) == 4 + 6 + 4


def test_equal_files_in_two_folders_stay_two_players(played):
    Path("other").mkdir()
    Path("other/weights.txt").write_text("1")
    books = {"a.book": ["net/weights.txt", "other/weights.txt"]}
    hexlab.sweep(books, a={"_target_": "reader.Reader"}, config_dir="mine", **SMALL)
    assert len(played) == 4


def test_many_conditions_read_a_folder_once_and_store_little(monkeypatch):
    for number in range(200):
        Path(f"net/{number}.txt").write_text(str(number))
    reads, read = [], named_files.content_of
    monkeypatch.setattr(code_reader, "content_of", lambda *a: reads.append(a) or read(*a))
    monkeypatch.syspath_prepend("mine")  # the class is then read in this process
    player = {"player": import_module("reader").Reader, "book": "net"}
    hexlab.sweep({"a.step": range(40)}, a=player, config_dir="mine", **SMALL)
    assert reads and len(reads) == len(set(reads))
    assert Path("run/run.json").stat().st_size < 40 * 2000


def test_a_folder_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(named_files, "MAX_FILES", 0)
    with pytest.raises(HexlabError, match=r"net has more than 0 files"):
        play("net")
    assert len(play("net", ["net"]).games) == 2


BOOKISH = """
book = 0

class Bot:
    def __init__(self, folder):
        pass

    def choose(self, board, rng):
        return board.legal_moves[book]
"""


def test_a_file_counts_though_a_scripts_global_has_its_name(monkeypatch):
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    exec(BOOKISH, vars(script))
    player = {"_target_": script.Bot, "folder": "book"}
    Path("book").write_text("1")
    hexlab.match(player, **SMALL)
    Path("book").write_text("2")
    with pytest.raises(HexlabError, match="a's file book has changed"):
        hexlab.match(player, resume=True, **SMALL)


@pytest.mark.with_processes
def test_a_file_that_a_constructors_default_names_is_an_input():
    child = "class Child(Reader):\n    def __init__(self, **settings):\n        pass\n"
    Path("mine/reader.py").write_text(READER.replace("None", "'net/weights.txt'") + child)
    terms = SMALL | {"config_dir": "mine", "resume": True}
    hexlab.match("reader.Child", **terms)
    Path("net/weights.txt").write_text("2")
    with pytest.raises(HexlabError, match=r"a's file weights\.txt has changed"):
        hexlab.match("reader.Child", **terms)
