"""Each recipe against something that does not share its code."""

import ast
import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import hexlab
from hexlab import Board, jit, load_player, recipes
from hexlab.config.catalogue import recipe_files
from hexlab.config.players import resolve_player
from hexlab.game.cells import STONE, cell_index, cell_names
from tests import brute_force
from tests.positions import random_game, random_position, read_positions

pytestmark = pytest.mark.usefixtures("without_processes")

BLEND = recipes.grave.py_func.__globals__["blend"].py_func


def choose(player, board, seed=0):
    return player.choose(board, np.random.default_rng(seed))


def memory_of(player):
    """The tree of the last move, its statistics, and the player's tables."""
    (memory,) = player.searches.trees.used
    return memory.tree, memory.statistics, player.searches._part.tables


def children(tree, node):
    first = tree["first_child"][node]
    return range(first, first + max(tree["child_count"][node], 0))


def score(board):
    """For the player who has just moved."""
    black, white = hexlab.resistances(board)
    mine, other = (white, black) if board.to_move == "black" else (black, white)
    return math.inf if board.winner else math.log(other / mine)


@pytest.mark.parametrize("name", recipes.__all__)
def test_a_recipe_is_short_and_uses_only_public_names(name):
    source = recipe_files()[name].read_text(encoding="utf-8")
    assert len(source.splitlines()) <= (120 if name == "phased" else 80)
    assert ("IDEA" in source.partition("import")[2]) == (name not in ("mcts", "phased"))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            public = {"hexlab": ["jit"], "hexlab.jit": jit.__all__}[node.module]
            assert all(each.name in public for each in node.names)
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            assert getattr(node.value, "id", None) != "jit" or node.attr in jit.__all__
    assert f"`{name}`" in (Path(__file__).parents[2] / "docs/searches.md").read_text("utf-8")


@pytest.mark.parametrize("name", recipes.__all__)
@settings(max_examples=25)
@given(st.integers(2, 19), st.integers(0), st.sampled_from([1, 2, 150]))
def test_moves_are_legal_and_repeat_with_the_seed(name, size, seed, playouts):
    board = random_position(size, seed)
    more = {"depth": 2} if name == "phased" else {}
    players = (load_player(f"recipes.{name}", playouts=playouts, **more) for _ in range(2))
    first, again = (choose(player, board) for player in players)
    assert first == again and first.move in board.legal_moves and (first.playouts or 0) <= playouts
    assert Board.from_moves([*board.moves, *first.line], size)


@pytest.mark.slow
def test_mcts_is_as_strong_as_uct():
    a, b = ({"player": each, "playouts": 400} for each in (recipes.mcts, "uct"))
    run = hexlab.match(a, b, size=6, games=300, jobs=1)
    assert binomtest(int(run.summary.a_wins[0]), 300).pvalue > 0.001


def test_mcts_counts_each_playout_once_in_each_node_of_its_path():
    player = load_player("recipes.mcts", playouts=3000)
    decision, (tree, _, _) = choose(player, Board(4)), memory_of(player)
    assert sum(each.visits for each in decision.candidates) == decision.playouts == 3000
    for node in range(1, tree["nodes"]):
        if below := children(tree, node):
            assert tree["visits"][node] == 1 + tree["visits"][below].sum()
            lost = tree["visits"][below].sum() - tree["wins"][below].sum()
            assert tree["wins"][node] - lost in (0, 1)


def test_solver_proves_nothing_wrong_on_the_solved_positions():
    player, proved = load_player("recipes.solver", playouts=20_000), 0
    for board, known in read_positions("solved.jsonl"):
        decision = choose(player, board)
        if decision.proved:
            proved += 1
            assert decision.value == (decision.move in known["winning_moves"])
            assert decision.value or not known["winning_moves"]
    assert proved >= 10


@given(st.integers(0))
def test_solver_solves_small_endings(seed):
    boards = [each for each in random_game(4, seed)[:-1] if len(each.legal_moves) <= 9]
    for board in boards[:1]:
        decision = choose(load_player("recipes.solver", playouts=10**6), board)
        after, mover = board.play(decision.move), STONE[board.to_move]
        assert decision.proved and (decision.playouts or 0) < 10**6
        assert decision.value == (brute_force.winner(board.cells, mover) == mover)
        assert decision.value == (brute_force.winner(after.cells, 3 - mover) == mover)


def minimax(board, depth, forcing=math.inf, before=None):
    """The value of the last move for its player."""
    now = score(board)
    is_forcing = depth == 0 and now - before > forcing
    if board.winner or (depth <= 0 and not is_forcing):
        return now
    answers = (board.play(move) for move in board.legal_moves)
    return -max(minimax(each, depth - 1, forcing, -now) for each in answers)


