"""The fingerprint has all that a player refers to in memory, and nothing else."""

import subprocess
import sys
from importlib import import_module, invalidate_caches
from pathlib import Path

import pytest

from hexlab.identity.fingerprint import fingerprint

BOT = """
import dataclasses, enum, functools, random, re, threading
from pathlib import Path
from random import choice
import numba, numpy as np
import held, params

HERE, LOCK, RNG = Path(__file__).parent, threading.Lock(), np.random.default_rng()
NAMES, PATTERN, TABLE = {"a", "b", "c"}, re.compile("a1"), np.array([1, 2])
UNUSED = 1

class Side(enum.Enum):
    NEAR = 10

@dataclasses.dataclass
class Node:
    visits: int = 11

@functools.cache
def cached():
    return 12

@numba.njit
def jitted():
    return params.FROZEN

__HIDDEN = 19

def hidden():
    return __HIDDEN

class Options(dict):
    __getattr__ = dict.__getitem__

OPTIONS = Options(width=21)

@numba.experimental.jitclass([("count", numba.int64)])
class Counter:
    def __init__(self):
        self.count = 22

class Base:
    depth, held = 13, held

    def train(self):
        import trainer

class Bot(Base):
    @property
    def width(self):
        return 14

    @staticmethod
    def static(bonus=15):
        return [each + 16 for each in range(bonus)]

    def choose(self, board, rng):
        used = HERE, LOCK, RNG, NAMES, PATTERN, TABLE, Side, Node, choice, random.random()
        used = board.play, "x" in {"x", "y"}
        used = hidden(), self.held.HELD, OPTIONS.width, Counter()
        used = board if rng and used else rng
        used = max(board, rng)
        return cached() + jitted() + params.SIGN
"""
FILES = {
    "bot": BOT,
    "params": "SIGN = 17\nFROZEN = 18\nOTHER = 2\n",
    "held": "HELD = 20\n",
    "trainer": "raise SystemExit('this must not run')",
}


def parts_after(old="", new="", folder="mine"):
    Path(folder).mkdir(exist_ok=True)
    sys.path.insert(0, str(Path(folder).absolute()))
    for name, text in FILES.items():
        Path(folder, f"{name}.py").write_bytes(text.replace(old, new).encode())
        sys.modules.pop(name, None)
    invalidate_caches()
    return fingerprint(import_module("bot").Bot).parts


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ('"c"', '"d"', "bot.NAMES"),
        ('"a1"', '"a2"', "bot.PATTERN"),
        ("[1, 2]", "[1, 3]", "bot.TABLE"),
        ("= 10", "= 0", "bot.Side.NEAR"),
        ("= 11", "= 0", "bot.Node.visits"),
        (" 12", " 0", "bot.cached"),
        ("= 13", "= 0", "bot.Base.depth"),
        (" 14", " 0", "bot.Bot.width"),
        ("=15", "=0", "bot.Bot.static"),
        (" 16", " 0", "bot.Bot.static"),
        ("= 17", "= 0", "params.SIGN"),
        ("= 18", "= 0", "params.FROZEN"),
        ("= 19", "= 0", "bot.__HIDDEN"),
        ("= 20", "= 0", "held.HELD"),
        ("=21", "=0", "bot.OPTIONS"),
        ("= 22", "= 0", "bot.Counter"),
        ("@numba.njit", "@numba.njit(fastmath=True)", "bot.jitted"),
        ("cached() +", "cached() -", "bot.Bot.choose"),
    ],
)
def test_a_change_shows_under_its_name(old, new, name):
    assert parts_after()[name] != parts_after(old, new)[name]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("class Base", "# a comment\n\n\nclass Base"),
        ("rng):\n", 'rng):\n        """A docstring."""\n'),
        ("UNUSED = 1", "def play():\n    pass"),
        ("OTHER = 2", "def play():\n    pass"),
    ],
)
def test_what_the_player_does_not_use_does_not_count(old, new):
    assert parts_after() == parts_after(old, new)


def test_it_is_the_same_in_another_folder_and_another_process():
    script = (
        "import bot; from hexlab.identity.fingerprint import *; print(fingerprint(bot.Bot).parts)"
    )
    here = parts_after()
    assert parts_after(folder="moved") == here
    there = subprocess.check_output([sys.executable, "-c", script], cwd="moved", text=True)
    assert there.strip() == str(here)


@pytest.mark.parametrize("use", ["getattr(params, 'OTHER')", "vars(params)", "globals()"])
def test_a_module_that_is_used_as_a_whole_counts_as_a_whole(use):
    assert "params.OTHER" in parts_after("params.SIGN", use)


@pytest.mark.parametrize(
    ("body", "is_all_jitted"),
    [
        ("return np.sqrt(TABLE[0]) + math.pi + helper() + jit.winner(cells)", True),
        ("return plain()", False),
        ("with numba.objmode(x='f8'):\n        x = math.pi\n    return x", False),
    ],
)
def test_a_jitted_function_is_known_unless_it_leaves_for_python(body, is_all_jitted):
    head = "import math, numba, numpy as np\nfrom hexlab import jit\nTABLE = np.ones(2)\n"
    helpers = "helper = numba.njit(lambda: 1)\nplain = lambda: 1\n"
    scope = {"__name__": "ideas"}
    exec(f"{head}{helpers}@numba.njit\ndef part(cells):\n    {body}", scope)
    assert fingerprint(scope["part"]).is_all_jitted == is_all_jitted


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@dataclasses.dataclass", "# a comment\n@dataclasses.dataclass"),
        ("each + 16 for each in", "each\n + 16 for each\n in"),
        ("cached() + jitted() + params.SIGN", "(cached() +\n jitted()\n + params.SIGN)"),
        ("board if rng and used else rng", "(board if rng\n and used\n else rng)"),
        ("max(board, rng)", "max(board,\n rng)"),
    ],
)
def test_comments_and_line_breaks_do_not_count(old, new):
    assert old in BOT and parts_after() == parts_after(old, new)
