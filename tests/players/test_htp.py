import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import hexlab
from hexlab import Board, HexlabError
from hexlab.config.overrides import parse_overrides
from hexlab.config.settings import overridden
from hexlab.config.studies import plan_study
from hexlab.config.study_files import read_study
from hexlab.players.htp import Htp
from hexlab.players.outside import pool
from hexlab.players.protocol import EngineCrashError, ForfeitError
from hexlab.support.yaml_files import to_yaml
from tests.processes import eventually, is_alive

FAKE = str(Path(__file__).with_name("fake_engine.py"))
BOARD = Board.from_moves(["c3"], size=5)


class Fake:
    def __init__(self, log):
        self.log = log
        log.touch()

    def command(self, *fault):
        return [sys.executable, "-I", "-S", FAKE, str(self.log), *fault]

    def player(self, *fault, setup=(), timeout=30, **rest):
        return Htp(command=self.command(*fault), setup=list(setup), timeout=timeout, **rest)

    def move(self, *fault, board=BOARD, **settings):
        with closing(self.player(*fault, **settings)) as player:
            return player.choose(board, None)

    def match(self, *fault, timeout=30, **settings):
        player = {"player": "htp", "command": self.command(*fault), "timeout": timeout}
        player |= {"start_timeout": 1, "_outputs_": [self.log.name]}
        settings = {"games": 2, "size": 4, "openings": "none", "jobs": 1} | settings
        return hexlab.match(player, "random", **settings)

    def heard(self):
        return [line.split(" ", 1)[1] for line in self.log.read_text("utf-8").splitlines()]

    def pids(self):
        return {int(line.split()[0]) for line in self.log.read_text("utf-8").splitlines()}

    def all_end(self):
        return eventually(lambda: not any(map(is_alive, self.pids())))


@pytest.fixture
def fake(tmp_path):
    fake = Fake(tmp_path / "log; of $ENGINE 甲")
    yield fake
    pool.stop_idle_engines()
    assert fake.all_end()


def test_one_engine_plays_game_after_game(fake):
    for _ in range(2):
        with closing(fake.player(setup=["param x 1 # why", "", "# remark"])) as player:
            assert player.choose(BOARD, None).move == "a1"
            assert player.choose(BOARD.play("a1").play("b1"), None).move == "c1"
    game = ["boardsize 5 5", "clear_board", "play black c3", "genmove white"]
    assert fake.heard() == ["param x 1", *[*game, "play black b1", "genmove white"] * 2]
    assert len(fake.pids()) == 1


def test_two_sides_have_two_engines(fake):
    with closing(fake.player()) as black, closing(fake.player()) as white:
        white.choose(Board(3).play(black.choose(Board(3), None).move), None)
    assert len(fake.pids()) == 2


def test_a_swap_is_sent_as_a_new_position(fake):
    board = Board.from_moves(["b1", "swap-pieces"], size=5, swap=True)
    with closing(fake.player()) as player:
        player.choose(Board(5, swap=True), None)
        player.choose(board, None)
    assert fake.heard()[2] == "param_game allow_swap 1"
    assert fake.heard()[-3:] == ["clear_board", "play white a2", "genmove black"]


@pytest.mark.parametrize("word", ["swap-pieces", "SWAP-SIDES"])
def test_an_engine_may_swap(fake, word):
    assert fake.move(f"say:{word}", board=Board(5, swap=True).play("c3")).move == "swap-pieces"


@pytest.mark.parametrize(("fault", "move"), [("flood", "a1"), ("windows", "e5")])
def test_harmless_habits(fake, fault, move):
    assert fake.move(fault).move == move


def test_time_is_the_cpu_time_of_the_engine_and_its_children(fake):
    assert fake.move("nap").seconds < 0.15
    if sys.platform == "linux":  # the others do not tell the time of a child that has ended
        assert fake.move("delegate").seconds > 0.15


@pytest.mark.parametrize(
    ("answer", "reason", "engines"),
    [
        ("resign", "resign", 1),
        ("PASS", "resign", 1),
        ("c3", "illegal", 2),
        ("?!", "illegal", 2),
        ("swap", "illegal", 2),
    ],
)
def test_forfeits_and_the_restart_after_a_fault(fake, answer, reason, engines):
    for _ in range(2):
        with pytest.raises(ForfeitError) as forfeit:
            fake.move(f"say:{answer}")
        assert forfeit.value.reason == reason
    assert len(fake.pids()) == engines


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (["die"], "exited with status 3 at 'genmove white'"),
        (["die", "boardsize"], "exited with status 3 at 'boardsize 5 5'"),
        (["abandon"], "exited with status 3"),
        (["garbage"], r"wrote 'Segmentation  \[31mfault', which is not an HTP reply"),
        (["endless"], "over 1,000,000 bytes"),
        (["refuse", "play"], "refused 'play black c3': no thanks"),
    ],
)
def test_crashes_show_the_end_of_standard_error(fake, fault, message):
    with pytest.raises(EngineCrashError, match=message) as crash:
        fake.move(*fault)
    assert str(crash.value).endswith(f"about to {fault[0]}")


def test_an_engine_that_never_gets_ready_has_crashed(fake):
    with pytest.raises(EngineCrashError, match="did not answer 'boardsize 5 5'"):
        fake.move("hang", "boardsize", timeout=0.3, start_timeout=0)


