"""What a search that is built from parts costs, beside the built-in one."""

import math
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
import numpy as np
from numpy.typing import NDArray

from hexlab.bench.timing import calls_a_second
from hexlab.config.players import load_player
from hexlab.game.board import Board
from hexlab.kernels.layout import Stones


@numba.njit
def _ucb(mean: float, visits: float, parent_visits: float, c: float = 0.35) -> float:
    if visits == 0:
        return math.inf
    return mean + c * math.sqrt(math.log(parent_visits) / visits)


@numba.njit
def _ones(cells: Stones, colour: int) -> NDArray[np.float64]:
    """The plain circuit again, so that both search the same tree."""
    return np.ones(cells.shape)


def parts_rates(board: Board, effort: float, rng: np.random.Generator) -> dict[str, float]:
    """Simulations a second for the trees, and moves a second for alpha-beta."""

    def moves(name: str, **settings: Any) -> float:
        player = load_player(name, **settings)
        return calls_a_second(partial(player.choose, board, rng), 0.2 * effort)

    short, textbook = round(10_000 * effort), round(16_000 * effort)
    amaf = {"selection": "amaf", "reply": "bridges", "exploration": 0}
    search = partial(moves, "alphabeta", transpositions=False)  # or each move would be known
    return {
        "uct_own_rule": short * moves("uct", playouts=short, selection=_ucb),
        "amaf_bridges": textbook * moves("uct", playouts=textbook, **amaf),
        "alphabeta_plain": search(),
        "alphabeta_resistances": search(evaluation={"cell_resistance": _ones}),
        "alphabeta_bridge": search(evaluation={"bridge": 2.0}),
    }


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


def seconds_to_compile() -> float:
    """For a selection rule that has never been compiled, in a new process."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "new_part.py"
        script.write_text(_NEW_PART.format(unique=10**12 + uuid4().int % 10**12), encoding="utf-8")
        return float(subprocess.check_output([sys.executable, script]))
