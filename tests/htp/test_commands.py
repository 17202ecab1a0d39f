from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexlab
from hexlab.cli.main import main
from hexlab.config.players import resolve_player
from hexlab.htp.commands import Commands
from hexlab.htp.framing import serve

pytestmark = pytest.mark.usefixtures("without_processes")

RANDOM = resolve_player("random")


def talk(script, spec=RANDOM, **options):
    output = BytesIO()
    serve(Commands(spec, **options).execute, BytesIO(script.replace("; ", "\n").encode()), output)
    *replies, rest = output.getvalue().decode().split("\n\n")
    assert rest == ""
    return [reply.strip() for reply in replies]


def drawn(black, white, size=3):
    return f"= \n{hexlab.Board.from_stones(black, white, size=size, to_move='black')}"


class Scripted:
    def __init__(self, answer):
        self.answer = answer

    def choose(self, board, rng):
        return self.answer or 1 / 0


def test_ids_comments_and_administration():
    script = "\ufeff1 protocol_version\r\n\n# hello\n 22\tNAME # who?\nknown_command undo; 7 fly; 8"
    replies = ["=1 2", "=22 hexlab random", "= true", "?7 unknown command", "?8 unknown command"]
    assert talk(f"{script}; known_command fly; quit; name") == [*replies, "= false", "="]
    assert {"genmove", "list_commands", "final_score"} < set(talk("list_commands")[0].split())


def test_stones_in_any_order_and_undo():
    replies = talk("boardsize 3 3; play W A1; play white b1; play b c3; undo; showboard")
    assert replies == [*"=====", drawn([], ["a1", "b1"])]


@pytest.mark.parametrize(
    ("move", "options", "board"),
    [
        ("swap-pieces", {}, drawn([], ["a2"])),
        ("swap-sides", {}, drawn(["b1"], [])),
        ("swap-pieces", {"benzene_swap": True}, drawn(["b1"], [])),
    ],
)
def test_swaps(move, options, board):
    script = f"boardsize 3; play b b1; play w {move}; showboard; play b {move}; undo; showboard"
    shown, again, _, undone = talk(script, **options)[3:]
    assert (shown, again[0], undone) == (board, "?", drawn(["b1"], []))


def test_the_player_swaps_only_when_allowed():
    swapper = resolve_player(Scripted("swap-pieces"))
    replies = talk("play b f6; genmove w; param_game allow_swap 1; genmove w", swapper)
    assert (replies[1][0], replies[3]) == ("?", "= swap-pieces")


def test_a_game_to_its_end():
    script = "boardsize 2; final_score; play b a1; play b a2; final_score; genmove w; clear_board"
    replies = talk(f"{script}; final_score")
    assert (replies[1], *replies[4:]) == ("= cannot score", "= B+", "= resign", "=", replies[1])


def test_genmove_plays_for_the_colour_asked():
    script = "boardsize 3; play b a1; play b a2; genmove b; final_score"
    assert talk(script, resolve_player("greedy"))[3:] == ["= a3", "= B+"]


def test_a_seed_repeats_the_moves():
    script = "genmove b; genmove w; genmove b"
    assert talk(script, seed=1) == talk(script, seed=1) != talk(script, seed=2)


@pytest.mark.with_processes
def test_a_failing_player_does_not_end_the_session(capsys):
    failure, name = talk("genmove b; name", resolve_player(Scripted(None)))
    assert failure.startswith("? Scripted failed") and name == "= hexlab Scripted"
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_analysis_agrees_with_the_api():
    board = hexlab.Board.from_moves(["b2", "a1"], size=4)
    listed = talk("hexgui-analyze_commands")[0].removeprefix("= ").splitlines()
    commands = [line.split("/")[2].replace("%m", "black") for line in listed]
    replies = talk("; ".join(["boardsize 4", "play b b2", "play w a1", *commands]))[3:]
    value, after, candidates, *_ = (reply.split()[1:] for reply in replies)
    assert float(value[1]) == pytest.approx(hexlab.evaluate(board), rel=1e-5)
    shown = dict(zip(after[::2], map(float, after[1::2]), strict=True))
    assert shown == pytest.approx(hexlab.evaluate_moves(board), abs=1e-3)
    assert (candidates[0], candidates[1]) == (min(shown, key=shown.get), "1.00")


