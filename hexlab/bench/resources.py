"""Memory of a search, and games a minute by number of workers."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter

import numpy as np
import psutil

from hexlab.arena.runner import play_missing
from hexlab.arena.workers import local_pool
from hexlab.config.catalogue import compose_player
from hexlab.config.studies import plan_study
from hexlab.game.board import Board
from hexlab.game.cells import STONE
from hexlab.kernels.trees.ucb1_tree import UctTree
from hexlab.store.games import GameStore


def peak_megabytes(searches: list[tuple[Board, int]]) -> list[float]:
    """Resident memory at the end of each UCT search, when its tree is largest, in a new process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return list(process.map(_megabytes_with_tree, *zip(*searches, strict=True)))


def _megabytes_with_tree(board: Board, playouts: int) -> float:
    tree = UctTree(compose_player("uct")["exploration"])
    tree.start(board.cells, STONE[board.to_move], 0, np.zeros(board.size**2), 0.0, playouts)
    tree.run(playouts)
    return psutil.Process().memory_info().rss / 1e6


def games_a_minute(workers: int, size: int, games_each: int) -> float:
    """`phased` against `uct` by the wall clock, once the workers have started."""
    with local_pool(workers) as pool:
        for games in 4 * workers, games_each * workers:
            study = plan_study({"games": games, "size": size}).study
            start = perf_counter()
            play_missing(GameStore(study), pool)
        return games / (perf_counter() - start) * 60
