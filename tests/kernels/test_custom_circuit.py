import math
import random
from fractions import Fraction
from itertools import combinations

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexlab
from hexlab import Board, load_player
from hexlab.evaluation.choice import new_evaluation
from hexlab.game.cells import STONE, cell_index
from hexlab.search.alphabeta_search import AlphaBetaSearch
from hexlab.search.limit import Limit
from tests.positions import random_position

INF = math.inf


def touch(one, other, size):
    down, right = one // size - other // size, one % size - other % size
    return abs(down) + abs(right) + abs(down + right) == 2


def plain_links(cells, colour, bridge, further):
    """(end, end, extra), as docs/parts.md defines them."""
    size, area = len(cells), cells.size
    links = list(further)
    for one, other in combinations(range(area), 2):
        common = [c for c in range(area) if touch(one, c, size) and touch(other, c, size)]
        if touch(one, other, size):
            links.append((one, other, 0))
        elif bridge is not None and [cells.flat[c] for c in common] == [0, 0]:
            links.append((one, other, bridge))
    for cell in range(area):
        line = divmod(cell, size)[colour - 1]
        links += [(cell, area + border, 0) for border in (0, 1) if line == border * (size - 1)]
    return links


def exact_conductance(cells, colour, if_empty, links):
    """By the star-mesh transform, in fractions."""
    own = [
        (r, 0, INF)[stone and 1 + (stone != colour)]
        for stone, r in zip(cells.flat, if_empty, strict=True)
    ]
    own, node = [*own, 0, 0], list(range(cells.size + 2))
    wires = [
        (a, b, sum(map(Fraction, (own[a], own[b], extra))))
        for a, b, extra in links
        if max(own[a], own[b], extra) < INF
    ]
    for a, b, resistance in wires:
        if resistance == 0:
            gone, kept = sorted((node[a], node[b]))
            node = [kept if each == gone else each for each in node]
    if node[-1] == node[-2]:
        return INF
    joined = {each: {} for each in node}

    def join(a, b, conductance):
        if a != b:
            joined[a][b] = joined[b][a] = joined[a].get(b, 0) + conductance

    for a, b, resistance in wires:
        join(node[a], node[b], resistance and 1 / resistance)
    for gone in set(node) - set(node[-2:]):
        star = joined.pop(gone)
        for other in star:
            del joined[other][gone]
        for a, b in combinations(star, 2):
            join(a, b, star[a] * star[b] / sum(star.values()))
    return joined[node[-1]].get(node[-2], 0)


RESISTANCES = st.sampled_from(
    [
        [1.0],
        [0.5, 1, 3],
        [0, 1, 2, INF],
        [0, 0, 1, INF, INF],
        [2.0**-30, 1, 2.0**30],
        [2.0**-9, 1, 2.0**9, 0],
    ]
)


@given(
    st.integers(2, 4),
    st.integers(),
    RESISTANCES,
    st.sampled_from([None, 0, 2.0]),
    st.integers(0, 4),
)
def test_every_move_has_the_value_of_its_circuit_in_exact_fractions(
    size, seed, values, bridge, count
):
    board, rng = random_position(size, seed), random.Random(seed)
    if board.winning_cells("black") or board.winning_cells("white"):
        board = Board(size)
    ends, mover = range(size**2 + 2), STONE[board.to_move]
    given_ = {colour: rng.choices(values, k=size**2) for colour in (1, 2)}
    further = {
        c: [(*rng.choices(ends, k=2), rng.choice(values)) for _ in range(count)] for c in (1, 2)
    }
    circuits = new_evaluation(
        {
            "bridge": bridge,
            "cell_resistance": lambda cells, colour: np.reshape(given_[colour], cells.shape),
            "links": lambda cells, colour: further[colour],
        }
    )
    moves = circuits.candidates(board.cells, mover, 0)
    assert len(moves) == len(board.legal_moves)
    links = {c: plain_links(board.cells, c, bridge, further[c]) for c in (1, 2)}
    for score, _, cell in moves.tolist():
        after = board.cells.copy()
        after.flat[cell] = mover
        own, other = (
            min(max(exact_conductance(after, c, given_[c], links[c]), 1e-150), 1e150)
            for c in (mover, 3 - mover)
        )
        assert score == pytest.approx(math.log(own / other), abs=1e-8)


@numba.njit
def ones(cells, colour):
    return np.ones(cells.shape)


def crowded(cells, colour):
    """It changes with the position, so that a stone may hurt its owner."""
    return 1.0 + (np.roll(cells, 1, 0) == colour) * 9 + (np.roll(cells, 1, 1) == 3 - colour) * 0.5


def test_resistances_of_one_play_the_games_of_the_plain_circuit():
    settings = {
        "size": 7,
        "games": 4,
        "jobs": 1,
        "b": "greedy",
        "a.playouts": 300,
        "a.threshold": 20,
    }
    own = hexlab.match(**settings, **{"a.evaluation.cell_resistance": ones.py_func})
    assert list(own.games.moves) == list(hexlab.match(**settings).games.moves)


@pytest.mark.parametrize("size", [11, 19])
def test_large_boards_have_the_values_of_the_plain_circuit(size):
    for seed in range(4):
        board = random_position(size, seed)
        plain, own = (
            new_evaluation(each).candidates(board.cells, STONE[board.to_move], 0)
            for each in ("resistance", {"cell_resistance": ones})
        )
        assert own["cell"].tolist() == plain["cell"].tolist()
        np.testing.assert_allclose(own["score"], plain["score"], atol=1e-9)


def minimax(board, circuits, depth):
    moves = circuits.candidates(board.cells, STONE[board.to_move], 0.25)[:4]
    if depth == 1 or moves["score"][0] == INF:
        return min(moves["score"][0], 1e9)
    names = Board(board.size).legal_moves
    return max(-minimax(board.play(names[cell]), circuits, depth - 1) for cell in moves["cell"])


@pytest.mark.parametrize(
    "setting", [{"cell_resistance": ones}, {"cell_resistance": crowded}, {"bridge": 1}]
)
@given(st.integers(), st.integers(2, 4), st.booleans())
def test_alpha_beta_on_a_custom_circuit_is_minimax(setting, seed, depth, transpositions):
    board, circuits = random_position(5, seed), new_evaluation(setting)
    search = AlphaBetaSearch(circuits, cutoff=0.25, width=4, transpositions=transpositions)
    found = search.search(board, Limit(depth=depth), None)
    expected = minimax(board, circuits, depth if found.depth else 1)
    assert np.clip(found.score, -1e9, 1e9) == pytest.approx(expected)


@numba.njit
def around_the_board(cells, colour, extra=0.5):
    return [(0, cells.size + 1, extra), (cells.size, 7, 2.0)]


def test_links_are_the_same_in_python_and_jitted():
    board = Board.from_moves(["c3"], 5)
    plain, python, jitted = (
        load_player("greedy", **{"evaluation.links": each}).choose(board, None)
        for each in (None, around_the_board.py_func, around_the_board)
    )
    assert python == jitted != plain and cell_index(jitted.move, 5) != 12
