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
from hexlab.compiler import hooks
from hexlab.config.players import resolve_player
from hexlab.evaluation.chances import measured_slope
from hexlab.identity.compiled import code_key
from hexlab.parts.part import read_part
from tests.positions import board_of, random_game

pytestmark = pytest.mark.usefixtures("no_report", "without_processes")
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
    assert set(own.moves.phase.dropna()) == {"alphabeta", "uct", "forced"}
    np.testing.assert_allclose(own.moves.score, built_in.moves.score, atol=1e-9)


@pytest.mark.with_processes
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
    settings["resume"] = True
    assert play(scaled(1)).games.moves[0][0] == "a1"
    play(scaled(1))
    with pytest.raises(HexlabError, match="a's code has changed"):
        play(scaled(-1))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (
            "evaluation=resistence",
            "should be resistance, distance, two_distance, connections or a custom",
        ),
        ("evaluation=nowhere.f", "there is no module 'nowhere'"),
        ("evaluation=own_parts.center", "has no function 'center'; did you mean 'centre'"),
        ("evaluation=own_parts.one_argument", "own_parts.one_argument must take (cells, mover)"),
        ("playout=own_parts.centre", "own_parts.centre must take (cells, mover, seed)"),
        ("evaluation=own_parts.nan", "own_parts.nan must return a number, not nan"),
        ("evaluation=own_parts.text", "own_parts.text must return a number, not 'good'"),
        ("evaluation=own_parts.jitted_nan", "jitted_nan must return a number, not nan"),
        ("evaluation=own_parts.jitted_pair", "jitted_pair must return a number, not "),
        ("evaluation=own_parts.uses_python", "own_parts.uses_python does not compile: "),
        ("playout=own_parts.nan", "own_parts.nan must return 0 to 1, not nan"),
        ("selection=own_parts.misspelled", "unknown argument 'vists'; did you mean 'visits'"),
        ("selection=own_parts.unguarded", "unguarded returned NaN for mean=0.5, visits=0"),
        ("selection=own_parts.jitted_unguarded", "NaN for mean=0.5, visits=0, parent_visits=1"),
        ("playout=own_parts.leaning", "must take (cells, mover, seed) before its setting towards"),
        ("selection.c=1", "ucb1 has no setting 'c'"),
        ("selection={name:amaf,bais:1}", "amaf has no setting 'bais'; did you mean 'bias'"),
        ("selection={name:amaf,bias:low}", "amaf needs a finite number for bias, not 'low'"),
        ("widening.start=0", "a.widening.start=0: should be greater than or equal to 1"),
        ("evaluation.bridge=-1", "resistance needs a number of 0 or more for bridge"),
        ("evaluation.links=near", "links should be a custom module.function"),
        ("evaluation.cell_resistance=own_parts.negative", "negative returned -1.0 at [0, 0]"),
        ("evaluation.cell_resistance=own_parts.small", "small must return a 5x5 array"),
        ("evaluation.cell_resistance=own_parts.jitted_small", "small must return a 5x5 array"),
        ("evaluation.links=own_parts.off_the_board", "(3, 99, 1), but an end is off the board"),
        ("evaluation.links=own_parts.too_many", "a cell may have at most 36 such links"),
        ("evaluation.links=own_parts.text", "text must return a list of (cell, cell, resistance)"),
        ("reply=own_parts.same_cell", ", which is taken"),
        ("reply=own_parts.jitted_same_cell", ", which is taken"),
        ("reply=own_parts.far_away", "with 99, which is neither a cell nor -1"),
        ("reply=own_parts.half", "half must return a whole number, not float64"),
        ("reply=own_parts.past_the_edge", "past_the_edge used an index past the end"),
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


def test_a_faulty_prior_is_named_and_a_reply_needs_the_built_in_playout(parts):
    settings = SMALL | {"config_dir": parts}
    with pytest.raises(HexlabError, match=r"own_parts\.negative gave .. the weight -1\.0"):
        hexlab.match(**settings, **{"a.selection": "puct", "a.prior": "own_parts.negative"})
    with pytest.raises(HexlabError, match="reply is part of the built-in playout"):
        hexlab.match(**settings, **{"a.reply": "bridges", "a.playout": "own_parts.coin"})


@pytest.mark.slow
@pytest.mark.with_processes
def test_a_parts_parameters_are_swept_stored_and_repeated(parts, tmp_path):
    settings = SMALL | {"a.selection": "own_parts.ucb", "a.threshold": 0, "config_dir": parts}
    run = hexlab.sweep({"a.selection.c": [0, 5]}, **settings | {"jobs": 2}, out=tmp_path / "run")
    first, second = run.games.groupby("a.selection.c").moves
    assert list(first[1]) != list(second[1]) and set(run.summary.a) == {"phased"}
    assert run.study.pairings[1].a.settings["selection"] == {
        "_target_": "own_parts.ucb",
        "c": 5.0,
        "tries": 1,
    }
    assert main(["run", str(tmp_path / "run/config.yaml"), "jobs=1", f"out={tmp_path / 'b'}"]) == 0
    assert list(hexlab.load_run(tmp_path / "b").games.moves) == list(run.games.moves)


