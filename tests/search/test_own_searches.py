"""A jitted function as a whole player, and tables."""

import os
import re
import shutil
import signal
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import hexlab
from hexlab import Board, Clock, HexlabError, load_player
from hexlab.cli.main import main
from hexlab.compiler.search import entry
from hexlab.kernels.custom_search import nodes
from hexlab.parts.part import read_part
from hexlab.search.limit import Limit
from hexlab.web.roster import Roster
from tests.search import own_searches as own

pytestmark = pytest.mark.usefixtures("without_processes")
SMALL = {"size": 5, "games": 4, "openings": "random"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, no_report):
    monkeypatch.chdir(tmp_path)
    Path("mine/player").mkdir(parents=True)
    shutil.copy(own.__file__, "mine/searches.py")


def choose(player, board, seed=0, **more):
    return player.choose(board, np.random.default_rng(seed), **more)


def line_of(text):
    lines = Path(own.__file__).read_text(encoding="utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_it_gets_its_budget_and_its_settings_and_reports():
    decision = choose(load_player(own.flat, playouts=25_001), Board(3))
    assert (decision.move, decision.playouts, decision.depth) == ("b2", 25_001, 1)
    assert sum(each.visits for each in decision.candidates) == 25_001
    assert decision.value == max(each.value for each in decision.candidates) > 0.7
    assert choose(load_player(own.flat, bonus=9), Board(3)).move == "a1"


def test_a_default_may_be_a_number_of_numpys():
    assert choose(load_player(own.textbook), Board(3)).depth == 1414
    assert choose(load_player(own.textbook, c=np.float64(0.5)), Board(3)).depth == 500


def test_time_and_a_clock_replace_the_playouts():
    assert choose(load_player(own.flat, playouts=1, time=0.01), Board(5)).playouts > 1
    assert choose(load_player(own.flat, playouts=1), Board(5), clock=Clock(1, 1, 0)).playouts > 1


def test_hexlab_decides_on_the_swap():
    assert choose(load_player(own.flat), Board(5, swap=True).play("c3")).move == "swap-pieces"


def test_it_is_compiled_once_and_a_number_needs_no_compiling(monkeypatch):
    load_player(own.flat).prepare()
    monkeypatch.setattr(entry, "_compiled", {})
    for bonus in 0.0, 0.5:
        load_player(own.flat, bonus=bonus).prepare()
    (compiled,) = entry._compiled.values()
    assert compiled.run.stats.cache_hits


def test_a_tree_stops_growing_at_its_limit():
    decision = choose(load_player(own.unruly, act=11), Board(19))
    assert nodes.MAX_NODES - 2 * 384 < decision.depth * 361 <= nodes.MAX_NODES
    assert decision.stats == {"tree_full": 1}


@pytest.mark.parametrize(
    ("act", "message", "line"),
    [
        (1, "returned 4, which is b2 and is taken", None),
        (2, "used an index past the end", "return cells[row + 1, 0]"),
        (3, "rule of best_child returned NaN", "tree.best_child(0, ratio"),
        (4, "no children yet", "tree.best_child(1, ratio"),
        (5, "reported the value 1.5", None),
        (6, "ZeroDivisionError", "first // (act - 6)"),
        (7, "over 8 trees", None),
        (8, "at most 16 statistics", "tree.statistic()"),
        (9, "needs an n from 1", "search.random(0)"),
        (10, "returned 9, which is not a cell", None),
        (13, "plays a cell twice", None),
        (15, "only the tree's arrays", "drawn, np.zeros"),
        (16, "The root, node 0, has no move", "cells.flat[tree.move[0]]"),
        (0.5, "needs a whole number for act", None),
    ],
)
def test_a_mistake_is_named_with_the_function_and_the_line(act, message, line):
    with pytest.raises(HexlabError, match=f"own_searches.unruly .*{message}") as caught:
        choose(load_player(own.unruly, act=act), Board(3).play("b2"))
    places = re.findall(r"own_searches.py, line (\d+)", str(caught.value))
    assert places == ([str(line_of(line))] if line else [])


@pytest.mark.parametrize(
    ("name", "message", "line"),
    [
        ("ignores_the_budget", r"never calls search.goes_on\(\)", None),
        ("misspelt", "does not compile: Unknown attribute 'randomly'", "search.randomly"),
        ("with_a_faulty_rule", "does not compile: .*'exploration'", "wins + exploration"),
        ("gives_a_pair", "must return the whole number", None),
        (
            "writes_in_a_helpers_default",
            "does not compile: .*the default value of a parameter",
            "seen[move] += 1",
        ),
        ("calls_plain_python", "does not compile: not_jitted needs the dec", "return not_jitted"),
        ("forgets_the_seed", "does not compile: missing a required argument", "cells, search.goes"),
        ("has_time", "cannot have a parameter time", None),
        ("loses_the_prior", "does not compile: .*constant above 1e12", "tree.best_child(0, huge"),
    ],
)
def test_a_search_that_cannot_play_is_refused(name, message, line):
    with pytest.raises(HexlabError, match=f"own_searches.{name} {message}") as caught:
        load_player(getattr(own, name)).prepare()
    assert len(str(caught.value).splitlines()) <= 2
    assert not line or f"line {line_of(line)}:" in str(caught.value)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a=searches.flap", "did you mean 'flat'"),
        ("a=recipes.gravy", "did you mean 'grave'"),
        ("a=grave", "did you mean 'recipes.grave'"),
        ("a=searches.flat a.bonos=1", "did you mean 'bonus'"),
        ("a=searches.flat a.bonus=much", "finite number for bonus"),
        ("a=searches.flat a.playouts=0", "a.playouts"),
        ("a=searches.flat a.time=0.1 a.playouts=10,20 -m", "time is set"),
    ],
)
def test_a_wrong_setting_is_named(words, message, capsys):
    assert main(["match", *words.split(), "--config-dir", "mine"]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.with_processes
def test_a_fault_in_a_later_game_keeps_the_finished_ones(capsys):
    words = "a=searches.unruly a.act=1 a.stones=12 size=3,7 b=random games=2 jobs=1 out=run"
    assert main(["sweep", *words.split(), "--config-dir", "mine"]) == 2
    error = capsys.readouterr().err
    assert "searches.unruly returned" in error and "Traceback" not in error
    assert len(hexlab.load_run("run").games) >= 1


def test_ctrl_c_at_a_look_at_the_clock_ends_the_search(monkeypatch):
    def interrupted(*_, **__):
        yield 5
        raise KeyboardInterrupt

    monkeypatch.setattr(Limit, "slices", interrupted)
    with pytest.raises(KeyboardInterrupt):
        choose(load_player(own.flat), Board(3))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
def test_ctrl_c_ends_a_loop_that_never_returns_in_this_process():
    player = load_player(own.unruly, act=12)
    player.prepare()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            choose(player, Board(3))
    finally:
        signal.signal(signal.SIGINT, before)


def test_it_knows_the_last_move_and_numpys_random_numbers_repeat():
    player, board = load_player(own.unruly, act=14), Board(9, swap=True).play("b1")
    assert (choose(player, board).depth, choose(player, board.play("swap-pieces")).depth) == (1, 9)
    moves = [[choose(player, board, seed).move for seed in range(5)] for _ in range(2)]
    assert moves[0] == moves[1] and len(set(moves[0])) > 2


@pytest.mark.slow
@pytest.mark.with_processes
def test_each_game_has_fresh_tables_with_any_workers_and_after_a_stop(capsys):
    Path("mine/player/mine.yaml").write_text("_target_: searches.counting\nplayouts: 30")
    b = {"player": "uct", "playouts": 30, "playout": "searches.counting_playout"}
    settings = SMALL | {"config_dir": "mine"}
    whole = hexlab.match("mine", b, jobs=1, **settings)
    hexlab.match("mine", b, jobs=2, out="run", **settings | {"games": 2})
    resumed = hexlab.match("mine", b, jobs=2, out="run", **settings)
    assert list(resumed.games.moves) == list(whole.games.moves)
    depths = whole.moves.dropna(subset="depth").groupby("id").depth
    assert len(depths) == 4
    assert all(each.tolist() == list(range(1, len(each) + 1)) for _, each in depths)


@pytest.mark.parametrize("playout", [own.counting_playout, own.counting_playout.py_func])
def test_a_part_writes_in_its_own_copy_of_a_table(playout):
    player = load_player("uct", playouts=40, playout=playout)
    choose(player, Board(5))
    (table,) = player.searches.tree._hooks["playout"].part.tables.values()
    assert table.tolist() == [40] and own.ONE_NUMBER.tolist() == [0]


def test_a_short_table_is_shown_with_the_values_that_were_given():
    def search(cells, mover, search, weights=np.zeros(2, np.float32)):  # noqa: B008
        return 0

    part = read_part("search", {"_target_": search, "weights": [0.1, 0.2]})
    assert part.settings == {"weights": [0.1, 0.2]}


def test_a_table_starts_from_a_file_or_an_array():
    weights = np.zeros(4096, np.float32)
    weights[7] = 1000
    np.save("w.npy", weights)
    for given in "w.npy", Path("w.npy"), weights:
        assert choose(load_player(own.counting, playouts=5, weights=given), Board(3)).move == "b3"


@pytest.mark.slow
def test_a_long_table_is_stored_once_and_belongs_to_the_player():
    def sweep(weights):
        player = {"_target_": "searches.counting", "weights": weights}
        options = {"b": "random", "out": "run", "jobs": 1, "config_dir": "mine"}
        return hexlab.sweep({"a.playouts": [1, 2, 3]}, a=player, **SMALL | options)

    sweep(np.arange(4096) / 7)
    assert Path("run/run.json").stat().st_size < 20_000
    assert main(["run", "run/config.yaml", "out=run"]) == 0
    with pytest.raises(HexlabError, match="holds another run"):
        sweep(np.arange(4096) / 8)


def test_settings_that_could_not_be_read_again_are_refused_before_a_game(monkeypatch):
    monkeypatch.setattr("hexlab.store.folder.MAX_MANIFEST_BYTES", 500)
    with pytest.raises(HexlabError, match="take more than 500 bytes"):
        hexlab.match("random", "random", out="run", jobs=1, **SMALL)
    assert not Path("run/games.jsonl").exists()


@pytest.mark.slow
def test_a_tables_file_is_found_beside_the_study_and_belongs_to_the_player(monkeypatch, capsys):
    np.save("mine/w.npy", np.ones(4096))
    study = "{config_dir: ., a: searches.counting, a.weights: w.npy, b: random, size: 3, games: 2}"
    Path("mine/study.yaml").write_text(study)
    assert main(["run", "mine/study.yaml", "out=mine/run"]) == 0
    monkeypatch.chdir("mine")
    assert main(["run", "study.yaml", "out=run", "games=4"]) == 0
    assert len(hexlab.load_run("run").games) == 4
    np.save("w.npy", np.zeros(4096))
    assert main(["run", "study.yaml", "out=run", "games=4"]) == 2
    assert "other weights" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"weights": [1, 2]}, r"shape \(4096,\), not \(2,\)"),
        ({"weights": "missing.npy"}, "missing.npy"),
        ({"weights": "mine/searches.py"}, "numpy.save"),
        ({"weights": "objects.npy"}, "numpy.save"),
        ({"turns": [0.5]}, "holds int64"),
    ],
)
def test_values_that_do_not_fit_a_table_are_refused(setting, message):
    np.save("objects.npy", np.array([{}] * 4096))
    with pytest.raises(HexlabError, match=message):
        load_player(own.counting, **setting)


