"""Games of `rave` against itself, as positions with what the search made of them."""

import numpy as np
from numpy.typing import NDArray

from hexlab.game.board import Board
from hexlab.game.cells import STONE, cell_index, cell_names
from hexlab.kernels.layout import BLACK, Struct, struct_layout
from hexlab.kernels.playouts.grid import GRID, point_of, set_grid
from hexlab.kernels.trees.rave import RaveTree
from hexlab.kernels.trees.rave_counts import WIDTH
from hexlab.kernels.trees.rave_weights import Weights
from hexlab.kernels.trees.root import most_visited

SIZE = 11
_SEARCH = {"exploration": 1.0, "rave": 300.0}
_VARIED_MOVES = 10  # are drawn by their visits
_DECIDED = 0.98  # four games in five stop at this win rate; the rest teach finishing
_HINDSIGHT = 0.9  # the weight of the next position's value in a position's

SAMPLE = struct_layout(
    stones=(np.int8, (SIZE, SIZE)),
    mover=np.int8,
    recent=(np.int16, 2),  # the cells of the last two moves; -1 for none
    cells=(np.int16, WIDTH),
    shares=(np.float32, WIDTH),  # of the visits
    black_wins=np.float32,  # the search's estimates from here on, and the result, blended
)


def play_games(weights: Weights, seeds: list[list[int]], playouts: int) -> NDArray[np.void]:
    tree = RaveTree(weights.for_kernels(), expand_after=16, **_SEARCH)
    return np.concatenate([_play(tree, np.random.default_rng(seed), playouts) for seed in seeds])


def _play(tree: RaveTree, rng: np.random.Generator, playouts: int) -> NDArray[np.void]:
    opening = rng.choice(cell_names(SIZE), rng.integers(1, 5), replace=False)
    board, stops_early = Board.from_moves(opening, SIZE), rng.random() < 0.8
    samples, count = np.zeros(SIZE * SIZE, SAMPLE), 0
    while not board.winning_cells(board.to_move):
        mover, recent = STONE[board.to_move], [cell_index(m, SIZE) for m in board.moves[-2:]]
        tree.set_root(board.cells, mover, recent, rng, keep=min(count, 1))
        tree.run(playouts)
        moves, sample = tree.root_moves(), samples[count]
        cells, visits = moves["cell"], moves["visits"]
        shares, mean = visits / visits.sum(), moves["value"][visits.argmax()]
        sample["stones"], sample["mover"], sample["recent"] = board.cells, mover, [-1, *recent][-2:]
        sample["cells"][: len(shares)], sample["shares"][: len(shares)] = cells, shares
        sample["black_wins"] = mean if mover == BLACK else 1 - mean
        count += 1
        if stops_early and mean > _DECIDED:
            break
        cell = rng.choice(cells, p=shares) if count <= _VARIED_MOVES else most_visited(moves)[0]
        board = board.play(cell_names(SIZE)[cell])
    later = float(board.to_move == "black")
    for sample in samples[:count][::-1]:
        sample["black_wins"] = later = (1 - _HINDSIGHT) * sample["black_wins"] + _HINDSIGHT * later
    return samples[:count]


def as_grids(samples: NDArray[np.void], rng: np.random.Generator) -> tuple[Struct, Struct]:
    """The positions, half of them rotated, and the points that `shares` belong to."""
    grids, cells = np.zeros(len(samples), GRID), samples["cells"].astype(np.int64)
    for index, (grid, sample) in enumerate(zip(grids, samples, strict=True)):
        stones, recent = sample["stones"], [int(cell) for cell in sample["recent"] if cell >= 0]
        if rng.random() < 0.5:
            stones, recent = stones[::-1, ::-1], [SIZE * SIZE - 1 - cell for cell in recent]
            cells[index] = SIZE * SIZE - 1 - cells[index]
        set_grid(grid, stones, sample["mover"], recent)
    return grids, np.vectorize(point_of)(np.arange(SIZE * SIZE), SIZE)[cells]
