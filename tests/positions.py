"""Positions for the tests: random ones, and those with known answers."""

import json
import random
from pathlib import Path

import numpy as np

from hexlab import Board
from hexlab.game.cells import cell_names

DATA = Path(__file__).parent / "data"


def read_positions(name):
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [(Board.from_moves(row["moves"], row["size"]), row) for row in map(json.loads, lines)]


def random_game(size, seed):
    """Every position of a random game, the finished one last."""
    rng, boards = random.Random(seed), [Board(size)]
    while not boards[-1].winner:
        boards.append(boards[-1].play(rng.choice(boards[-1].legal_moves)))
    return boards


def random_position(size, seed):
    return random.Random(seed).choice(random_game(size, seed)[:-1])


def winning_cells(board, colour):
    """The cells on which `colour` would win at once."""
    turn = Board.from_stones(
        board.stones("black"), board.stones("white"), size=board.size, to_move=colour
    )
    return [move for move in turn.legal_moves if turn.play(move).winner]


def board_of(cells, mover):
    """The board that a user's function is shown as `cells` and `mover`."""
    names = np.array(cell_names(len(cells)))
    black, white = (names[cells.ravel() == stone].tolist() for stone in (1, 2))
    return Board.from_stones(black, white, size=len(cells), to_move=("black", "white")[mover - 1])
