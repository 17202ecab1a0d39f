"""What a search can call, against independent answers. Most searches here are plain Python."""

import math
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import chisquare

import hexlab
from hexlab import Board, Decision, HexlabError, jit, load_player
from hexlab.evaluation.network import SHIPPED, load_network
from hexlab.game.cells import STONE, cell_index, cell_names
from hexlab.recipes.mcts import ucb1
from hexlab.report.caveats import caveats_of
from tests.positions import random_game, read_positions

pytestmark = pytest.mark.usefixtures("without_processes")


def choose(player, board, seed=0):
    return player.choose(board, np.random.default_rng(seed))


def inside(board, question, **player_settings):
    """Return what `question(cells, mover, search)` gives inside a plain search of the board."""
    answers = []

    def search(cells, mover, search):
        answers.append(question(cells.copy(), mover, search))
        return int(np.argmin(cells))

    choose(load_player(search, **player_settings), board)
    return answers[0]


def open_position(size, seed):
    boards = random_game(size, seed)[:-1]
    boards = [board for board in boards if not board.winning_cells(board.to_move)]
    return boards[seed % len(boards)]


@settings(max_examples=25)
@given(st.integers(3, 13), st.integers(0), st.sampled_from([0.0, 0.25, 0.9]))
def test_the_candidates_are_those_of_the_built_in_player(size, seed, cutoff):
    board = open_position(size, seed)
    (moves, scores), all_scores = inside(
        board, lambda c, m, search: (search.candidates(c, m, cutoff), search.evaluate_moves(c, m))
    )
    known = choose(load_player("alphabeta", depth=1, cutoff=cutoff), board).candidates
    assert [cell_names(size)[move] for move in moves] == [each.move for each in known]
    assert scores == pytest.approx(all_scores[moves])


@pytest.mark.parametrize(("size", "seed"), [(5, 2), (9, 13), (9, 14)])
def test_the_network_sees_the_board_from_the_movers_side(size, seed):
    board = open_position(size, seed)
    policy, value = inside(board, lambda c, m, s: s.network(c, m), network=str(SHIPPED))
    planes = hexlab.network_inputs([board.cells], [STONE[board.to_move]])
    logits, values = load_network(None)(planes)
    logits = (
        logits.reshape(size, size) if board.to_move == "black" else logits.reshape(size, size).T
    )
    assert policy == pytest.approx(
        softmax(np.where(board.cells, -np.inf, logits)).ravel(), abs=1e-6
    )
    assert value == pytest.approx(values[0])


def test_a_network_for_a_search_that_calls_none_is_refused():
    with pytest.raises(HexlabError, match=r"never calls search\.network"):
        load_player("recipes.mcts", network=str(SHIPPED)).prepare()


def test_must_play_keeps_every_winning_move_and_drops_many_others():
    kept = total = 0
    for board, known in read_positions("solved.jsonl"):
        if not board.winning_cells(board.to_move):
            is_open = inside(board, lambda cells, mover, search: search.must_play(cells, mover))
            assert all(is_open[cell_index(move, board.size)] for move in known["winning_moves"])
            assert not is_open[board.cells.ravel() > 0].any()
            kept, total = kept + is_open.sum(), total + len(board.legal_moves)
    assert kept < 0.8 * total


@pytest.mark.parametrize("tool", ["network", "must_play", "evaluate_moves"])
def test_a_finished_game_is_refused(tool):
    with pytest.raises(ValueError, match="not over"):
        inside(Board(3), lambda cells, mover, search: getattr(search, tool)(cells + 1, mover))


@given(st.integers(2, 19), st.integers(0))
def test_keys_and_winning_moves_agree_with_the_board(size, seed):
    boards, keys = random_game(size, seed)[-8:], set()
    key = jit.zobrist(boards[0].cells, STONE[boards[0].to_move])
    for board, after in pairwise(boards):
        for colour, stone in STONE.items():
            wins = [cell_index(move, size) for move in board.winning_cells(colour)]
            assert jit.winning_move(board.cells, stone) == min(wins, default=-1)
        key = jit.zobrist_after(key, cell_index(after.moves[-1], size), STONE[board.to_move])
        assert key == jit.zobrist(after.cells, STONE[after.to_move]) and key not in keys
        keys |= {key, jit.zobrist(after.cells, STONE[board.to_move])}