def test_a_refused_setup_line_is_the_users_mistake(fake):
    with pytest.raises(HexlabError, match="refused 'param x 1'") as error:
        fake.move("refuse", "param", setup=["param x 1"])
    assert not isinstance(error.value, EngineCrashError)


def test_an_idle_engine_is_told_to_quit(fake, monkeypatch):
    monkeypatch.setattr(pool._idle, "_seconds", 0.01)
    fake.move()
    assert fake.all_end()
    assert fake.heard()[-1] == "quit"


def test_a_hung_engine_does_not_outlive_a_killed_owner(fake):
    script = (
        "import sys; from hexlab import Board; from hexlab.players.htp import Htp;"
        "Htp(command=sys.argv[1:], setup=[], timeout=100).choose(Board(), None)"
    )
    with subprocess.Popen([sys.executable, "-c", script, *fake.command("hang")]) as owner:
        hung = eventually(lambda: "child" in fake.heard())
        owner.kill()
    assert hung
    assert fake.all_end()


@pytest.mark.parametrize(("fault", "reason"), [("hang", "timeout"), ("say:resign", "resign")])
def test_a_run_counts_forfeits(fake, fault, reason):
    run = fake.match(fault, timeout=0.3 if fault == "hang" else 30)
    assert list(run.games.reason) == [reason] * 2
    assert (run.summary.a_wins[0], run.summary.forfeits[0]) == (0, 2)


def test_a_run_plays_a_crashed_game_again_and_leaves_no_engine(fake):
    assert list(fake.match("die-once", on_crash="replay").games.reason) == ["connected"] * 2
    assert len(fake.pids()) == 2
    assert not any(map(is_alive, fake.pids()))


def test_a_run_stops_when_the_engine_keeps_crashing(fake):
    with pytest.raises(HexlabError, match=r"(?s)crashed 3 times.*status 3.*about to die"):
        fake.match("die", on_crash="replay")


def test_a_missing_program_fails_before_anything_is_written(tmp_path):
    missing = {"player": "htp", "command": [str(tmp_path / "mohex"), "--threads", 1]}
    with pytest.raises(HexlabError, match=r"mohex.* was not found"):
        hexlab.match(missing, "random", out=tmp_path / "run")
    assert not list(tmp_path.iterdir())


def test_hexlab_plays_itself_through_htp():
    served = {"player": "htp", "command": [sys.executable, "-m", "hexlab", "htp", "greedy"]}
    settings = {"games": 12, "size": 5, "swap": True, "openings": "random", "jobs": 1}
    games = hexlab.match(served, "greedy", **settings).games
    assert set(games.reason) == {"connected"}
    # The same deterministic player sits on both sides, so both games of a pair are the same.
    for _, pair in games.groupby("pair"):
        assert len(set(map(tuple, pair.moves))) == 1
    assert {"swap-pieces" in moves for moves in games.moves} == {True, False}


@pytest.mark.parametrize("command", ["genmove", "play", "clear_board"])
def test_an_engine_that_answers_twice_has_broken_the_protocol(fake, command):
    with (
        closing(fake.player("twice", command)) as player,
        pytest.raises(EngineCrashError, match="answered twice"),
    ):
        board = BOARD.play(player.choose(BOARD, None).move)
        player.choose(board.play("e5"), None)


def test_the_first_move_may_take_longer(fake):
    assert fake.move("load", timeout=0.5).move == "a1"


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("a: {player: htp, command: [e, 1.10, 010, 1:30, no, 1e3]}", []),
        ("a: typed\nconfig_dir: .", []),
        ("a: htp", ["a.command=[e,1.10,010,1:30,no,1e3]"]),
        ("games: 2", ["a={player:htp,command:[e,1.10,'010',1:30,no,1e3]}"]),
    ],
)
def test_arguments_are_passed_as_typed(tmp_path, file, words):
    (tmp_path / "player").mkdir()
    (tmp_path / "player/typed.yaml").write_text(
        "defaults: [htp]\ncommand: [e, 1.10, 010, 1:30, no, 1e3]"
    )
    for _ in range(2):
        (tmp_path / "study.yaml").write_text(file)
        plan = plan_study(
            overridden(read_study(str(tmp_path / "study.yaml")), parse_overrides(words))
        )
        assert plan.study.pairings[0].a.settings["command"] == [
            "e",
            "1.10",
            "010",
            "1:30",
            "no",
            "1e3",
        ]
        file, words = to_yaml(plan.config), []


@pytest.mark.parametrize(
    "study", ["a: {player: htp, command: [./e.py, x.py, x]}", "a: own\nconfig_dir: ."]
)
def test_a_program_is_looked_for_beside_its_file_first(tmp_path, monkeypatch, study):
    monkeypatch.chdir(tmp_path)
    (there := tmp_path / "there").joinpath("player").mkdir(parents=True)
    (there / "player/own.yaml").write_text("defaults: [htp]\ncommand: [./e.py, x.py, x]")
    (there / "study.yaml").write_text(study)
    Path("e.py").touch(0o755)

    def command():
        return plan_study(read_study("there/study.yaml")).study.pairings[0].a.settings["command"]

    assert command() == ["e.py", "x.py", "x"]
    for name in "e.py", "x.py", "x":
        (there / name).touch(0o755)
    assert command() == ["there/e.py", "there/x.py", "x"]


def test_an_engine_that_hangs_loses_on_the_clock(fake):
    games = fake.match("hang", clock=0.3).games
    assert list(games.reason) == ["timeout"] * 2
    assert not games.a_won.any()
