"""Engines that speak only a part of the protocol, and what they are told."""

import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import hexlab
from hexlab import Board, Clock, HexlabError, load_player
from hexlab.cli.main import main
from hexlab.players.outside import pool, transcript
from hexlab.store import engine_logs
from tests.processes import eventually

ENGINE = str(Path(__file__).with_name("plain_engine.py"))
SMALL = {"games": 4, "size": 4, "jobs": 1, "progress": False}
BOARD = Board.from_moves(["c3"], size=5)
MOHEX = "benzene", "time_left", "param_mohex", "param_dfpn"

pytestmark = pytest.mark.usefixtures("no_report")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hexlab.players.outside.dialect._SECOND_REPLY_SECONDS", 0.5)
    yield
    pool.stop_idle_engines()


def engine(*habits, player="htp", **settings):
    command = [sys.executable, "-I", "-S", ENGINE, str(Path("heard").absolute()), *habits]
    return {"player": player, "command": command, "_outputs_": ["heard"]} | settings


def started(*habits, **settings):
    settings = engine(*habits, **settings)
    return closing(load_player(settings.pop("player"), **settings))


def heard(*starts):
    return [
        line for line in Path("heard").read_text().splitlines() if line.startswith(starts or "")
    ]


@pytest.mark.parametrize(
    "habits", [["one-size"], ["no-clear"], ["silent"], ["slow"], ["silent", "no-clear"]]
)
def test_an_engine_with_a_habit_plays_whole_games(habits):
    games = hexlab.match(engine(*habits), "random", **SMALL | {"games": 2}).games
    assert set(games.reason) == {"connected"}


def test_each_question_is_asked_once():
    hexlab.match(engine("one-size", "no-clear"), "random", **SMALL)
    assert heard("boardsize 4 4", "clear_board") == ["boardsize 4 4", "clear_board"]


@pytest.mark.parametrize(
    ("habits", "rules", "message"),
    [
        (["never-clear"], {}, "has no 'clear_board', and 'boardsize' does not clear"),
        ([], {"swap": True}, "the swap rule: it does not take 'param_game allow_swap 1'"),
        (["silent"], {"swap": True}, "the swap rule: it does not take 'param_game allow_swap 1'"),
        ([], {"clock": 60}, "its clock: it does not take 'time_settings 60 0 0' or 'time_left'"),
        (["time_left"], {"clock": {"seconds": 9, "increment": 1}}, "the increment: .*fischer 9"),
        (["time_left"], {"clock": 0.5}, "cannot keep a clock of 0.5 s"),
        (MOHEX, {"clock": 5}, r"cannot keep a clock of 5 s, since MoHex.*\s.*4x4, give it 17 s"),
    ],
)
def test_an_engine_that_cannot_play_by_the_rules_stops_the_run_at_once(habits, rules, message):
    with pytest.raises(HexlabError, match=message):
        hexlab.match(engine(*habits), "random", out="run", **SMALL | rules)
    assert not heard("genmove")
    assert not Path("run").exists()


def test_an_engine_may_know_the_rules_from_elsewhere():
    told = engine(knows=["swap", "clock"])
    run = hexlab.match(told, "random", swap=True, clock=60, **SMALL)
    assert set(run.games.reason) == {"connected"}


@pytest.mark.parametrize("swap", [False, True])
def test_the_studys_swap_rule_replaces_a_set_up_line(swap):
    contrary = engine("param_game", setup=[f"param_game allow_swap {not swap:d}"])
    hexlab.match(contrary, "random", swap=swap, **SMALL)
    assert heard("param_game")[-1] == f"param_game allow_swap {swap:d}"


@pytest.mark.parametrize(
    ("habits", "clock", "told"),
    [
        (["time_left", "time_settings"], Clock(59.9, 30), ["black 30 0", "white 59 0"]),
        (["time_left", "benzene"], Clock(59.9, 30), ["black 30", "white 59"]),
        (["time_left"], Clock(0.99, 0), ["black 1 0", "white 1 0"]),
        (["time_left", "kata-time_settings"], Clock(0.9, 0, 2), ["black 0.001 0", "white 0.900 0"]),
        (MOHEX, Clock(60, 30), ["black 30", "white 42"]),  # 12 more moves may take 1.5 s each
        (MOHEX, Clock(60, 30, 2), ["black 30", "white 66"]),
    ],
)
def test_the_time_is_told_in_the_engines_dialect(habits, clock, told):
    with started(*habits) as player:
        player.choose(BOARD, None, clock)
    assert heard()[-3:] == [*(f"time_left {each}" for each in told), "genmove white"]


