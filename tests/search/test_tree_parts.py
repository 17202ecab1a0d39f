import math
from collections import Counter

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import hexlab
from hexlab import Board, load_player
from hexlab.game.cells import STONE
from hexlab.parts import replies, selection
from hexlab.search.limit import Limit
from hexlab.search.uct_search import UctSearch
from tests.kernels.test_uct import best_cell, exact_chance_for_black, only
from tests.positions import random_position

BOARD = Board.from_moves(["c3", "b4"], 5)


def choose(board=BOARD, seed=0, name="uct", **settings):
    return load_player(name, **settings).choose(board, np.random.default_rng(seed))


def centre(cells, mover, power=1.0):
    weights = np.empty(cells.shape)
    for row in range(len(cells)):
        for column in range(len(cells)):
            weights[row, column] = (1 + mover * row + column / 9 + (row == 3) * 20) ** power
    return weights


#: The formulas once more, from their papers. s holds a move's statistics.
TWINS = {
    "ucb1": lambda s: (
        s["mean"] + 0.35 * math.sqrt(math.log(s["N"]) / s["n"]) if s["n"] else math.inf
    ),
    "ucb1_tuned": lambda s: (
        s["mean"]
        + math.sqrt(
            math.log(s["N"])
            / s["n"]
            * min(1 / 4, s["variance"] + math.sqrt(2 * math.log(s["N"]) / s["n"]))
        )
        if s["n"]
        else math.inf
    ),
    "amaf": lambda s: (
        s["mean"]
        + (s["rw"] / s["rc"] - s["mean"]) * s["rc"] / (s["rc"] + s["n"] + s["rc"] * s["n"] * 0.001)
        + 0.35 * math.sqrt(math.log(s["N"]) / max(s["n"], 1))
        if s["rc"]
        else math.inf
    ),
    "progressive_bias": lambda s: (
        TWINS["ucb1"](s) + 10 * s["prior"] / (s["n"] + 1) if s["n"] else 1e6 + s["prior"]
    ),
    "puct": lambda s: s["mean"] + 0.35 * s["prior"] * math.sqrt(s["N"]) / (1 + s["n"]),
}


class PlainNode:
    def __init__(self):
        self.results, self.children, self.as_first = [], {}, {}

    def statistics(self, cell, prior):
        results = self.children[cell].results if cell in self.children else []
        later = self.as_first.get(cell, [])
        return {
            "n": len(results),
            "N": max(len(self.results), 1),
            "mean": np.mean(results) if results else 0.5,
            "variance": np.var(results) if results else 0,
            "rw": sum(later),
            "rc": len(later),
            "prior": prior,
        }

    def follow(self, cells, mover, leaf, end, result, rule, widening):
        """Whether the rule allows a way to the leaf. If so, the result is counted along it."""
        weights = np.where(cells == 0, centre(cells, mover), 0).ravel()
        empty = np.flatnonzero(cells == 0).tolist()
        if widening:
            count = int(widening["start"] * max(len(self.results), 1) ** widening["power"])
            empty = [c for c in empty if (weights > weights[c]).sum() < count]
        scores = {c: rule(self.statistics(c, weights[c] / weights.sum())) for c in empty}
        own = result if mover == 1 else 1 - result
        for cell in sorted(empty, key=scores.get, reverse=True):
            if leaf.flat[cell] != mover or scores[cell] < max(scores.values()) - 1e-5:
                continue
            after, child = cells.copy(), self.children.get(cell, PlainNode())
            after.flat[cell] = mover
            if (after == leaf).all() != (cell not in self.children):
                continue
            if child.results and not child.follow(
                after, 3 - mover, leaf, end, result, rule, widening
            ):
                continue
            self.children[cell] = child
            child.results.append(own)
            for later in np.flatnonzero((end == mover) & (cells == 0)).tolist():
                self.as_first.setdefault(later, []).append(own)
            return True
        return False


@pytest.mark.parametrize(
    ("rule", "widening"), [*((rule, None) for rule in TWINS), ("puct", {"start": 2, "power": 0.3})]
)
def test_each_rule_searches_as_its_plain_twin_does(rule, widening, size=7):
    board, playouts = Board(size), []

    def noting(cells, mover, seed):
        leaf, rng = cells.copy(), np.random.default_rng(seed)
        cells[cells == 0] = rng.integers(1, 3, (cells == 0).sum())
        playouts.append((leaf, cells.copy(), rng.random()))
        return playouts[-1][2]

    decision = choose(
        board, playouts=200, selection=rule, prior=centre, playout=noting, widening=widening
    )
    root = PlainNode()
    for playout in playouts:
        assert root.follow(board.cells, 1, *playout, TWINS[rule], widening)
        root.results.append(0)
    for cell, candidate in enumerate(decision.candidates):
        results = root.children.get(cell, PlainNode()).results
        assert candidate.visits == len(results)
        assert not results or candidate.value == pytest.approx(np.mean(results))


