import math
import pickle
import shutil
from pathlib import Path

import numba
import numpy as np
import pytest

import hexlab
from hexlab import Board, Candidate, HexlabError, PlayerError, load_player
from hexlab.cli.main import main
from tests.positions import board_of, random_game

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"size": 5, "games": 2, "jobs": 1, "a.playouts": 100, "a.depth": 2, "b": "random"}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    shutil.copy(Path(__file__).with_name("own_parts.py"), folder)
    return folder


def test_minus_ln_e_in_python_plays_the_games_of_resistance(parts):
    settings = SMALL | {"a.threshold": 9, "games": 4, "b": "greedy", "config_dir": parts}
    own = hexlab.match(**settings, **{"a.evaluation": "own_parts.minus_ln_e"})
    built_in = hexlab.match(**settings)
    assert list(own.games.moves) == list(built_in.games.moves)
    assert set(own.moves.phase.dropna()) == {"alphabeta", "uct"}
    np.testing.assert_allclose(own.moves.score, built_in.moves.score, atol=1e-9)


def test_functions_are_swept_reach_the_workers_and_are_stored_by_name(parts, tmp_path):
    grid = {"a.evaluation": ["distance", "own_parts.centre"], "a.playout": ["own_parts.coin"]}
    settings = SMALL | {"a.phase_rule": "own_parts.early", "config_dir": parts}
    run = hexlab.sweep(grid, **settings | {"jobs": 2}, out=tmp_path / "run")
    assert list(run.summary["a.evaluation"]) == grid["a.evaluation"]
    assert run.moves.query("phase == 'uct'").number.max() <= 6
    assert (
        main(["run", str(tmp_path / "run/config.yaml"), "jobs=1", f"out={tmp_path / 'again'}"]) == 0
    )
    assert list(hexlab.load_run(tmp_path / "again").games.moves) == list(run.games.moves)


def test_from_python_a_setting_is_the_function_itself_and_counts_in_the_identity(tmp_path):
    def scaled(factor):
        return lambda cells, mover: factor * float((cells[0] == 1).sum())

    def play(function):
        return hexlab.match({"player": "greedy", "evaluation": function}, "random", **settings)

    settings = {"size": 4, "games": 2, "jobs": 1, "out": tmp_path, "openings": "none"}
    assert play(scaled(1)).games.moves[0][0] == "a1"
    play(scaled(1))
    with pytest.raises(HexlabError, match="a's source was"):
        play(scaled(-1))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (
            "evaluation=resistence",
            "should be resistance, distance, two_distance, connections or your own",
        ),
        ("evaluation=nowhere.f", "there is no module 'nowhere'"),
        ("evaluation=own_parts.center", "has no function 'center'; did you mean 'centre'"),
        ("evaluation=own_parts.one_argument", "own_parts.one_argument must take (cells, mover)"),
        ("playout=own_parts.centre", "own_parts.centre must take (cells, mover, seed)"),
        ("evaluation=own_parts.nan", "own_parts.nan must return a number, not nan"),
        ("evaluation=own_parts.text", "own_parts.text must return a number, not 'good'"),
        ("evaluation=own_parts.jitted_nan", "jitted_nan must return a number, not nan"),
        ("evaluation=own_parts.jitted_pair", "jitted_pair must return a number, not Tuple"),
        ("evaluation=own_parts.uses_python", "own_parts.uses_python does not compile: "),
        ("playout=own_parts.nan", "own_parts.nan must return a number, not nan"),
        ("playout=own_parts.two", "own_parts.two must return 0 to 1, not 2"),
        (
            "phase_rule=own_parts.text",
            "own_parts.text must return 'alphabeta' or 'uct', not 'good'",
        ),
    ],
)
def test_a_faulty_function_is_named_before_the_first_game(setting, cause, parts, tmp_path, capsys):
    out = tmp_path / "run"
    assert main(["match", f"a.{setting}", "size=5", f"out={out}", "--config-dir", str(parts)]) == 2
    message = capsys.readouterr().err
    assert cause in message and len(message.splitlines()) <= 2 and not out.exists()


