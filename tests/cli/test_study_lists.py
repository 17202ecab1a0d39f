"""A file of studies, `--plan` and `hexlab runs`."""

import json
import re
import shutil
import sys
import threading
from pathlib import Path

import pytest

import hexlab
from hexlab.cli.main import main
from hexlab.players.seat import Seat
from hexlab.runs import pace

SMALL = "a: random\nb: greedy\nsize: 4\nopenings: none\njobs: 1\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    monkeypatch.setattr("hexlab.report.files.plots", lambda run: [])
    write(one=SMALL + "games: 4\ndescription: Is <b>it</b> so?", two=SMALL + "games: 6")
    write(all="studies: [one, two.yaml]")


def write(**files):
    for name, text in files.items():
        Path(f"{name}.yaml").write_text(text, "utf-8")


def listing():
    return {each: each.read_bytes() for each in Path().rglob("*") if each.is_file()}


def test_the_index_links_the_studies_and_the_project_can_move(monkeypatch):
    write(all="studies: [one, two.yaml]\nseed: 5")
    assert main(["run", "all.yaml", "out=done"]) == 0
    index = Path("done/index.html").read_text("utf-8")
    assert "Is &lt;b&gt;it&lt;/b&gt; so?" in index and "seed 5" in index
    assert re.findall(r'href="(\w+)/report.html"', index) == ["one", "two"]
    assert index.count('class="verdict"') == index.count("<table>") == 2

    monkeypatch.chdir("..")
    monkeypatch.chdir(shutil.move("project", "搬家 here"))
    monkeypatch.setattr(Seat, "play", None)
    assert main(["run", "all.yaml", "out=done"]) == 0
    assert Path("done/index.html").read_text("utf-8") == index


def test_a_study_that_fails_does_not_stop_the_others(capsys):
    write(one=SMALL.replace("random", "{player: htp, command: [no-such-engine]}"))
    assert main(["run", "all.yaml", "out=done"]) == 2
    assert "these studies failed, and index.html says why: one" in capsys.readouterr().err
    assert "no-such-engine" in Path("done/index.html").read_text("utf-8")
    assert len(hexlab.load_run("done/two").games) == 6


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"all": "studies: [one, all]"}, "lead back to all.yaml"),
        ({"two": "studies: [all]"}, "lead back to all.yaml"),
        ({"two": SMALL + "name: ONE"}, "two studies are named 'ONE'"),
        ({"all": "studies: [one, one]"}, "two studies are named 'one'"),
        ({"two": SMALL + "games: 3"}, "two.yaml: games=3: the number must be even"),
        ({"all": "studies: [one, treshold]"}, "did you mean 'threshold'"),
        ({"all": "studies: one"}, "write a list"),
        ({"all": "studies: [one]\ngmes: 4"}, "all.yaml: unknown setting 'gmes'"),
    ],
)
def test_the_whole_file_is_checked_first(capsys, files, message):
    write(**files)
    before = listing()
    assert main(["run", "all.yaml"]) == 2
    assert message in capsys.readouterr().err
    assert listing() == before


def test_a_name_stays_a_name():
    write(one=SMALL + "games: 2\nname: '../../a|b:*'", two=SMALL + "games: 2\nname: CON")
    assert main(["run", "all.yaml", "out=done"]) == 0
    assert sorted(each.name for each in Path("done").iterdir() if each.is_dir()) == [
        "CON-run",
        "a-b",
    ]


def plan(capsys, *words):
    before = listing()
    capsys.readouterr()
    assert main([*words, "--plan"]) == 0
    assert listing() == before
    return capsys.readouterr().out


def test_a_plan_counts_the_games_that_are_there(capsys):
    assert re.search(r"one +4 +0 .*\ntwo +6 +0 .*\nall +10 +0 ", plan(capsys, "run", "all.yaml"))
    assert main(["run", "one.yaml", "out=first"]) == 0
    told = plan(capsys, "run", "one.yaml", "games=50", "out=first")
    assert "46 games to play, and 4 to reuse." in told
    assert "50 games for a pairing can detect a win rate of 70.4% or more" in told
    assert "50 games to play, and 0 to" in plan(capsys, "run", "one.yaml", "games=50", "out=own")
    assert main(["run", "one.yaml", "clock=60", "out=own"]) == 0
    assert "2 games to play, and 4 to" in plan(capsys, "run", "two.yaml", "clock=60", "out=own")
    tuning = "tune", "a=uct", "a.playouts=range(5,50)", "size=4", "games=100"
    assert re.search(r"100 games to play.*20 games for a pairing", plan(capsys, *tuning), re.S)


@pytest.mark.parametrize("budget", ["a.time=100", "a.clock=1000"])
def test_a_plan_does_not_spend_a_budget_of_time_but_counts_it(capsys, budget):
    told = plan(capsys, "match", "a=uct", "b=random", budget, "size=7", "jobs=1", "games=20000")
    assert float(re.search(r"about ([\d,.]+) h", told)[1].replace(",", "")) > 100