def test_amaf_counts_the_rows_of_a_board_that_is_wider_than_a_vector():
    test_each_rule_searches_as_its_plain_twin_does("amaf", None, size=18)


@pytest.mark.parametrize("exploration", [0, 0.35])
def test_a_rule_in_32_bits_plays_the_same_as_plain_python(exploration):
    settings = {"playouts": 300, "exploration": exploration}
    jitted = choose(selection="amaf", **settings)
    assert choose(selection=selection.amaf.py_func, **settings) == jitted


def test_plain_python_parts_play_as_jitted_ones_do():
    settings = {"playouts": 300, "widening": {"start": 3}}
    jitted = choose(
        selection="progressive_bias", reply="bridges", prior=numba.njit(centre), **settings
    )
    python = choose(
        selection=selection.progressive_bias.py_func,
        reply=replies.bridges.py_func,
        prior=centre,
        **settings,
    )
    assert python == jitted and sum(each.prior for each in jitted.candidates) == pytest.approx(1)
    assert jitted != choose(selection="progressive_bias", prior=centre, **settings)


@given(st.integers(2, 6), st.integers(), st.booleans())
def test_bridges_answers_every_intrusion_and_nothing_else(size, seed, edges):
    board = random_position(size, seed)
    cells, mover = board.cells, STONE[board.to_move]
    ring = [(-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1)]

    def holds(row, column):
        if 0 <= row < size and 0 <= column < size:
            return cells[row, column]
        return mover if edges and not 0 <= (row, column)[mover - 1] < size else None

    for row, column in np.argwhere(cells == 3 - mover).tolist():
        around = [(row + down, column + right) for down, right in ring]
        saving = {
            around[i][0] * size + around[i][1]
            for i in range(6)
            if [holds(*around[(i + step) % 6]) for step in (-1, 0, 1)] == [mover, 0, mover]
        }
        answers = {replies.bridges.py_func(cells, mover, row, column, s, edges) for s in range(6)}
        assert answers == (saving or {-1})


def test_playouts_keep_a_chain_of_bridges():
    board = Board.from_stones(["d2", "c4"], [], size=5, to_move="white")
    with_bridges, without = (
        np.mean(
            [
                c.value
                for s in range(9)
                for c in choose(board, s, playouts=460, reply=reply).candidates
            ]
        )
        for reply in ("bridges", "none")
    )
    assert with_bridges < 0.05 < 0.15 < without


def test_playouts_without_a_reply_are_uniform():
    board, wins = Board.from_moves(["a1"], 3), Counter()
    for reply in "none", lambda *_: -1:
        search = UctSearch(exploration=0, selection="ucb1_tuned", reply=reply)
        for seed in range(1500):
            search.grow(board, Limit(playouts=1), np.random.default_rng(seed), only(4), mix=0.0)
            wins[reply == "none"] += int(search.tree.root_moves()["mean"][0])
    for count in wins.values():
        assert binomtest(count, 1500, 1 - exact_chance_for_black(board.play("b2"))).pvalue > 0.001


@pytest.mark.parametrize("size", [2, 3, 8, 9, 16, 17, 19])
def test_replies_find_the_winner_on_every_size(size):
    cells = [f"{chr(96 + size)}{row}" for row in range(1, size + 1)]
    board = Board.from_stones(cells[1:], [], size=size, to_move="black")
    search = UctSearch(exploration=0, reply="bridges")
    search.grow(board, Limit(playouts=20), np.random.default_rng(0), only(size - 1), mix=0.0)
    assert search.tree.root_moves()["mean"].tolist() == [1]


def test_a_full_tree_goes_on_searching():
    tree = UctSearch(exploration=0.4, selection="ucb1_tuned").tree
    tree.start(Board(5).cells, 1, 0, only(*range(25)), 0.0, 100)
    tree.run(50_000)
    assert tree.root_moves()["visits"].sum() == 50_000
    assert best_cell(tree.root_moves()) in {4, 6, 7, 8, 9, 11, 12, 13, 15, 16, 17, 18, 20}


def test_phased_searches_only_its_candidates_with_any_parts():
    settings = {"name": "phased", "threshold": 0, "max_candidates": 3, "playouts": 200}
    decision = choose(selection="puct", prior="resistance", reply="bridges", **settings)
    assert [each.visits > 0 for each in decision.candidates[:4]] == [True, True, True, False]
    assert sum(each.visits for each in decision.candidates) == 200
    assert decision.candidates[0].prior > decision.candidates[2].prior


def test_the_textbook_parts_beat_plain_uct():
    textbook = {"player": "uct", "selection": "amaf", "reply": "bridges", "exploration": 0}
    run = hexlab.match(
        textbook, "uct", size=7, games=20, jobs=1, **{"a.playouts": 500, "b.playouts": 500}
    )
    row = run.summary.iloc[0]
    assert row.a_wins >= 16 and row.a_playouts_per_move == 500 and math.isnan(row.a_depth)
