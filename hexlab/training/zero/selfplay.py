"""Games of `zero` or `rave` against itself, as examples to learn from. This runs on the workers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import isnan
from typing import NamedTuple, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hexlab.config.players import load_player
from hexlab.evaluation.network import IMPROPER_NUMBERS, load_network
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_index, cell_names
from hexlab.game.decision import Decision
from hexlab.kernels.planes import new_planes, seen_by
from hexlab.kernels.trees.gumbel import (
    DECIDED,
    OPENING_STONES,
    PLAYED_TO_THE_END,
    GumbelGames,
    Targets,
)
from hexlab.players.rave import Rave
from hexlab.support.files import LoadedFile
from hexlab.support.timing import Stopwatch

_RAVE_VARIED_MOVES = 10  # are drawn by their visits

Examples = NDArray[np.void]


@cache
def example_layout(size: int) -> np.dtype[np.void]:
    """All from the mover's side, as a network sees it."""
    board = size, size
    return np.dtype([("stones", np.int8, board), ("policy", np.float16, board), ("value", "f4")])


@dataclass(frozen=True)
class Task:
    """Without `weights`, `rave` plays."""

    weights: LoadedFile | None
    size: int
    games: int
    playouts: int
    lookahead: float
    seed: tuple[int, ...]


class PlayedGames(NamedTuple):
    examples: Examples
    cpu_seconds: float


def play_games(task: Task) -> PlayedGames:
    watch, rng = Stopwatch(), np.random.default_rng(task.seed)
    targets = _by_network(task, rng) if task.weights else _by_rave(task, rng)
    games = [examples_of(*each, task.lookahead) for each in targets]
    return PlayedGames(np.concatenate(games), watch.seconds)


def _by_network(task: Task, rng: Generator) -> Iterator[Targets]:
    network = load_network(task.weights)
    planes = new_planes(task.games, network.planes, task.size)
    logits = np.zeros((task.games, task.size**2), np.float32)
    values = np.zeros(task.games, np.float32)
    games = GumbelGames(planes, task.playouts)
    for game in range(task.games):
        games.start(game, rng)
    while games.advance(logits, values):
        waiting = ~games.is_over
        if not waiting.any():
            return map(games.targets, range(task.games))
        answers, values[waiting] = network(planes[waiting])
        logits[waiting] = answers.reshape(-1, task.size**2)
    raise network.fault(IMPROPER_NUMBERS)


def _by_rave(task: Task, rng: Generator) -> Iterator[Targets]:
    size, names = task.size, cell_names(task.size)
    for _ in range(task.games):
        rave = cast(Rave, load_player("rave", playouts=task.playouts))
        opening = rng.choice(names, rng.integers(min(OPENING_STONES + 1, size)), replace=False)
        board, may_stop = Board.from_moves(opening, size), rng.random() > PLAYED_TO_THE_END
        stones, policies, values = [], [], [0.5]
        while not board.winner:
            decision = rave.choose(board, rng)
            policy = _visit_shares(decision, size)
            stones.append(seen_by(STONE[board.to_move], board.cells))
            policies.append(policy if board.to_move == "black" else policy.T)
            values.append(np.nan if decision.value is None else decision.value)
            if may_stop and values[-1] > DECIDED and values[-2] < 1 - DECIDED:
                break
            is_varied = len(board.moves) < _RAVE_VARIED_MOVES
            board = board.play(rng.choice(names, p=policy.ravel()) if is_varied else decision.move)
        yield np.array(stones), np.array(policies), np.array(values[1:])


def _visit_shares(decision: Decision, size: int) -> NDArray[np.float64]:
    visits = np.zeros((size, size))
    for each in decision.candidates:
        visits.flat[cell_index(each.move, size)] = 1 if each.visits is None else each.visits
    return visits / float(visits.sum())


def examples_of(
    stones: NDArray[np.int8],
    policies: NDArray[np.float32],
    values: NDArray[np.float32],
    lookahead: float,
) -> Examples:
    examples = np.empty(len(stones), example_layout(stones.shape[1]))
    examples["stones"], examples["policy"], examples["value"] = stones, policies, values
    blend_with_later(examples["value"], lookahead)
    return examples


def blend_with_later(values: NDArray[np.float32], lookahead: float) -> None:
    """TD(lambda), in place: each value moves by `lookahead` towards the one after it.

    The last mover is the winner. A move that was not searched has NaN, and takes the later value.
    """
    later, blended = 1.0, []
    for value in reversed(values.tolist()):
        blended.append(later if isnan(value) else (1 - lookahead) * value + lookahead * later)
        later = 1 - blended[-1]
    values[:] = blended[::-1]
