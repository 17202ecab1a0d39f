"""How fast the kernels and their peers are on one position, in CPU time on one core."""

from functools import partial
from importlib.util import find_spec
from time import perf_counter
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from hexlab.bench import user_functions
from hexlab.bench.network import network_rates
from hexlab.bench.parts import parts_rates
from hexlab.bench.timing import calls_a_second
from hexlab.config.players import load_player
from hexlab.evaluation import reference
from hexlab.evaluation.resistance import evaluate_moves
from hexlab.game.board import Board
from hexlab.game.cells import STONE
from hexlab.game.decision import as_decision
from hexlab.kernels.circuit.candidates import Circuits
from hexlab.kernels.playouts.uniform import count_black_wins
from hexlab.players.base import BuiltinPlayer
from hexlab.players.protocol import Player
from hexlab.search.alphabeta_search import AlphaBetaSearch
from hexlab.search.limit import Limit

#: Each ratio, as (hexlab's rate, the peer's).
RATIOS = {
    "uct_10k / openspiel": ("uct_10k", "openspiel"),
    "uct_1m / openspiel": ("uct_1m", "openspiel"),
    "uct_jitted / openspiel": ("uct_jitted", "openspiel"),
    "uct_10k / amaf": ("uct_10k", "amaf"),
    "uct_10k / amaf_bridges": ("uct_10k", "amaf_bridges"),
    "amaf_bridges / openspiel": ("amaf_bridges", "openspiel"),
    "uct_10k / uct_own_rule": ("uct_10k", "uct_own_rule"),
    "uct_10k / uct_own_playout": ("uct_10k", "uct_own_playout"),
    "uct_10k / mcts": ("uct_10k", "mcts"),
    "uct_10k / last_good_reply": ("uct_10k", "last_good_reply"),
    "mcts / grave": ("mcts", "grave"),
    "mcts / mast": ("mcts", "mast"),
    "phased_uct / recipe_uct": ("phased_uct", "recipe_uct"),
    "phased_alphabeta / recipe_alphabeta": ("phased_alphabeta", "recipe_alphabeta"),
    "plain_zero / puct": ("plain_zero", "puct"),
    "reply_offsets / reply_neighbours": ("reply_offsets", "reply_neighbours"),
    "alphabeta_plain / alphabeta_resistances": ("alphabeta_plain", "alphabeta_resistances"),
    "alphabeta_plain / alphabeta_bridge": ("alphabeta_plain", "alphabeta_bridge"),
    "evaluate_moves / scipy": ("evaluate_moves", "scipy"),
}


def positions(size: int) -> dict[str, Board]:
    """The empty board, and a game of `uct` against itself when a sixth of the cells are taken."""
    board, player, rng = Board(size), load_player("uct"), np.random.default_rng(0)
    while len(board.moves) < size * size // 6:
        board = board.play(as_decision(player.choose(board, rng)).move)
    return {"opening": Board(size), "middle": board}


def measure_position(board: Board, effort: float, rng: np.random.Generator) -> dict[str, float]:
    """One sample of every rate, a second. An `effort` under 1 shrinks all budgets."""
    cells, mover = board.cells, STONE[board.to_move]
    short, long = round(10_000 * effort), round(1_000_000 * effort)

    def simulations(player: Player, count: int) -> float:
        return count * calls_a_second(partial(player.choose, board, rng), 0.2 * effort)

    playouts = partial(count_black_wins, cells, mover, 10 * short, rng)
    rates = {
        "playouts": 10 * short * calls_a_second(playouts, 0.1 * effort),
        "uct_1m": simulations(load_player("uct", playouts=long), long),
        "uct_10k": simulations(load_player("uct", playouts=short), short),
        "uct_jitted": simulations(
            load_player("uct", playouts=short, playout=user_functions.jitted_playout), short
        ),
    }
    rates["fixed_share"] = (
        100 * rates["uct_10k"] / short / simulations(load_player("uct", playouts=1), 1)
    )
    if find_spec("pyspiel"):
        from hexlab.bench.openspiel import OpenSpielMcts

        rates["openspiel"] = simulations(OpenSpielMcts(short, exploration=0.3), short)
    return rates | {
        **parts_rates(board, effort, rng),
        "rave": simulations(load_player("rave", playouts=short, keep_tree=False), short),
        "evaluate_moves": calls_a_second(partial(evaluate_moves, board), 0.1 * effort),
        "scipy": _scipy_rate(board, 0.1 * effort),
        **_alphabeta(board, seconds=effort),
        "jitted_call": user_functions.added_microseconds(board, 0.3 * effort, jitted=True),
        "python_call": user_functions.added_microseconds(board, 0.3 * effort, jitted=False),
        **network_rates(board, 0.5 * effort, rng),
        "rave_threads": _threads_gain("rave", board, 0.5 * effort, rng),
        "zero_threads": _threads_gain("zero", board, 0.5 * effort, rng),
    }


def _threads_gain(name: str, board: Board, seconds: float, rng: np.random.Generator) -> float:
    """Playouts in a second of wall time with two threads, over those with one."""
    rates = []
    for threads in 1, 2:
        player = load_player(name, time=seconds, threads=threads)
        cast(BuiltinPlayer, player).prepare_for(board.size)
        started = perf_counter()
        playouts = as_decision(player.choose(board, rng)).playouts or 1
        rates.append(playouts / (perf_counter() - started))
    return rates[1] / rates[0]


def _scipy_rate(board: Board, seconds: float) -> float:
    """Two dense Cholesky solves for each move. Building their matrices is not charged."""
    after = board.play(board.legal_moves[0])
    systems = [reference.equations(after, "black"), reference.equations(after, "white")]
    with threadpool_limits(1):
        rate = calls_a_second(lambda: [reference.solve(*system) for system in systems], seconds)
    return rate / len(board.legal_moves)


def _alphabeta(board: Board, seconds: float) -> dict[str, float]:
    search = AlphaBetaSearch(Circuits(), cutoff=0, width=15)
    limit = Limit(seconds=seconds)
    depth = search.search(board, limit, np.random.default_rng(0)).depth or 1
    return {"alphabeta_nodes": search.nodes / limit.watch.seconds, "alphabeta_depth": depth}