@pytest.mark.parametrize(("depth", "forcing"), [(2, math.inf), (3, math.inf), (2, 0.3)])
@settings(max_examples=12)
@given(st.integers(0))
def test_negamax_agrees_with_plain_minimax(depth, forcing, seed):
    board = random_position(4, seed)
    player = load_player("recipes.negamax", depth=depth, width=16, extends=forcing < math.inf)
    values = {move: minimax(board.play(move), depth - 1, forcing) for move in board.legal_moves}
    assert values[choose(player, board).move] == pytest.approx(max(values.values()))


@pytest.mark.parametrize("seed", range(4))
def test_last_good_reply_keeps_the_winners_replies_and_forgets_the_losers(seed):
    # Each move is answered on the next cell, so the first move decides the whole playout.
    replies = np.full((3, 361), -1)
    replies[1:, :9] = [1, 2, 3, 4, 5, 6, 7, 8, 0]
    player = load_player("recipes.last_good_reply", playouts=1, replies=replies)
    first = cell_index(choose(player, Board(3), seed).move, 3)
    moves, cells = [(first + ply) % 9 for ply in range(9)], np.zeros((3, 3), np.int8)
    cells.flat[moves] = [1, 2] * 4 + [1]
    loser = 3 - brute_force.winner(cells, 1)
    replies[loser, moves[2 - loser : -1 : 2]] = -1
    assert np.array_equal(memory_of(player)[2]["replies"], replies)


def test_last_good_reply_learns_the_winners_replies():
    player = load_player("recipes.last_good_reply", playouts=1)
    choose(player, Board(3))
    black, white = (memory_of(player)[2]["replies"][1:] >= 0).sum(axis=1)
    assert sorted([black, white]) == [0, 4]


def test_mast_prefers_the_moves_with_a_high_mean_and_counts_each_of_them():
    won, played = np.zeros((3, 361)), np.full((3, 361), 100.0)
    won[1, [1, 4, 7]] = won[2, [0, 2, 3, 5, 6, 8]] = 100  # Black's are the middle column
    player = load_player("recipes.mast", playouts=1, temperature=0.01, won=won, played=played)
    choose(player, Board(3))
    tables = memory_of(player)[2]
    got = tables["played"] - played
    assert got[1, [1, 4, 7]].all() and got[1:, :9].sum(axis=1).tolist() == [5, 4]
    assert np.array_equal(tables["won"] - won, got * [[0], [1], [0]])


@pytest.mark.parametrize("enough", [0, 20, 10**6])
def test_grave_chooses_by_the_counts_of_the_nearest_ancestor_with_enough_visits(enough):
    def after(playouts):
        choose(player := load_player("recipes.grave", playouts=playouts, enough=enough), Board(4))
        return player, memory_of(player)[0]

    for playouts in range(60, 300, 20):
        later_visits = after(playouts + 1)[1]["visits"][:9000].copy()
        player, tree = after(playouts)
        amaf = jit.Tree(player.searches.trees.used[0].address).amaf
        visits, wins, top = tree["visits"], tree["wins"], children(tree, 0)
        assert (amaf(0, 1)[1] + amaf(0, 2)[1] == playouts).all()
        assert amaf(0, 1)[0] @ amaf(0, 1)[1] == pytest.approx(8 * wins[top].sum(), rel=1e-4)
        node, lender = 0, 0
        while below := children(tree, node):  # follow the next playout, in plain Python
            lender = node if visits[node] > enough else lender
            means, counts = (
                each[tree["move"][below]] for each in amaf(lender, 3 - int(tree["colour"][node]))
            )
            rows = zip(wins[below], visits[below], means.tolist(), counts.tolist(), strict=True)
            scores = [BLEND(*row, 0.001) for row in rows]
            node = below[np.argmax(later_visits[below] - visits[below])]
            assert node == below[np.argmax(scores)]


def test_graves_blend_by_hand():
    assert BLEND(0, 0, 0.75, 4, 0.001) == 0.75
    assert BLEND(10, 10, 0, 10, 0.3) == pytest.approx(0.8)  # the share is 10 / (10 + 10 + 30)


def test_implicit_minimax_keeps_the_minimax_of_its_tree():
    player, board = load_player("recipes.implicit_minimax", playouts=400), Board(4).play("b2")
    choose(player, board)
    tree, (kept, *_), _ = memory_of(player)

    def plain(node, before):
        after = before.play(cell_names(4)[tree["move"][node]])
        below = [plain(child, after) for child in children(tree, node)]
        value = 1 - max(below) if below else 1 / (1 + math.exp(-0.7 * score(after)))
        assert kept[node] == pytest.approx(value, abs=1e-6)
        return value

    assert len({plain(child, board) for child in children(tree, 0)}) > 5


