"""What a search that is built from parts costs, beside the built-in one."""

import math
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, cast
from uuid import uuid4

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab import jit
from hexlab.bench.timing import calls_a_second
from hexlab.config.catalogue import recipe_files
from hexlab.config.players import load_player
from hexlab.game.board import Board
from hexlab.kernels.layout import RING, Stones
from hexlab.players.base import BuiltinPlayer
from hexlab.support.timing import Stopwatch

DOWN, RIGHT = tuple(step[0] for step in RING), tuple(step[1] for step in RING)


@numba.njit
def _ucb(mean: float, visits: float, parent_visits: float, c: float = 0.35) -> float:
    if visits == 0:
        return math.inf
    return mean + c * math.sqrt(math.log(parent_visits) / visits)


@numba.njit
def _ones(cells: Stones, colour: int) -> NDArray[np.float64]:
    """The plain circuit again, so that both search the same tree."""
    return np.ones(cells.shape)


@numba.njit
def _same_playout(cells: Stones, mover: int, seed: int) -> int:
    return int(jit.random_playout(cells, mover, seed))


@numba.njit
def _crowded(cells: Stones, mover: int, row: int, column: int, seed: int) -> int:
    """A pattern: an empty neighbour of the last move that touches three own stones."""
    for near_row, near_column in jit.neighbours(cells, row, column):
        if cells[near_row, near_column] == 0:
            own = 0
            for far in jit.neighbours(cells, near_row, near_column):
                own += cells[far] == mover
            if own >= 3:
                return near_row * len(cells) + near_column
    return -1


@numba.njit
def _crowded_by_offsets(cells: Stones, mover: int, row: int, column: int, seed: int) -> int:
    size = len(cells)
    for side in range(6):
        near_row, near_column = row + DOWN[side], column + RIGHT[side]
        if 0 <= near_row < size and 0 <= near_column < size and cells[near_row, near_column] == 0:
            own = 0
            for other in range(6):
                far_row, far_column = near_row + DOWN[other], near_column + RIGHT[other]
                if 0 <= far_row < size and 0 <= far_column < size:
                    own += cells[far_row, far_column] == mover
            if own >= 3:
                return near_row * size + near_column
    return -1


def parts_rates(board: Board, effort: float, rng: np.random.Generator) -> dict[str, float]:
    """Simulations a second for the trees, and moves a second for alpha-beta."""

    def moves(name: str, **settings: Any) -> float:
        player = load_player(name, **settings)
        return calls_a_second(partial(player.choose, board, rng), 0.2 * effort)

    short = round(10_000 * effort)
    amaf = {"selection": "amaf", "exploration": 0}
    search = partial(moves, "alphabeta", transpositions=False)  # or each move would be known
    return {
        **_recipe_rates(board, effort, rng),
        "uct_own_rule": short * moves("uct", playouts=short, selection=_ucb),
        "uct_own_playout": short * moves("uct", playouts=short, playout=_same_playout),
        "reply_neighbours": short * moves("uct", playouts=short, reply=_crowded),
        "reply_offsets": short * moves("uct", playouts=short, reply=_crowded_by_offsets),
        "amaf": short * moves("uct", playouts=short, **amaf),
        "amaf_bridges": short * moves("uct", playouts=short, reply="bridges", **amaf),
        "alphabeta_plain": search(),
        "alphabeta_resistances": search(evaluation={"cell_resistance": _ones}),
        "alphabeta_bridge": search(evaluation={"bridge": 2.0}),
    }


def _recipe_rates(board: Board, effort: float, rng: np.random.Generator) -> dict[str, float]:
    """Measure playouts per second, and for the two phased players moves per second."""

    def moves(name: str, **settings: Any) -> float:
        player = load_player(name, **settings)
        player.choose(board, rng)  # its first move loads kernels and touches fresh memory
        return calls_a_second(partial(player.choose, board, rng), 0.2 * effort)

    def evaluations(name: str, **settings: Any) -> float:
        """Each move has a new player, or `zero` would find all positions in its tree."""
        count, seconds = 0, 0.0
        for _ in range(math.ceil(10 * effort)):
            player = cast(BuiltinPlayer, load_player(name, **settings))
            player.prepare_for(board.size)
            player.try_out(board.size)
            watch = Stopwatch()
            count += player.choose(board, rng).playouts or 1
            seconds += watch.seconds
        return count / seconds

    short = round(10_000 * effort)
    trees = "mcts", "last_good_reply", "grave", "mast"
    rates = {name: short * moves(f"recipes.{name}", playouts=short) for name in trees}
    for phase, threshold in ("uct", 0), ("alphabeta", board.size**2 + 1):
        terms = {"playouts": short, "threshold": threshold}
        rates[f"phased_{phase}"] = moves("phased", transpositions=False, **terms)
        rates[f"recipe_{phase}"] = moves("recipes.phased", **terms)
    rates["puct"] = evaluations("recipes.puct")
    return rates | {"plain_zero": evaluations("zero", must_play=False)}


_NEW_PART = """
import math, time, numba, hexlab
hexlab.load_player("uct", selection="puct").prepare()

@numba.njit
def rule(mean, visits, parent_visits):
    if visits == 0:
        return {unique}.0
    return mean + 0.35 * math.sqrt(math.log(parent_visits) / visits)

start = time.process_time()
hexlab.load_player("uct", selection=rule).prepare()
print(time.process_time() - start)
"""


_EDITED_RECIPE = """
import time, hexlab
hexlab.load_player("recipes.mcts").prepare()
start = time.process_time()
hexlab.load_player(mcts).prepare()
print(time.process_time() - start)
"""


def seconds_to_compile() -> dict[str, float]:
    """For a selection rule and a copy of a recipe that have never been compiled."""
    unique = 10**12 + uuid4().int % 10**12
    recipe = recipe_files()["mcts"].read_text(encoding="utf-8").replace("math.inf", f"{unique}.0")
    scripts = {"part": _NEW_PART.format(unique=unique), "recipe": recipe + _EDITED_RECIPE}
    return {name: _printed_by(script) for name, script in scripts.items()}


def _printed_by(source: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "new_code.py"
        script.write_text(source, encoding="utf-8")
        return float(subprocess.check_output([sys.executable, script]))