def test_every_kind_of_part_gets_its_parameters(parts):
    def decide(name, **settings):
        player = load_player(name, config_dir=parts, **settings)
        return player.choose(Board(5), np.random.default_rng(0))

    assert decide("greedy", evaluation={"_target_": "own_parts.leaning", "towards": 3}).move == "d1"
    rule = {"phase_rule": "own_parts.until"}
    assert decide("phased", **rule).phase == "alphabeta"
    assert decide("phased", **{"phase_rule.move": 1}, **rule).phase == "uct"
    circuit = {"evaluation.cell_resistance": "own_parts.sideways"}
    flat = decide("greedy", **circuit, **{"evaluation.cell_resistance.factor": 0})
    weights = [[each.weight for each in d.candidates] for d in (flat, decide("greedy", **circuit))]
    assert weights[0] == pytest.approx([each.weight for each in decide("greedy").candidates])
    assert weights[0] != pytest.approx(weights[1])


def test_parameters_show_in_labels_and_a_default_is_the_same_player(no_report):
    amaf = {"player": "uct", "playouts": 9, "selection": "amaf"}
    players = [amaf | {"selection": {"name": "amaf", "bias": bias}} for bias in (0.001, 1)]
    study = hexlab.tournament(players, size=3, games=2, jobs=1).study
    assert [each.label for each in study.pairings[0].players] == [
        "uct selection.bias=0.001",
        "uct selection.bias=1",
    ]
    assert study.pairings[0].a.id == resolve_player(amaf).id != study.pairings[0].b.id
    renamed = resolve_player(players[1], {"selection": "puct"})
    assert renamed.settings["selection"] == "puct"


@pytest.mark.parametrize(
    ("grid", "settings"),
    [
        ({"a.prior": ["uniform", "resistance", lambda cells, mover: cells]}, {}),
        ({"a.exploration": [1, 2]}, {"a.selection": "ucb1_tuned"}),
    ],
)
def test_what_the_rule_does_not_take_cannot_be_swept(grid, settings):
    with pytest.raises(HexlabError, match="the selection rule does not take it"):
        hexlab.sweep(grid, a="uct", **settings)


def test_a_parts_parameter_can_be_tuned(parts, tmp_path):
    settings = {"a": "uct", "b": "uct", "a.playouts": 30, "b.playouts": 30, "size": 4, "jobs": 1}
    settings |= {"a.selection": "own_parts.ucb", "config_dir": parts, "out": tmp_path}
    hexlab.tune({"a.selection.c": "interval(0,2)"}, games=80, **settings)
    assert "own_parts.ucb" in (tmp_path / "best.yaml").read_text()


_RULE = """
import numba, numpy as np
import edited_helpers
FACTOR = {factor}
TABLE = np.array([{entry}])

@numba.njit
def liked(cells, mover):
    return cells.ravel()[edited_helpers.cell() + FACTOR + TABLE[0]] == 1
"""
_HELPERS = "import numba\n@numba.njit\ndef cell():\n    return {cell}\n"


@pytest.mark.slow
def test_an_edited_part_never_gets_its_old_code_and_the_same_one_is_compiled_once(tmp_path):
    def play(factor=0, entry=0, cell=0):
        (tmp_path / "edited.py").write_text(_RULE.format(factor=factor, entry=entry))
        (tmp_path / "edited_helpers.py").write_text(_HELPERS.format(cell=cell))
        hooks._compiled_steps.clear()  # as in a new process
        player = load_player("greedy", evaluation="edited.liked", config_dir=tmp_path)
        move = player.choose(Board(3), None).move
        ((_, step),) = hooks._compiled_steps.values()
        return move, step.cache_hits

    moves = [play()[0], play(factor=1)[0], play(entry=2)[0], play(cell=3)[0]]
    assert moves == ["a1", "b1", "c1", "a2"] and play() == ("a1", 1)


@numba.experimental.jitclass([])
class Counter:
    def __init__(self):
        pass


@numba.njit("uint64(uint64)")
def top_bit(bits):
    return bits >> np.uint64(63)


def test_helpers_keep_their_types_and_a_jitclass_is_never_cached():
    @numba.njit
    def typed(cells, mover):
        return cells[0, top_bit(-1)] == 1

    assert load_player("greedy", evaluation=typed).choose(Board(3), None).move == "b1"
    assert code_key(typed) and code_key(numba.njit(lambda: Counter())) is None


def test_the_slope_follows_a_changed_global():
    scale = [1.0]

    def central(cells, mover):
        return scale[0] * np.array([0, 1, -1])[cells].ravel() @ [1, 2, 4, 2, 5, 2, 4, 2, 1]

    part = read_part("evaluation", central)
    first, scale[0] = measured_slope(part, 3), 100.0
    assert measured_slope(part, 3) == pytest.approx(first / 100) and first > 0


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


def test_a_candidate_unpacks_to_and_compares_by_all_its_fields():
    candidate = Candidate("a1", 0.5, 7, value=0.25, prior=0.1)
    assert tuple(pickle.loads(pickle.dumps(candidate))) == ("a1", 0.5, 7, 0.25, 0.1)
    assert candidate != candidate._replace(value=0.75)
