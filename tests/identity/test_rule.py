"""Stored games count again for a known player, with `--resume` for an unknown one, or never."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import hexlab
from hexlab import HexlabError
from hexlab.cli.main import main

pytestmark = pytest.mark.usefixtures("without_processes")
SMALL = ["b=random", "size=3", "openings=none", "jobs=1", "--config-dir", "mine"]
BOT = """
import os
from pathlib import Path

INDEX = {index}

class Bot:
    def __init__(self, step=0):
        self.step = step

    def choose(self, board, rng):
        trained = Path("checkpoint").exists() + int(os.environ.get("SHIFT", 0))
        return board.legal_moves[(INDEX + trained + self.step) % len(board.legal_moves)]
"""
PART = """
import numba
SIGN = {sign}

@numba.njit
def centre(cells, mover):
    return SIGN * 1.0 * (cells[1, 1] == mover)
"""
JITTED = ["a=greedy", "a.evaluation=ideas.centre"]


@pytest.fixture(autouse=True)
def bot():
    Path("mine/player/bot.yaml").write_text("_target_: bot.Bot\nstep: 0")
    Path("mine/bot.py").write_text(BOT.format(index=0))
    Path("mine/ideas.py").write_text(PART.format(sign=1))


def match(*words):
    has_games = any(word.startswith("games=") for word in words)
    return main(["match", *words, *([] if has_games else ["games=4"]), *SMALL])


def folders():
    return sorted(each.name for each in Path("results").iterdir())


def ctrl_c():
    raise KeyboardInterrupt


@pytest.mark.parametrize("player", [["a=greedy"], JITTED])
def test_a_known_player_goes_on_without_a_word(played, player):
    for words in [], [], ["out=run"], ["out=run", "games=6"]:
        assert match(*player, *words) == 0
    assert len(played) == 4 + 6 and len(folders()) == 1


def test_an_unknown_player_plays_anew_unless_the_user_says_resume(played):
    for words in ["--resume"], [], ["--resume"]:
        assert match("a=bot", *words) == 0
    first, second = folders()
    assert second == f"{first}-2" and len(played) == 8


def test_resume_never_falls_back_to_an_earlier_folder(played, capsys):
    for _ in range(2):
        assert match("a=bot") == 0
    latest = folders()[-1]
    Path("results", latest, "run.json").write_text("{}")
    capsys.readouterr()
    assert match("a=bot", "--resume") == 2
    assert latest in capsys.readouterr().err


@pytest.mark.with_processes
def test_with_out_an_unknown_player_is_refused_in_two_lines(played, capsys):
    assert match("a=bot", "out=run") == 0
    capsys.readouterr()
    assert match("a=bot", "out=run", "games=6") == 2
    cause, ways = capsys.readouterr().err.splitlines()
    assert "bot runs plain Python" in cause and "--resume" in ways and "out=FOLDER" in ways
    assert match("a=bot", "out=run", "games=6", "--resume") == 0 and len(played) == 6


@pytest.mark.parametrize(("player", "name"), [(["a=bot"], "bot.INDEX"), (JITTED, "ideas.SIGN")])
@pytest.mark.parametrize("out", [[], ["out=run"]])
def test_a_changed_player_is_refused_with_what_changed(played, capsys, player, name, out):
    assert match(*player, *out) == 0
    Path("mine/bot.py").write_text(BOT.format(index=1))
    Path("mine/ideas.py").write_text(PART.format(sign=-1))
    assert match(*player, *out, "--resume") == 2
    assert f"a's code has changed ({name})" in capsys.readouterr().err
    assert match(*player, *out) == (2 if out else 0)
    assert len(played) == (4 if out else 8)


def test_an_edit_that_is_taken_back_finds_its_old_folder(played):
    for sign in 1, -1, 1:
        Path("mine/ideas.py").write_text(PART.format(sign=sign))
        assert match(*JITTED) == 0
    assert len(played) == 8 and len(folders()) == 2


@pytest.mark.parametrize("command", [["match"], ["tune", "a.step=range(0,3)"], ["run", "all.yaml"]])
def test_after_ctrl_c_the_printed_command_goes_on(played, caplog, command):
    Path("one.yaml").write_text("seed: 1")
    Path("all.yaml").write_text("studies: [one]")
    played.before_game[3] = ctrl_c
    assert main([*command, "a=bot", "a.label=my bot", "games=20", *SMALL]) == 130
    words = shlex.split(caplog.text.splitlines()[-1])
    assert words[-1] == "--resume"
    assert main(words[words.index(command[0]) :]) == 0
    assert len(played) == 20 and len(folders()) == 1


@pytest.mark.parametrize("command", [["tune", "a.step=range(0,3)"], ["run", "all.yaml"]])
def test_the_rule_holds_for_a_tuning_and_a_file_of_studies(played, command):
    Path("one.yaml").write_text("seed: 1")
    Path("all.yaml").write_text("studies: [one]")
    words = [*command, "a=bot", "games=20", *SMALL]
    assert [main(words), main(words), main([*words, "--resume"])] == [0, 0, 0]
    assert len(played) == 40 and len(folders()) == 2
    words.append("out=run")
    assert [main(words), main(words), main([*words, "--resume"])] == [0, 2, 0]
    Path("mine/bot.py").write_text(BOT.format(index=1))
    assert main([*words, "--resume"]) == 2
    assert main([*words, "--resume", "a._version_=1"]) == 0 and len(played) == 60


def test_resume_is_no_key_of_a_study_file(capsys):
    Path("one.yaml").write_text("resume: true")
    assert main(["run", "one.yaml"]) == 2 and "add --resume" in capsys.readouterr().err


@pytest.mark.parametrize("change", ["checkpoint", "environment"])
def test_what_hexlab_cannot_see_never_brings_the_old_games(played, monkeypatch, change):
    assert match("a=bot") == 0
    Path("checkpoint").touch() if change == "checkpoint" else monkeypatch.setenv("SHIFT", "1")
    assert match("a=bot") == 0
    runs = (hexlab.load_run(Path("results", name)) for name in folders())
    assert [run.games.moves[0][0] for run in runs] == ["a1", "b1"]


def test_a_timed_part_whose_constant_comes_from_the_environment_has_changed(capsys, monkeypatch):
    Path("mine/ideas.py").write_text("import os" + PART.format(sign="int(os.environ['SIGN'])"))
    settings = {"b": "random", "size": 3, "games": 2, "config_dir": "mine", "out": "run"}
    player = {"player": "alphabeta", "evaluation": "ideas.centre", "time": 0.001}
    monkeypatch.setenv("SIGN", "1")
    hexlab.match(player, jobs=1, **settings)
    monkeypatch.setenv("SIGN", "-1")
    with pytest.raises(HexlabError, match=r"ideas\.SIGN"):
        hexlab.match(player, jobs=1, **settings)


def test_an_engine_is_unknown(engine):
    terms = {"b": "random", "size": 3, "games": 2, "jobs": 1, "out": "run"}
    hexlab.match(engine, **terms)
    with pytest.raises(HexlabError, match="htp runs another program"):
        hexlab.match(engine, **terms)
    assert len(hexlab.match(engine, **terms | {"games": 4}, resume=True).games) == 4


def test_no_game_is_taken_from_another_folder(played):
    """Taking only the games without a crash would turn a player's losses into second chances."""
    crashing = BOT.format(index=0).replace("trained = ", "trained = 1 // (rng.random() < 0.8) * ")
    Path("mine/bot.py").write_text(crashing)
    Path("one.yaml").write_text("a: greedy\ngames: 4")
    Path("two.yaml").write_text("a: greedy\ngames: 6")
    Path("all.yaml").write_text("studies: [one, two]")
    for games in 20, 22, 24:
        assert match("a=bot", f"games={games}") == 0
    assert len(played) == 66
    runs = [hexlab.load_run(Path("results", name)).games[:20] for name in folders()]
    assert "crash" in set(runs[0].reason) and len({tuple(each.a_won) for each in runs}) == 1
    assert main(["run", "all.yaml", *SMALL]) == 0 and len(played) == 76