@pytest.mark.parametrize(
    ("setting", "function", "shown"),
    [
        ("evaluation", "raises_late", r"own_parts\.py.*KeyError: 'my own mistake'"),
        ("playout", "raises_late", r"own_parts\.py.*KeyError: 'my own mistake'"),
        ("playout", "jitted_raises_late", r"own_parts\.py.*KeyError: 'my own mistake'"),
        ("evaluation", "jitted_divides", "ZeroDivisionError.*evaluation own_parts.jitted_divides"),
        ("phase_rule", "plays_twice", r"own_parts\.py.*a1 is already taken"),
    ],
)
def test_an_exception_comes_with_the_users_traceback(setting, function, shown, parts):
    settings = SMALL | {f"a.{setting}": f"own_parts.{function}", "a.threshold": 0}
    with pytest.raises(PlayerError, match=f"(?s){shown}"):
        hexlab.match(config_dir=parts, **settings)


def test_no_function_sees_a_finished_game():
    def checked(cells, mover, seed=0):
        assert not board_of(cells, mover).winner and cells.dtype == np.int8
        return 0.5

    for board in random_game(3, 0)[:-1]:
        for threshold in 0, 99:
            settings = {"evaluation": checked, "playout": checked, "threshold": threshold}
            decision = load_player("phased", playouts=150, **settings).choose(
                board, np.random.default_rng(0)
            )
            assert decision.move in board.legal_moves


def chance(cells, mover, seed):
    total = mover
    for index, stone in enumerate(cells.ravel()):
        total = (total * 31 + np.int64(stone) * index) % 1009
    cells[:] = 0
    return total / 1009


def plain_uct(node, board, leaf, exploration):
    """Follows the kernel to `leaf`, checks each choice by UCB1, and returns Black's result."""
    if (board.cells == leaf).all():
        result = chance(board.cells, 1 if board.to_move == "black" else 2, 0)
    else:
        moves, children = board.legal_moves, node["children"]
        stone = 1 if board.to_move == "black" else 2
        names = Board(board.size).legal_moves
        on_the_way = [m for m in moves if leaf.flat[names.index(m)] == stone]
        if len(children) < len(moves):
            (move,) = (m for m in on_the_way if m not in children)
        else:

            def bound(move):
                mean = children[move]["wins"] / children[move]["visits"]
                bonus = math.sqrt(math.log(node["visits"]) / children[move]["visits"])
                return (mean if stone == 1 else 1 - mean) + exploration * bonus

            move = max(on_the_way, key=bound)
            assert bound(move) == pytest.approx(max(map(bound, moves)), abs=1e-5)
        child = children.setdefault(move, {"wins": 0, "visits": 0, "children": {}})
        result = plain_uct(child, board.play(move), leaf, exploration)
    node["wins"] += result
    node["visits"] += 1
    return result


def test_uct_with_fractional_results_is_plain_uct_in_python_and_jitted():
    board, leaves = Board.from_moves(["c3"], 5), []

    def noting(cells, mover, seed):
        leaves.append(cells.copy())
        return chance(cells, mover, seed)

    python, jitted = (
        load_player("uct", playouts=1500, exploration=0.1, playout=each).choose(
            board, np.random.default_rng(0)
        )
        for each in (noting, numba.njit(chance))
    )
    assert python == jitted and len(python.line) > 2
    root = {"wins": 0, "visits": 0, "children": {}}
    for leaf in leaves:
        plain_uct(root, board, leaf, 0.1)
    for each in python.candidates:
        plain = root["children"][each.move]
        assert each.visits == plain["visits"]
        assert each.value == pytest.approx(1 - plain["wins"] / plain["visits"])


def test_a_candidate_is_still_a_tuple_of_three():
    candidate = Candidate("a1", 0.5, 7, value=0.25, prior=0.1)
    move, weight, visits = candidate
    assert candidate == (move, weight, visits) == ("a1", 0.5, 7)
    for copy in pickle.loads(pickle.dumps(candidate)), candidate._replace(visits=8):
        assert (copy.move, copy.value, copy.prior) == ("a1", 0.25, 0.1)
    assert Candidate("a1").value is Candidate._make(["a1", None, None]).prior is None
