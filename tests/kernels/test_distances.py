import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlab import Board
from hexlab.game.cells import STONE
from hexlab.kernels.distances import SHORTEST, TWO_DISTANCE, Distances
from tests.plain import distances, potential
from tests.positions import random_position


def value(board, rule):
    values = np.empty(1)
    Distances(rule)(board.cells[None], STONE[board.to_move], values)
    return values[0]


@given(st.integers(2, 9), st.integers(), st.sampled_from([SHORTEST, TWO_DISTANCE]))
def test_the_value_is_that_of_the_definition(size, seed, rule):
    board = random_position(size, seed)
    (black, black_cells), (white, white_cells) = (
        potential(*distances(board.cells, colour, rule), size) for colour in (1, 2)
    )
    mobility = (black_cells - white_cells) / 384 if rule == TWO_DISTANCE else 0
    assert value(board, rule) == pytest.approx(white - black + mobility)


def test_a_stone_in_the_centre_shortens_its_owners_path_by_one():
    assert value(Board(19), SHORTEST) == value(Board(19), TWO_DISTANCE) == 0
    assert value(Board(19).play("j10"), SHORTEST) == 1