@pytest.mark.parametrize(("size", "share"), [(9, 1 / 5), (10, 1 / 5), (11, 1 / 8), (13, 1 / 13.5)])
@pytest.mark.parametrize(("seconds", "increment"), [(5, 2), (5, 30), (140, 0), (60, 1)])
def test_mohex_keeps_its_clock_even_if_every_search_is_unstable(size, share, seconds, increment):
    board, left = Board(size), seconds
    with started(*MOHEX) as player:
        while not board.winner:
            board = board.play(player.choose(board, None, Clock(left, 10, increment)).move)
            left -= 1.5 * max(share * int(heard("time_left")[-1].split()[2]), 1)
            assert left > 0
            left += increment
            board = board if board.winner else board.play(board.legal_moves[-1])


def test_an_engine_whose_columns_skip_i_stops_the_run_until_that_is_said():
    terms = SMALL | {"size": 11, "games": 20, "out": "run"}
    with pytest.raises(HexlabError, match=r"(?s)each of its first 10 games.*`columns: go`"):
        hexlab.match(engine("go"), "random", **terms)
    assert not len(hexlab.load_run("run").games)
    terms = SMALL | {"size": 11}
    go, plain = (hexlab.match(e, "random", **terms) for e in (engine("go", columns="go"), engine()))
    assert list(go.games.moves) == list(plain.games.moves)
    assert set(go.games.reason) == {"connected"}
    with pytest.raises(HexlabError, match="`columns: hex`"):
        hexlab.match(engine(columns="go"), "random", **terms)


def test_a_reply_without_its_empty_line_is_named():
    with pytest.raises(HexlabError, match="wrote '=', but a reply must end with an empty line"):
        hexlab.match(engine("terse", timeout=1, start_timeout=1), "random", **SMALL)


@pytest.mark.skipif(sys.platform == "win32", reason="a script's first line means nothing there")
@pytest.mark.parametrize(
    ("first_line", "cause"),
    [
        (b"#!/bin/sh\r\n", "Windows line ends"),
        (b"#!/usr/bin/env sh\r\n", "Windows line ends"),
        (b"\xef\xbb\xbf#!/bin/sh\n", "byte-order mark"),
        (b"#!/no/python\n", "names /no/python, which does not exist"),
    ],
)
def test_a_launcher_with_a_faulty_first_line_is_named(first_line, cause):
    Path("launch").write_bytes(first_line)
    Path("launch").chmod(0o755)
    with pytest.raises(HexlabError, match=cause):
        hexlab.match({"player": "htp", "command": ["./launch"]}, "random", **SMALL)


def test_options_reach_an_engine_as_they_were_typed_and_a_class_as_values():
    typed = {"net": "0010", "nodes": "1e5", "tc": "1:30", "book": "off", "c": "0.50", "x": "true"}
    options = ", ".join(f"set {name}: {text}" for name, text in typed.items())
    Path("player").mkdir()
    Path("player/own.yaml").write_text(f"_target_: mine.Own\noptions: {{{options}}}")
    Path("mine.py").write_text(
        "class Own:\n def __init__(self, options): self.options = options\n def choose(self): pass"
    )
    values = load_player("own", config_dir=".").options.values()
    assert list(values) == [10, 100_000, 90, False, 0.5, True]

    Path("study.yaml").write_text(f"a: {engine('set', 'level')}\na.options: {{{options}}}")
    small = ["b=random", "size=3", "games=2", "jobs=1"]
    assert main(["run", "study.yaml", "a.options.level=1.10,007,1e-05", *small, "out=run"]) == 0
    sent = {f"set {name} {text}" for name, text in typed.items()}
    sent |= {"level 1.10", "level 007", "level 1e-05"}
    assert set(heard("set", "level")) == sent
    Path("heard").unlink()
    assert main(["run", "run/config.yaml", "out=again"]) == 0
    assert set(heard("set", "level")) == sent
    assert list(hexlab.load_run("again").summary["a.options.level"]) == [1.1, "007", 1e-05]


def test_an_increment_is_not_replaced_by_a_later_command():
    clock = {"seconds": 60, "increment": 0.5}
    hexlab.match(engine("kata-time_settings", "time_settings"), "random", clock=clock, **SMALL)
    assert set(heard("kata", "time_settings")) == {"kata-time_settings fischer 60.000 0.500"}


