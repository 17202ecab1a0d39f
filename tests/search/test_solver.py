import json

import numpy as np
import pytest

import hexlab
from hexlab import Board
from hexlab.game.cells import STONE, cell_index, cell_names, opponent
from hexlab.kernels.connections.finder import ConnectionFinder
from hexlab.kernels.connections.templates import templates
from hexlab.kernels.connections.workspace import IN_A_TREE, QUICK, THOROUGH
from hexlab.maintenance import templates as derivation
from hexlab.reviewing.facts import facts_of
from hexlab.search.limit import Limit
from hexlab.search.solver import Solver
from tests import brute_force
from tests.positions import DATA, board_of, read_positions

ENOUGH = Limit(playouts=1_000_000)


def random_boards(size, count, most_empty=11, seed=0):
    """Unfinished positions with any numbers of stones, and either side to move."""
    rng = np.random.default_rng([size, seed])
    while count:
        cells = rng.integers(1, 3, size * size).astype(np.int8)
        empties = min(rng.integers(most_empty // 2, most_empty + 1), size * size - rng.integers(3))
        cells[rng.permutation(size * size)[:empties]] = 0
        board = board_of(cells.reshape(size, size), rng.integers(1, 3))
        if not board.winner:
            count -= 1
            yield board


def true_winner(board):
    return ("black", "white")[brute_force.winner(board.cells, STONE[board.to_move]) - 1]


def given_to(colour, board, cells):
    stones = {each: board.stones(each) for each in STONE}
    stones[colour] += tuple(cells)
    return Board.from_stones(*stones.values(), size=board.size, to_move=board.to_move)


@pytest.mark.parametrize(("size", "count"), [(2, 50), (3, 500), (4, 1500), (5, 700), (7, 300)])
def test_the_winner_its_move_and_its_proof_agree_with_brute_force(size, count):
    solver = Solver(size, megabytes=1)
    for board in random_boards(size, count):
        proof = solver.solve(board, ENOUGH)
        assert proof.winner == true_winner(board), board
        assert (proof.move is not None) == (proof.winner == board.to_move)
        least = given_to(opponent(proof.winner), board, set(board.legal_moves) - proof.cells)
        assert true_winner(least.play(proof.move) if proof.move else least) == proof.winner, board


@pytest.mark.parametrize("size", [4, 5, 6])
def test_no_fill_in_or_pruning_changes_a_winner(size):
    finders = [ConnectionFinder(size, effort) for effort in (THOROUGH, IN_A_TREE, QUICK)]
    names, seen = np.array(cell_names(size)), set()
    for board in random_boards(size, 200, most_empty=10, seed=1):
        winner, facts = true_winner(board), facts_of(board)
        filled = given_to(
            "white", given_to("black", board, facts.captured["black"]), facts.captured["white"]
        )
        assert {true_winner(given_to(colour, filled, facts.dead)) for colour in STONE} == {winner}
        wins = {
            move for move in board.legal_moves if true_winner(board.play(move)) == board.to_move
        }
        assert wins <= set(board.legal_moves if facts.must_play is None else facts.must_play)
        assert bool(wins - set(facts.inferior)) == bool(wins)
        for finder in finders:
            kept = names[finder.moves_that_matter(board.cells, STONE[board.to_move]) > 0]
            assert bool(wins.intersection(kept)) == bool(wins), board
        seen |= {name for name, found in facts._asdict().items() if found}
    assert seen == set(facts._fields)


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_claimed_connection_holds_against_every_defence(size):
    grid, largest = np.arange(size * size).reshape(size, size), 0
    borders = {"top": grid[0], "bottom": grid[-1], "left": grid[:, 0], "right": grid[:, -1]}
    for board in random_boards(size, 60, most_empty=size * size - size):
        for colour, ends, carrier in facts_of(board).connections:
            if len(carrier) <= 11:
                own = [cell_index(each, size) for each in board.stones(colour)]
                free = [cell_index(each, size) for each in carrier]
                targets = (borders[e] if e in borders else [cell_index(e, size)] for e in ends)
                assert set(carrier) <= set(board.legal_moves)
                assert brute_force.holds(size, own, free, *targets, moves_first=False), board
                largest = max(largest, len(carrier))
    assert largest == 11


def test_the_templates_are_the_known_ones_and_each_is_proved_without_templates():
    solver = Solver(derivation.SIZE, megabytes=10, templates=False)
    sizes = [(each.row + 1, len(each.carrier)) for each in templates()]
    assert sizes == [(3, 8), (3, 10), (4, 19), (4, 22), (5, 34)]
    for template in templates():
        assert derivation.holds(solver, template) and derivation.holds(solver, template.mirrored())
        less = template._replace(carrier=template.carrier - {min(template.carrier)})
        assert not derivation.holds(solver, less)


@pytest.mark.slow
def test_every_winning_move_of_the_solved_positions_is_found():
    for board, row in read_positions("solved.jsonl"):
        found = hexlab.solve(board, all_moves=True, memory=20)
        assert (found.winner, set(found.winning_moves)) == (
            row["winner"],
            set(row["winning_moves"]),
        )


@pytest.mark.parametrize("size", [3, 4, 5, 6])
def test_the_winning_first_moves_are_found(size):
    known = json.loads((DATA / "first-moves.json").read_text(encoding="utf-8"))[str(size)]
    assert set(hexlab.solve(Board(size), all_moves=True).winning_moves) == set(known)


@pytest.mark.slow
def test_middle_games_are_solved_even_with_a_full_table():
    solvers = {size: Solver(size, megabytes=0.05) for size in (8, 9, 11)}
    rows = read_positions("midgames.jsonl")
    found = [(solvers[board.size].solve(board, Limit(playouts=300)), row) for board, row in rows]
    answers = [proof.winner == row["winner"] for proof, row in found if proof]
    assert all(answers) and len(answers) > 15


def test_a_position_in_a_corner_of_a_larger_board_has_the_same_winner():
    """Past 11x11, the sets of cells are wider."""
    solver, names = Solver(12, megabytes=1), np.array(cell_names(12)).reshape(12, 12)
    for board, row in read_positions("solved.jsonl")[::4]:
        black = [*board.stones("black"), *names[board.size :].ravel()]
        white = [*board.stones("white"), *names[: board.size, board.size :].ravel()]
        larger = Board.from_stones(black, white, size=12, to_move=board.to_move)
        assert solver.solve(larger, ENOUGH).winner == row["winner"]


def test_a_hard_position_is_unknown_and_a_finished_one_is_answered():
    found = hexlab.solve(Board(11), time=0.05, memory=1, all_moves=True)
    assert (found.winner, found.move, found.winning_moves) == (None, None, None)
    assert hexlab.solve(Board.from_moves(["a1", "b1", "a2"], 2)).winner == "black"


def test_with_the_swap_rule_the_second_player_wins():
    assert hexlab.solve(Board(3, swap=True)).winner == "white"
    assert hexlab.solve(Board(3, swap=True).play("b2")).move == "swap-pieces"
    assert hexlab.solve(Board(3, swap=True).play("a1"), all_moves=True).winning_moves == ("b2",)


@pytest.mark.parametrize(
    ("player", "settings"),
    [("zero", {"playouts": 2000}), ("rave", {"playouts": 40_000})],
)
def test_with_the_solver_a_player_proves_its_wins_and_knows_its_losses(player, settings):
    for board, row in read_positions("solved.jsonl")[:12]:
        chooser = hexlab.load_player(player, solver=0.75, **settings)
        if row["winning_moves"] and not board.winning_cells(opponent(board.to_move)):
            decision = chooser.choose(board, np.random.default_rng(0))
            assert decision.proved and decision.move in row["winning_moves"]
    board = Board.from_moves(["c3"], 5)
    decision = chooser.choose(board, np.random.default_rng(0))
    assert (decision.proved, decision.value, decision.move in board.legal_moves) == (True, 0, True)


@pytest.mark.slow
def test_the_proofs_of_zeros_tree_are_right():
    proved = 0
    for board, row in read_positions("solved.jsonl"):
        player = hexlab.load_player("zero", connections=True, solver=0.0, playouts=20)
        decision = player.choose(board, np.random.default_rng(0))
        if decision.proved:
            proved += 1
            assert decision.value == (row["winner"] == board.to_move)
            assert decision.move in (row["winning_moves"] or board.legal_moves)
    assert proved > 60


@pytest.mark.parametrize("player", ["zero", "rave"])
def test_must_play_keeps_only_moves_that_stop_the_threats(player):
    board = Board.from_moves(["e4", "b2", "d6"], 9)
    decision = hexlab.load_player(player, must_play=True, playouts=50).choose(
        board, np.random.default_rng(0)
    )
    assert {each.move for each in decision.candidates} <= set(facts_of(board).must_play)
