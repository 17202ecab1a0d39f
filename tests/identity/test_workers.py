"""A worker plays exactly the player that was fingerprinted."""

import functools
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.cli.main import main

SMALL = {"b": "random", "size": 3, "games": 2, "openings": "none"}
BOT = """
import threading
import numba
import params

SHIFT, LOCK = 0, None

@numba.njit("int64()", cache=True)
def helper():
    return params.FROZEN

@numba.njit
def centre(cells, mover):
    return params.SIGN * 1.0 * (cells[1, 1] == 1)

def more():
    return 0

class Base:
    def choose(self, board, rng):
        from late import LATE
        index = SHIFT + self.step + helper() + more() + LATE + 0 * id(LOCK)
        return board.legal_moves[index % len(board.legal_moves)]

class Bot(Base):
    step = 0

    def choose(self, board, rng):
        return super().choose(board, rng)
"""


@pytest.fixture
def bot():
    Path("mine/bot.py").write_text(BOT)
    Path("mine/params.py").write_text("FROZEN = 0\nSIGN = 1\n")
    Path("mine/late.py").write_text("LATE = 0\n")
    sys.path.insert(0, str(Path("mine").absolute()))
    return import_module("bot")


def first_move(player, **more):
    return hexlab.match(player, **SMALL | more).games.moves[0][0]


@pytest.mark.parametrize("where", [{"jobs": 1}, {"jobs": 2, "clock": 60}])
def test_what_a_script_has_set_is_played(bot, where):
    bot.SHIFT = bot.Bot.step = bot.params.FROZEN = import_module("late").LATE = 1
    bot.more = lambda: 1
    assert first_move(bot.Bot, **where) == "c2"


@pytest.mark.slow
def test_what_a_script_has_set_is_played_on_a_cluster(bot):
    bot.SHIFT = bot.Bot.step = bot.params.FROZEN = import_module("late").LATE = 1
    assert first_move(bot.Bot, jobs=1, backend="dask") == "b2"


def test_a_jitted_part_gets_the_value_that_a_script_has_set(bot):
    player, moves = {"player": "greedy", "evaluation": bot.centre}, set()
    for bot.params.SIGN in 1, -1:
        moves.add(first_move(player, jobs=1) == "b2")
    assert moves == {True, False}


def test_a_file_that_was_edited_after_its_import_is_played_as_it_was_imported(bot):
    Path("mine/bot.py").write_text(
        BOT.replace("return 0", "return 1").replace("(board, rng)", "()")
    )
    assert first_move(bot.Bot, jobs=2) == "a1"


def test_an_object_with_two_names_stays_one_object(bot):
    Path("mine/shared.py").write_text("OPTIONS = {}\ndef update():\n    OPTIONS['index'] = 2")
    Path("mine/aliased.py").write_text(
        "from shared import OPTIONS, update\nNEAR, FAR = object(), object()\nMODE = NEAR\n"
        "class Bot:\n    def choose(self, board, rng):\n        update()\n"
        "        index = OPTIONS['index'] + (MODE is FAR) + (MODE is NEAR) * 2\n"
        "        return board.legal_moves[index % len(board.legal_moves)]"
    )
    aliased = import_module("aliased")
    aliased.OPTIONS["index"], aliased.MODE = 0, aliased.FAR
    assert first_move(aliased.Bot, jobs=2) == "a2"


def test_a_cached_function_forgets_what_it_computed_from_other_values(bot):
    bot.more = functools.cache(eval("lambda: SHIFT", vars(bot)))
    assert first_move(bot.Bot, jobs=1) == "a1"
    bot.SHIFT = 1
    assert first_move(bot.Bot, jobs=1) == "c1"


def test_a_class_that_a_worker_cannot_get_is_named(bot):
    Path("mine/bot.py").write_text(BOT + "    added = 1\n")
    with pytest.raises(HexlabError, match=r"bot\.Bot cannot be sent to a worker"):
        first_move(bot.Bot, jobs=2)


def test_a_value_that_cannot_be_sent_is_named_before_any_game(bot):
    bot.LOCK = threading.Lock()
    with pytest.raises(HexlabError, match=r"bot\.LOCK cannot be sent to a worker"):
        first_move(bot.Bot, jobs=2, out="run")
    assert not Path("run").exists() and first_move(bot.Bot, jobs=1) == "a1"


def test_a_command_gets_no_stale_code_from_numbas_cache_and_imports_what_it_cannot_send(bot):
    assert bot.helper() == 0 and list(Path(bot.helper.stats.cache_path).glob("*.nbi"))
    Path("mine/params.py").write_text("FROZEN = 2\nSIGN = 1\nimport threading\n")
    Path("mine/player/bot.yaml").write_text("_target_: locked.Locked")
    Path("mine/locked.py").write_text(
        "import threading, bot\nLOCK = threading.Lock()\nclass Locked(bot.Bot):\n"
        "    def prepare(self):\n        assert not LOCK.locked()\n"
    )
    del sys.modules["bot"], sys.modules["params"]
    words = (f"{key}={value}" for key, value in SMALL.items())
    assert main(["match", "a=bot", *words, "jobs=1", "out=run", "--config-dir", "mine"]) == 0
    assert hexlab.load_run("run").games.moves[0][0] == "c1"


def test_playing_does_not_cut_a_scripts_class_off_from_its_globals():
    script = f"""
import hexlab
INDEX = 0
class Mine:
    def choose(self, board, rng):
        return board.legal_moves[INDEX]
for INDEX, player in (0, Mine), (1, Mine()), (2, Mine), (0, Mine()):
    print(hexlab.match(player, jobs=1, **{SMALL | {"size": 5, "b": "greedy"}}).games.moves[0][0])
"""
    moves = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert moves.split() == ["a1", "b1", "c1", "a1"]


ANNOTATED = """
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hexlab import Board

class Base(ABC):
    @abstractmethod
    def choose(self, board, rng): ...

class Nth(Base):
    index: int = 1

    def __init__(self, start: Board | None = None):
        pass

    def choose(self, board: Board, rng) -> str:
        return board.legal_moves[self.index % len(board.legal_moves)]
"""


def test_annotations_are_not_evaluated_or_sent(bot):
    postponed = "from __future__ import annotations" if sys.version_info < (3, 14) else ""
    Path("mine/annotated.py").write_text(postponed + ANNOTATED)
    assert first_move("annotated.Nth", jobs=1) == "b1"
    assert first_move(import_module("annotated").Nth(), jobs=2) == "b1"