def test_after_an_edit_of_hexlab_itself_its_players_are_unknown(tmp_path):
    root = Path(hexlab.__file__).parents[1]
    for name in "hexlab", "configs":
        shutil.copytree(root / name, tmp_path / "clone" / name)
    script = (
        "import sys, hexlab, hexlab.runs.playing as p; p.report = lambda *_, **__: None\n"
        "hexlab.match('random', 'random', size=3, games=2, jobs=1, openings='none', out='run',"
        " resume='resume' in sys.argv)"
    )

    def errors(*words):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "clone")}
        command = [sys.executable, "-c", script, *words]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stderr

    # A copy in another folder has the same source, also with other line ends.
    hexlab.match("random", "random", size=3, games=2, jobs=1, openings="none", out="run")
    player = tmp_path / "clone/hexlab/players/random.py"
    player.write_bytes(player.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert "0 more to play" in errors()
    player.write_bytes(player.read_bytes() + b"EDITED = True")
    assert "hexlab's source has changed" in errors()
    assert "0 more to play" in errors("resume")


def test_an_edit_of_hexlab_after_its_import_asks_for_a_restart(monkeypatch):
    monkeypatch.setattr("hexlab.identity.source.SOURCE", "as it was imported")
    with pytest.raises(HexlabError, match="Restart Python"):
        hexlab.match("random", "random")


def test_pooling_names_the_unknown_players_that_it_takes_for_the_same(played, capsys):
    for seed in 1, 2:
        assert match("a=bot", f"seed={seed}", f"out=bot-{seed}") == 0
        assert match("a=greedy", f"seed={seed}", f"out=greedy-{seed}") == 0
    assert main(["report", "bot-1", "bot-2", "-o", "pooled"]) == 0
    assert "took them for the same: bot." in " ".join(capsys.readouterr().out.split())
    assert not hexlab.load_run(["greedy-1", "greedy-2"]).study.caveats


EDITS = st.sampled_from(["code", "checkpoint", "comment", "setting", "nothing"])
STEPS = st.tuples(EDITS, st.sampled_from(["a=bot", "a=greedy"]), st.booleans(), st.integers(0, 9))


@pytest.mark.slow
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=2, max_size=5))
def test_without_resume_a_table_is_that_of_a_fresh_run_or_the_command_is_refused(
    played, capsys, steps
):
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder:
        shutil.copytree("mine", Path(folder, "mine"))
        with chdir(folder):
            for number, (edit, player, has_out, stop_at) in enumerate(steps):
                make(edit, number)
                games = 4 + 2 * (number // 2)
                played.before_game = {len(played) + stop_at: ctrl_c}
                status = match(player, f"games={games}", *(["out=run"] if has_out else []))
                played.before_game = {}
                assert status in (0, 130) or (status == 2 and has_out)
                if status == 0:
                    run = hexlab.load_run(capsys.readouterr().out.splitlines()[-1])
                    terms = {"size": 3, "openings": "none", "jobs": 1, "config_dir": "mine"}
                    fresh = hexlab.match(player[2:], "random", games=games, **terms)
                    assert list(run.games.moves) == list(fresh.games.moves)
                    assert list(run.summary.a_wins) == list(fresh.summary.a_wins)


def make(edit, number):
    code = Path("mine/bot.py")
    if edit == "code":
        code.write_text(BOT.format(index=number % 3))
    elif edit == "comment":
        code.write_text(code.read_text() + "# a note\n")
    elif edit == "setting":
        Path("mine/player/bot.yaml").write_text(f"_target_: bot.Bot\nstep: {number % 2}")
    elif edit == "checkpoint" and Path("checkpoint").exists():
        Path("checkpoint").unlink()
    elif edit == "checkpoint":
        Path("checkpoint").touch()


def test_a_version_is_no_knowledge_of_edited_code():
    player = {"player": "greedy", "evaluation": "ideas.centre", "_version_": 1}
    terms = {"b": "random", "size": 3, "games": 2, "config_dir": "mine", "out": "run"}
    for _ in range(2):
        hexlab.match(player, **terms)
    Path("mine/ideas.py").write_text(PART.format(sign=-1))
    with pytest.raises(HexlabError, match=r"(?s)though its _version_ has not.*--resume"):
        hexlab.match(player, **terms)
    assert len(hexlab.match(player, resume=True, **terms | {"games": 4}).games) == 4