@pytest.mark.parametrize("black", [[1, 2, 3], [1000, 1, 2]])
def test_a_weighted_playout_draws_in_proportion(black):
    # Three cells are empty, and White gets the second move. Its weights are 0, so it takes any.
    weights, owned = np.zeros((3, 4)), np.zeros(3)
    weights[jit.BLACK, :3] = black
    for seed in range(4000):
        cells = np.array([[0, 0], [0, 1]], np.int8)
        jit.weighted_playout(cells, jit.BLACK, seed, weights)
        owned += cells.ravel()[:3] == jit.WHITE
    assert chisquare(owned, 2000 * (1 - np.divide(black, sum(black)))).pvalue > 0.001


@pytest.mark.parametrize("moves", [[7, 2], np.array([2, 7]), np.isin(range(9), [2, 7])])
def test_a_node_gets_only_the_chosen_moves(moves):
    def expanded(cells, mover, search):
        tree = search.tree(moves=moves)
        tree.expand(1, cells, np.zeros(9, bool))
        return [sorted(tree.move[tree.children(node)]) for node in (0, 1)], len(tree)

    assert inside(Board(3), expanded) == ([[2, 7], list(range(9))], 12)
    with pytest.raises(ValueError, match="must be an empty cell"):
        inside(Board(3).play("a1"), lambda c, m, search: search.tree(moves=[0]))


@numba.njit
def grow(search, tree, shares):
    seen = tree.statistic(0.5)
    while search.goes_on():
        board, node = search.position(), 0
        while (
            tree.expand(node, board, key=jit.zobrist(board, jit.opponent(tree.colour[node])))
            if shares
            else tree.expand(node, board)
        ):
            node = tree.best_child(node, ucb1, tree.wins, tree.visits, tree.visits[node], 0.35)
            board.flat[tree.move[node]] = tree.colour[node]
            if tree.visits[node] == 0:
                break
        won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        while node >= 0:
            tree.visits[node] += 1
            tree.wins[node] += tree.colour[node] == 2 - won
            seen[node] += 1
            tree.count_amaf(node, board, 2 - won)
            node = tree.parent[node]
    return seen


def outline(tree, node, seen):
    """All that the tree knows below a node, by the moves that lead there."""
    below = {int(tree.move[c]): outline(tree, c, seen) for c in tree.children(node)}
    return tree.visits[node], tree.wins[node], seen[node], tree.amaf(node, 1)[1].tolist(), below


@pytest.mark.parametrize("shares", [False, True])
def test_a_kept_tree_is_the_subtree_of_the_last_move(shares):
    after = []

    def search(cells, mover, search):
        tree = search.tree(keep=True)
        seen = tree.statistic(0.5) if after else grow(search, tree, shares)
        after.append(outline(tree, 0, seen))
        return tree.move[tree.most_visited(0)]

    player = load_player(search, playouts=400)
    board = Board(3).play("a1").play("a2").play("c1")
    move = cell_index(choose(player, board).move, 3)
    replies = after[0][-1][move][-1]
    reply = max(replies, key=lambda each: replies[each][0])
    board = board.play(cell_names(3)[move]).play(cell_names(3)[reply])
    choose(player, board)
    assert after[1] == replies[reply] and after[1][0] > 5
    choose(player, Board(3).play("b3"))  # another game
    assert after[2][:3] == (0, 0, 0.5)


def test_two_move_orders_share_their_children():
    def blocks(cells, mover, search):
        tree, found = search.tree(), {}
        grow(search, tree, True)

        def walk(node, stones):
            if children := tree.children(node):
                found.setdefault(stones, []).append(children.start)
            for child in children:
                walk(child, stones | {(tree.move[child], tree.colour[child])})

        walk(0, frozenset())
        assert tree.visits[0] == tree.visits[tree.children(0)].sum() == 600
        return list(found.values())

    found = inside(Board(3).play("a1").play("b1"), blocks, playouts=600)
    assert all(len(set(each)) == 1 for each in found) and max(map(len, found)) > 1
    assert len({each[0] for each in found}) == len(found)


