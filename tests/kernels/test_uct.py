from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest

from hexlab import Board
from hexlab.game.cells import STONE
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.playouts.uniform import count_black_wins
from hexlab.kernels.trees.root import NOT_SEARCHED, most_visited
from hexlab.kernels.trees.ucb1_tree import UctTree
from tests.positions import random_game


def exact_chance_for_black(board):
    empty = board.legal_moves
    shares = list(combinations(empty, (len(empty) + (board.to_move == "black")) // 2))
    fills = ((*board.stones("black"), *share) for share in shares)
    winners = [Board.from_stones(f, [], size=board.size, to_move="black").winner for f in fills]
    return winners.count("black") / len(shares)


@pytest.mark.parametrize(("size", "moves"), [(2, 1), (3, 0), (3, 1), (4, 4), (4, 5), (5, 14)])
def test_playouts_are_uniform(size, moves):
    board = random_game(size, seed=3)[moves]
    wins = count_black_wins(board.cells, STONE[board.to_move], 400_000, np.random.default_rng(0))
    assert binomtest(wins, 400_000, exact_chance_for_black(board)).pvalue > 0.001


@pytest.mark.parametrize("size", range(2, 20))
def test_a_playout_keeps_the_winner_of_a_finished_game(size):
    for seed in range(6):
        board = random_game(size, seed)[-1]
        wins = count_black_wins(board.cells, STONE[board.to_move], 50, np.random.default_rng(seed))
        assert wins == 50 * (board.winner == "black")


def only(*cells):
    """Values for a root that may play only these cells."""
    return np.where(np.isin(np.arange(361), cells), 0.0, NOT_SEARCHED)


def best_cell(moves):
    compile_kernels(most_visited.__module__)
    return most_visited(moves)[0]


def grown(slices, capacity, root=range(25)):
    tree = UctTree(0.4)
    tree.start(Board(5).cells, 1, 0, only(*root), 0.0, capacity)
    for playouts in slices:
        tree.run(playouts)
    return tree.root_moves()


def visits_by_cell(root):
    return dict(zip(root["cell"].tolist(), root["visits"].tolist(), strict=True))


def test_slices_do_not_change_the_search():
    assert visits_by_cell(grown([1, 999, 4000], 5000)) == visits_by_cell(grown([5000], 5000))


def test_every_root_move_is_tried_once_first_and_no_other():
    assert visits_by_cell(grown([3], 3, root=[0, 7, 12])) == {0: 1, 7: 1, 12: 1}


def test_a_full_tree_goes_on_searching():
    moves = grown([50_000], capacity=100)
    assert moves["visits"].sum() == 50_000
    assert best_cell(moves) in {4, 6, 7, 8, 9, 11, 12, 13, 15, 16, 17, 18, 20}  # all that win