def test_a_plan_does_not_wait_for_a_slow_move(capsys, monkeypatch):
    monkeypatch.setattr(pace, "SECONDS", 0.05)
    threads = set(threading.enumerate())
    assert "more than" in plan(capsys, "match", "a=uct", "b=random", "a.playouts=1000000")
    for thread in set(threading.enumerate()) - threads:
        thread.join()  # or the end of its move would change the folder of a later test


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_plan_of_a_finished_run_has_no_games_to_time(capsys):
    command = "match", "a=random", "b=greedy", "size=4", "games=2", "jobs=1", "out=done"
    assert main(list(command)) == 0
    assert "0 games to play, and 2 to reuse." in plan(capsys, *command)


def test_a_plan_times_moves_from_across_a_game(capsys, monkeypatch):
    stones, play = [], Seat.play

    def recorded(seat, board, *others):
        if seat.entrant.label == "greedy":
            stones.append(len(board.moves))
        return play(seat, board, *others)

    monkeypatch.setattr(Seat, "play", recorded)
    pace._typical_game.cache_clear()  # another test may have played it with fewer playouts
    plan(capsys, "match", "a=greedy", "b=random")
    assert len(set(stones)) == 10 and min(stones[:3]) < 10 and max(stones[:3]) > 25


def test_runs_are_listed_with_their_state(capsys):
    assert main(["run", "all.yaml", "out=results/all"]) == 0
    assert main(["run", "one.yaml", "size=3,4", "a.label=甲", "out=results/swept"]) == 0
    for name in "cut", "broken":
        shutil.copytree("results/all/two", f"results/{name}")
    lines = Path("results/cut/games.jsonl").read_bytes().splitlines(keepends=True)
    Path("results/cut/games.jsonl").write_bytes(b"".join(lines[:3]))
    Path("results/broken/games.jsonl").write_bytes(b"x" + b"".join(lines)[1:])

    runs = hexlab.list_runs().set_index("folder")
    assert runs.status.to_dict() == {
        "results/broken": "damaged",
        "results/cut": "unfinished",
        **dict.fromkeys(["results/all/one", "results/all/two", "results/swept"], "finished"),
    }
    swept = runs.loc["results/swept"]
    assert list(swept[:4]) == ["甲 vs greedy", "size", 8, "2 undecided"]
    assert (runs.games["results/cut"], "line 1 is damaged" in runs.verdict["results/broken"]) == (
        3,
        True,
    )
    capsys.readouterr()
    assert main(["runs", "results/all"]) == 0
    assert re.search(r"all/two +random vs greedy +6 +\w+ \(.*%\) +20", capsys.readouterr().out)


def test_without_out_a_study_of_an_engine_gets_another_folder_and_the_plan_knows(capsys, tmp_path):
    engine = Path(__file__).parents[1] / "players/fake_engine.py"
    command = json.dumps([sys.executable, "-B", "-S", str(engine), str(tmp_path / "log")])
    write(
        one=SMALL.replace("random", f"{{player: htp, command: {command}, _outputs_: log}}")
        + "games: 2"
    )
    write(all="studies: [one]")
    for count in 1, 2:
        assert re.search(r"one +2 +0 ", plan(capsys, "run", "all.yaml"))
        assert main(["run", "all.yaml"]) == 0
        assert len(list(Path("results").glob("*/index.html"))) == count
    assert re.search(r"one +0 +2 ", plan(capsys, "run", "all.yaml", "--resume"))


def test_a_failure_brings_no_secret_into_the_index(monkeypatch):
    monkeypatch.setenv("PASSWORD", "hunter2")
    write(one=SMALL.replace("random", "{player: htp, command: ['${oc.env:PASSWORD}']}"))
    assert main(["run", "all.yaml", "out=done"]) == 2
    index = Path("done/index.html").read_text("utf-8")
    assert "hunter2" not in index and "${oc.env:PASSWORD}" in index


def test_a_repeated_run_keeps_its_name():
    assert main(["match", "a=random", "b=greedy", "size=3", "games=2", "jobs=1", "out=run"]) == 0
    assert main(["run", "run/config.yaml", "out=again"]) == 0
    assert hexlab.load_run("again").study.name == "random vs greedy"


def test_under_the_swap_rule_the_kinds_of_openings_are_one(capsys):
    words = "run", "one.yaml", "swap=true"
    assert main([*words, "openings=random,balanced,even"]) == 2
    assert "openings has no effect on the games: under the swap rule" in capsys.readouterr().err
    told = (plan(capsys, *words, "openings=random", f"games={games}") for games in (32, 2000))
    assert len({re.search("win rate of .*", each)[0] for each in told}) == 1