def test_a_search_sees_nothing_of_an_earlier_one():
    choose(load_player("recipes.implicit_minimax", playouts=300), Board(7))

    def sums(cells, mover, search):
        tree = search.tree()
        return tree.visits.sum(), tree.wins.sum(), tree.statistic().sum()

    assert inside(Board(5), sums) == (0, 0, 0)


@numba.njit
def untried_first(visits, prior):
    return 1e9 + prior if visits == 0 else 0.0


@numba.njit
def by_prior(cells, mover, search):
    tree, prior = search.tree(), np.arange(cells.size) / 1000
    search.goes_on()
    search.report_phase("先验")
    for value in range(3):
        search.log("hits", value)
    search.log("depth", len(tree))
    return tree.move[tree.best_child(0, untried_first, tree.visits, tree.by_move(prior))]


def test_a_large_constant_does_not_hide_the_prior():
    decision = choose(load_player(by_prior), Board(9))
    assert (decision.move, decision.phase) == ("i9", "先验")
    assert decision.stats == {"hits": 2, "depth": 82}


class Counting:
    def choose(self, board, rng):
        stats = {"50%_hits": len(board.moves), "tree_full": 1, "size": math.nan}
        return Decision(board.legal_moves[0], stats=stats)


@pytest.mark.with_processes
def test_a_players_own_numbers_reach_the_results(tmp_path):
    run = hexlab.match(by_prior, Counting, size=4, games=2, jobs=1, out=tmp_path)
    assert (run.summary.a_hits[0], run.summary["a_先验_share"][0] > 0.5) == (2, True)
    own = run.moves.query("player == 'Counting' and seconds.notna()")
    assert list(own["50%_hits"]) == list(own.number - 1)
    assert run.summary["b_50%_hits"][0] == pytest.approx(own["50%_hits"].mean())
    assert run.moves.depth.isna().all() and run.moves["stats.depth"].max() > 10
    assert r"50\%\_hits" in (tmp_path / "table.tex").read_text(encoding="utf-8")
    assert "A search tree was full (Counting:" in " ".join(caveats_of(run))


LOADED_TWICE = """
import numba, numpy as np, hexlab

@numba.njit
def nodes_under(tree, node):
    count = 1
    for child in tree.children(node):
        count += nodes_under(tree, child)
    return count

@numba.njit
def swapping(depth, low, high):
    return 0.0 if depth == 0 else 1 + swapping(depth - 1, high, low)

@numba.njit
def first_empty(cells, at):
    return np.argmin(cells) + 0 * cells.flat[at]

@numba.njit
def recursive(cells, mover, search, pick=first_empty, at: int = 0):
    search.goes_on()
    search.report_depth(nodes_under(search.tree(), 0))
    return pick(cells, at)

@numba.njit
def mutual(cells, mover, search):
    return int(swapping(3, 1, 0.5)) * search.goes_on()

def play(search, **settings):
    return hexlab.load_player(search, **settings).choose(hexlab.Board(3), np.random.default_rng(0))

print(play(recursive).depth, play(recursive).move, play(mutual).move)
try:
    play(recursive, at=99)
except hexlab.HexlabError as error:
    print("past the end" in str(error))
"""


@pytest.mark.slow
def test_recursion_and_a_helper_as_default_also_load_from_the_cache(tmp_path):
    Path(tmp_path, "script.py").write_text(LOADED_TWICE)
    for _ in range(2):
        said = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
        assert said.split() == ["10", "a1", "a2", "True"]


def test_a_recipes_own_depth_can_be_swept_under_a_clock():
    run = hexlab.sweep(
        {"a.depth": [1, 2]}, a="recipes.negamax", b="random", clock=5, size=6, games=2
    )
    assert list(run.summary.a_depth.round()) == [1, 2]