def test_halving_gives_each_round_an_equal_share():
    decision = choose(load_player("recipes.halving", playouts=640), Board(4))
    visits = {each.move: each.visits for each in decision.candidates}
    assert sorted(visits.values()) == [10] * 8 + [30] * 4 + [70] * 2 + [150] * 2
    finalists = [each for each in decision.candidates if each.visits == 150]
    assert decision.value == max(each.value for each in finalists)


@pytest.mark.parametrize("seed", range(10))
def test_solver_finds_a_forced_block(seed):
    black = [f"f{row}" for row in range(1, 11)]
    board = Board.from_stones(black, ["e11", "a1", "c3"], to_move="white")
    assert choose(load_player("recipes.solver", playouts=500), board, seed).move == "f11"


@pytest.mark.parametrize(("size", "depth"), [(5, 4), (7, 2), (9, 1), (11, 3)])
def test_phased_is_the_twin_of_the_built_in_player(size, depth):
    terms = {"depth": depth, "playouts": 200, "threshold": 30 if size == 11 else 12}
    builtin, recipe = (load_player(name, **terms) for name in ("phased", "recipes.phased"))
    phases, rng = set(), np.random.default_rng(size)
    for _ in range(4):
        board = Board(size).play(rng.choice(Board(size).legal_moves))
        while not board.winner:
            known, twin = builtin.choose(board, rng), recipe.choose(board, rng)
            phases.add(known.phase)
            assert twin.phase == known.phase
            if known.phase == "uct":
                assert {c.move for c in twin.candidates} == {c.move for c in known.candidates}
            else:
                assert twin.move == known.move
            board = board.play(known.move)
    assert phases == {"uct", "alphabeta", "forced"}


def test_phased_has_the_built_in_defaults_and_deepens_with_time():
    recipe, builtin = (resolve_player(name).settings for name in ("recipes.phased", "phased"))
    assert recipe == {name: builtin[name] for name in recipe}
    board = Board.from_moves(["c3", "b4", "c4"], 5)
    assert choose(load_player("recipes.phased", depth=2, time=0.05), board).depth > 3


@pytest.mark.slow
def test_phased_is_as_strong_as_the_built_in_player():
    terms = {"playouts": 300, "threshold": 10, "depth": 2}
    a, b = ({"player": name} | terms for name in ("recipes.phased", "phased"))
    run = hexlab.match(a, b, size=7, games=300, openings="random", jobs=1)
    assert run.summary.p_value[0] > 0.001 and run.summary.a_uct_share[0] > 0.2


@pytest.mark.parametrize("name", ["puct", "gumbel"])
def test_a_network_recipe_finds_most_winning_moves(name):
    player = load_player(f"recipes.{name}")
    puzzles = [each for each in read_positions("solved.jsonl") if each[1]["winning_moves"]][::3]
    right = [choose(player, board).move in known["winning_moves"] for board, known in puzzles]
    assert sum(right) > 0.85 * len(right) and player.playouts == 100


def test_gumbel_halves_the_moves_that_it_has_drawn():
    decision = choose(load_player("recipes.gumbel", playouts=256), Board(7))
    visits = sorted(each.visits for each in decision.candidates if each.visits)
    assert len(visits) == 16 and visits[:8] == [3] + [4] * 7 and visits[-2] > 55
    assert {each.move: each.visits for each in decision.candidates}[decision.move] > 55


@pytest.mark.slow
@pytest.mark.parametrize("name", recipes.__all__)
def test_a_recipe_without_its_decorators_plays_the_same_game(name, tmp_path):
    source = recipe_files()[name].read_text(encoding="utf-8").replace("@numba.njit\n", "")
    (tmp_path / "plain.py").write_text(source, encoding="utf-8")
    plain = runpy.run_path(str(tmp_path / "plain.py"))[name]
    terms = {"playouts": 150} | ({"threshold": 6} if name == "phased" else {})
    players = load_player(plain, **terms), load_player(f"recipes.{name}", **terms)
    board = Board(5)
    while not board.winner:
        first, second = (choose(player, board, len(board.moves)) for player in players)
        assert (first.move, first.phase, first.depth) == (second.move, second.phase, second.depth)
        assert [c.visits for c in first.candidates] == [c.visits for c in second.candidates]
        board = board.play(first.move)