def test_a_users_module_of_the_name_recipes_comes_first():
    shutil.copy(own.__file__, "mine/recipes.py")
    assert choose(load_player("recipes.flat", config_dir="mine"), Board(3)).move == "b2"


def test_new_copies_a_recipe_and_overwrites_nothing(capsys):
    assert main(["new", "my idea", "--from", "solver"]) == 0
    assert 'hexlab run "my idea/study.yaml"' in capsys.readouterr().out
    recipe = Path(hexlab.__file__).with_name("recipes") / "solver.py"
    assert Path("my idea/idea.py").read_bytes() == recipe.read_bytes()
    assert "idea" in Roster(Path("my idea").absolute())._specs
    assert main(["new", "my idea"]) == 2 and main(["new", "other", "--from", "solve"]) == 2
    error = capsys.readouterr().err
    assert "exists already" in error and "did you mean 'solver'" in error
    assert Path("my idea/idea.py").read_bytes() == recipe.read_bytes()


INSTALLED = """
import numba

@numba.njit
def best(cells, mover, search, at):
    return search.evaluate_moves(cells, mover).argmax() + cells.flat[at]

@numba.njit
def search(cells, mover, search, at: int = 0):
    return best(cells, mover, search, at) if search.goes_on() else 0
"""


def test_the_helpers_of_an_installed_search_are_treated_like_any_others(monkeypatch):
    Path("site-packages/installed-1.dist-info").mkdir(parents=True)
    Path("site-packages/installed-1.dist-info/RECORD").write_text("installed.py,,")
    Path("site-packages/installed.py").write_text(INSTALLED)
    monkeypatch.syspath_prepend(Path("site-packages").absolute())
    assert choose(load_player("installed.search"), Board(3)).move in ("c1", "a3")
    with pytest.raises(HexlabError, match=r"installed\.search used an index past the end"):
        choose(load_player("installed.search", at=500), Board(3))
