"""Games of `zero` or `rave` against itself, as examples to learn from. This runs on the workers."""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hexlab.config.players import load_player
from hexlab.evaluation.network import load_network
from hexlab.files import LoadedFile
from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_index, cell_names
from hexlab.kernels.planes import seen_by
from hexlab.players.rave import Rave
from hexlab.search.gumbel import Lesson, gumbel_search
from hexlab.search.puct import PuctSearch
from hexlab.timing import Stopwatch

_DECIDED = 0.97  # most games stop once both sides give the same player this chance
_PLAYED_TO_THE_END = 0.15  # the share of games that go on, and so teach how to finish
_OPENINGS_DRAWN = 4  # of which the network takes the most even
_RAVE_VARIED_MOVES = 10  # are drawn by their visits

Examples = NDArray[np.void]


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


class Played(NamedTuple):
    examples: Examples
    cpu_seconds: float


def play_games(task: Task) -> Played:
    watch, rng = Stopwatch(), np.random.default_rng(task.seed)
    games = [_play(task, rng) for _ in range(task.games)]
    return Played(np.concatenate(games), watch.seconds)


class _NetworkTeacher:
    def __init__(self, task: Task) -> None:
        network = load_network(task.weights)
        self._search = PuctSearch(network, exploration=0.8, caution=0.15, sharpness=1.0)
        self._playouts = task.playouts

    def opening(self, size: int, rng: Generator) -> Board:
        def lead(board: Board) -> float:
            return abs(float(self._search.tree_at(board, rng).root["mean"]) - 0.5)

        drawn = rng.integers(1, _OPENINGS_DRAWN + 1)  # a few uneven ones are needed too
        return min((_random_opening(size, rng) for _ in range(drawn)), key=lead)

    def lesson(self, board: Board, rng: Generator) -> Lesson:
        return gumbel_search(self._search, board, self._playouts, rng)


class _RaveTeacher:
    def __init__(self, task: Task) -> None:
        self._rave = cast(Rave, load_player("rave", playouts=task.playouts))

    def opening(self, size: int, rng: Generator) -> Board:
        return _random_opening(size, rng)

    def lesson(self, board: Board, rng: Generator) -> Lesson:
        decision = self._rave.choose(board, rng)
        cells = np.array([cell_index(each.move, board.size) for each in decision.candidates])
        visits = np.array(
            [1 if each.visits is None else each.visits for each in decision.candidates]
        )
        policy, cell = visits / visits.sum(), cell_index(decision.move, board.size)
        if len(board.moves) < _RAVE_VARIED_MOVES:
            cell = rng.choice(cells, p=policy)
        return Lesson(cell, cells, policy, np.nan if decision.value is None else decision.value)


def _random_opening(size: int, rng: Generator) -> Board:
    """Up to four stones, which are too few to end the game."""
    stones = rng.integers(min(5, size))
    return Board.from_moves(rng.choice(cell_names(size), stones, replace=False), size)


def _play(task: Task, rng: Generator) -> Examples:
    teacher = (_NetworkTeacher if task.weights else _RaveTeacher)(task)
    board, may_stop = teacher.opening(task.size, rng), rng.random() > _PLAYED_TO_THE_END
    rows: list[Any] = []
    last_value = 0.5
    while not board.winner:
        lesson, policy = teacher.lesson(board, rng), np.zeros((task.size, task.size))
        policy.flat[lesson.cells] = lesson.policy
        stones = seen_by(STONE[board.to_move], board.cells)
        rows.append((stones, policy if board.to_move == "black" else policy.T, lesson.value))
        if may_stop and lesson.value > _DECIDED and last_value < 1 - _DECIDED:
            break
        board, last_value = board.play(cell_names(task.size)[lesson.cell]), lesson.value
    examples = np.array(rows, example_layout(task.size))
    blend_with_later(examples["value"], task.lookahead)
    return examples


def blend_with_later(values: NDArray[np.float32], lookahead: float) -> None:
    """TD(lambda), in place: each value moves by `lookahead` towards the one after it.

    The last mover is the winner. A move that was not searched has NaN, and takes the later value.
    """
    later = 1.0
    for ply in reversed(range(len(values))):
        own = later if np.isnan(values[ply]) else values[ply]
        values[ply] = (1 - lookahead) * own + lookahead * later
        later = 1 - values[ply]