@pytest.mark.parametrize(
    "command",
    [
        *["play b a1", "play b d4", "play red b1", "play b", "play b b1 c1", "play b swap-pieces"],
        *["boardsize 20", "boardsize 3 4", "boardsize x", "genmove", "genmove x", "quit now"],
        *["param_game allow_swap yes", "time_left b soon", "hexlab-candidates x"],
        pytest.param("boardsize " + "9" * 5000, id="huge size"),
        pytest.param("play b b1" + " " * 30_000 + "x", id="long line"),
    ],
)
def test_a_bad_command_changes_nothing(command):
    refusal, board = talk(f"boardsize 3; play b a1; {command}; showboard")[2:]
    assert (refusal[0], board) == ("?", drawn(["a1"], []))


WORDS = [
    *["play b", "play w", "genmove b", "genmove w", "undo", "showboard", "final_score", "² 甲"],
    *["param_game allow_swap 1", "clear_board", "time_left b 30", "hexlab-candidates"],
]
MOVES = ["", "", "", "a1", "b1", "a2", "b2", "swap-pieces", "swap-sides", "resign"]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(MOVES)), max_size=25))
def test_every_command_gets_its_own_reply(commands):
    lines = [f"{number} {word} {move}" for number, (word, move) in enumerate(commands)]
    replies = talk("; ".join(["boardsize 2", *lines]), seed=0)[1:]
    assert [int(reply[1:].split()[0]) for reply in replies] == list(range(len(lines)))
    assert not any("failed" in reply for reply in replies)


def test_an_engine_takes_no_sweep(capsys):
    assert main(["htp", "phased", "threshold=1,2"]) == 2
    assert "threshold has several values" in capsys.readouterr().err


def test_solving_and_connections():
    start = "boardsize 3; play b b2"
    asked = "hexlab-solve; hexlab-connections b; hexlab-must-play; hexlab-inferior"
    solved, links, must_play, inferior = talk(f"{start}; {asked}")[2:]
    assert (solved, must_play) == ("= black", "=")
    assert "top bottom: b1 c1 a3 b3" in links and "b1 B" in inferior
    assert talk("boardsize 3; play b a1; hexlab-winning-moves w; hexlab-solve w")[2:] == [
        "= b2",
        "= white b2",
    ]
    assert talk("hexlab-solve b 0.01; hexlab-winning-moves b 0.01")[0] == "= unknown"


class Watching:
    def __init__(self, expected):
        self.expected = expected and hexlab.Clock(*expected)

    def choose(self, board, rng, clock):
        assert clock == self.expected
        return board.legal_moves[0]


@pytest.mark.parametrize(
    ("script", "clock"),
    [
        ("name", None),
        ("time_settings", None),
        ("time_settings 0 1 0", None),
        ("time_settings 300", (300, 300, 0)),
        ("time_settings 300 0 0; time_left b 20; time_left w 7 0", (20, 7, 0)),
        ("time_settings 300 0 0; time_left b 20; clear_board", (300, 300, 0)),
        ("time_settings 0 30 5", (30, 30, 3)),
        ("time_settings 60 30 5; time_left b 12 2", (12, 60, 3)),
    ],
)
def test_the_player_is_told_its_time(script, clock):
    player = {"_target_": f"{__name__}.Watching", "expected": clock and list(clock)}
    assert talk(f"{script}; genmove b", resolve_player(player))[-1] == "= a1"


def test_time_left_without_seconds_is_a_question():
    replies = talk("time_settings 60; time_left w 5.5; time_left; time_left w")
    assert replies[2:] == ["= Black: 60, White: 5.5", "= 5.5"]