def test_mohex_gets_its_playouts_or_else_its_clock():
    with started(*MOHEX, player="mohex", playouts=300) as player:
        player.choose(BOARD, None)
        assert heard("param_mohex max_games", "param_mohex use_time") == [
            "param_mohex max_games 300"
        ]
        player.choose(BOARD, None, Clock(60, 60))
    assert heard("param_mohex max_games", "param_mohex use_time")[1:] == [
        "param_mohex max_games 20000000",
        "param_mohex use_time_management 1",
    ]


@pytest.mark.parametrize(("base", "kind"), [("htp", "Htp"), ("mohex", "Mohex")])
def test_a_users_own_mohex_file_takes_the_place_of_the_built_in_one(base, kind):
    Path("mine/player").mkdir(parents=True)
    Path("mine/player/mohex.yaml").write_text(f"defaults: [{base}, _self_]\ncommand: [own]")
    player = load_player("mohex", config_dir="mine")
    assert (type(player).__name__, player.command) == (kind, ["own"])


def the_engine():
    children = psutil.Process().children(recursive=True)
    return [each for each in children if ENGINE in each.cmdline()][-1]


def test_pondering_is_charged():
    with started("ponder") as player:
        board = BOARD.play(player.choose(BOARD, None).move)
        before = sum(the_engine().cpu_times()[:2])
        assert eventually(lambda: sum(the_engine().cpu_times()[:2]) > before + 0.3)
        assert player.choose(board.play("e5"), None).seconds >= 0.3


def test_under_a_clock_an_engine_cannot_ponder():
    with started("ponder", "time_left") as player:
        board = BOARD.play(player.choose(BOARD, None, Clock(60, 60)).move)
        time.sleep(1)
        assert player.choose(board.play("e5"), None, Clock(60, 60)).seconds < 0.2


def test_options_are_settings():
    tunable = engine("level", "set", "{word}", setup=["set depth {depth} {kept}"])
    tunable["options"] = {"word": "fast", "depth": 2}
    run = hexlab.sweep({"a.options.level": [1, 2]}, a=tunable, b="random", **SMALL)
    assert list(run.summary["a.options.level"]) == [1, 2]
    assert set(heard("level", "set", "word")) == {"level 1", "level 2", "set depth 2 {kept}"}
    tuned = hexlab.tune({"a.options.depth": range(1, 9)}, a=tunable, **SMALL | {"games": 12})
    assert f"set depth {tuned.best['a.options.depth']} {{kept}}" in heard("set")


def test_an_option_cannot_become_a_second_command():
    with pytest.raises(HexlabError, match="line break"):
        hexlab.match(engine(options={"level": "1\nquit"}), "random", **SMALL)


def logs():
    return [file.read_text("utf-8") for file in sorted(Path("run/engines").glob("*.log"))]


def test_the_log_has_the_dialogue_and_the_standard_error():
    Path("工作").mkdir()
    player = engine("{word}", options={"word": "fast"}, working_dir="工作")
    hexlab.match(player, "random", log_engines=True, out="run", **SMALL)
    assert len(logs()) == 4
    assert all(" > genmove " in each and " < = " in each for each in logs())
    (start,) = (line for each in logs() for line in each.splitlines() if " ! started in " in line)
    assert start.endswith(" with ['fast']")
    assert f"started in {Path.cwd()} with" not in start


def test_the_log_has_limits(monkeypatch, caplog):
    monkeypatch.setattr(transcript, "MAX_BYTES", 100)
    monkeypatch.setattr(engine_logs, "MAX_BYTES", 400)
    run = hexlab.match(engine(), "random", log_engines=True, out="run", **SMALL)
    assert len(run.games) == 4
    assert [each.endswith("100 bytes for a game.)\n") for each in logs()] == [True, True]
    assert caplog.text.count("has reached its limit of 400 bytes") == 1


@pytest.mark.parametrize(
    ("a", "settings", "message"),
    [
        ("uct", {"log_engines": True, "out": "run"}, "no player is an engine"),
        (None, {"log_engines": True}, "needs a run folder"),
        (None, {"a.working_dir": "nowhere"}, "there is no folder .*nowhere"),
    ],
)
def test_settings_that_cannot_work_are_refused(a, settings, message):
    with pytest.raises(HexlabError, match=message):
        hexlab.match(a or engine(), "random", **SMALL | settings)
