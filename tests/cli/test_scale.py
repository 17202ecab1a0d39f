"""`hexlab scale`: its design, its one plan, and what it reports."""

import math
import signal
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexlab
from hexlab.cli.main import main
from hexlab.report.findings import findings
from hexlab.runs import playing
from hexlab.stats.ratings import connected_groups
from hexlab.study.ladders import design

pytestmark = pytest.mark.usefixtures("without_processes")
SMALL = ["size=5", "games=4", "openings=random", "jobs=1"]
UNITS = st.sets(st.sampled_from(["playouts", "time"]))


class Clocked:
    """It plays at random, and says that each playout took `cost` milliseconds."""

    def __init__(self, playouts=1, cost=1.0, time=None):
        self.seconds = time or playouts * cost / 1000

    def choose(self, board, rng):
        return hexlab.Decision(rng.choice(board.legal_moves), seconds=self.seconds)


class WithoutTime(Clocked):
    def __init__(self, playouts=1, cost=1.0):
        super().__init__(playouts, cost)


def clocked(slow=Clocked, fast=Clocked, **settings):
    a, b = {"player": slow, "label": "slow", "cost": 9}, {"player": fast, "label": "fast"}
    small = {"playouts": [1, 2], "size": 4, "games": 10, "openings": "random", "jobs": 1}
    return hexlab.scale(a, b, **small | settings)


def line_ups(run):
    return list(zip(run.summary.a, run.summary.b, strict=True))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@given(UNITS, UNITS, UNITS, st.sampled_from([["playouts"], ["time"], ["playouts", "time"]]))
def test_one_timing_fixes_the_design_and_a_net_has_time_wherever_it_can(a, b, base, kinds):
    units = {"a": a, "b": b, "base": base}
    asked = {kind: {"playouts": [100, 200], "time": [0.01, 0.02]}[kind] for kind in kinds}
    if not all(kind in a | b | base for kind in kinds):
        return
    first = design(asked, units, {})
    seconds = {label: 0.001 * 2**place for place, label in enumerate(first.untimed)}
    scale = design(asked, units, seconds)
    assert not scale.untimed and set(first.meetings[first.unit]) <= set(scale.meetings[first.unit])
    assert all(len(connected_groups(each)) == 1 for each in scale.meetings.values())
    rungs = {rung.label: rung for rung in scale.rungs}
    for *labels, time in scale.equal_times:
        for rung in map(rungs.get, labels):
            has_time = "time" in units[rung.player]
            assert (rung.unit == "time") == has_time
            assert time == (rung.budget if has_time else pytest.approx(seconds[rung.label], 0.05))
    with_net = {rungs[label].player for label, _, _ in scale.equal_times}
    assert with_net == {player for player in "ab" if "time" in units[player] | base}


def test_the_net_comes_from_games_at_the_times_that_the_baseline_takes():
    run = clocked()
    assert line_ups(run)[-2:] == [
        ("slow 0.001 s", "fast 0.001 s"),
        ("slow 0.002 s", "fast 0.002 s"),
    ]
    assert list(run.ratings.budget) == [1, 2, 1, 2, 0.001, 0.002, 0.001, 0.002]
    slow, fast = run.scaling.itertuples()
    assert slow.time_factor == pytest.approx(9)
    assert slow.net_elo_low < slow.net_elo < slow.net_elo_high
    assert (slow.net_from_seconds, slow.net_to_seconds) == pytest.approx((0.001, 0.002))
    assert math.isnan(fast.merit_elo) and fast.elo_per_doubling_low < fast.elo_per_doubling_high
    merit, cost, net = findings(run).verdicts[0].splitlines()
    assert "same moves" in merit and "9 (9 to 9) times" in cost and "1 ms to 2 ms" in net
    labels = [axes.get_xlabel() for axes in run.plot().axes]
    assert labels == ["Playouts per move", "CPU time per move"]


def test_both_ladders_can_be_given():
    run = clocked(time=[0.5, 0.25])
    assert line_ups(run)[-1] == ("slow 0.5 s", "fast 0.5 s") and not run.study.scale.seconds


def test_a_player_without_time_meets_a_rival_that_gets_its_time():
    run = clocked(slow=WithoutTime)
    assert line_ups(run)[-2:] == [("slow 1", "fast 0.009 s"), ("slow 2", "fast 0.018 s")]
    assert "slow has no setting time" in findings(run).verdicts[0]
    run = clocked(slow=WithoutTime, fast=WithoutTime)
    assert (
        math.isnan(run.scaling.net_elo[0]) and "needs the setting time" in findings(run).verdicts[0]
    )


def test_it_resumes_grows_and_repeats_with_the_times_of_its_first_start(monkeypatch, no_report):
    whole = clocked()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(playing, "play_missing", lambda *_, **__: signal.raise_signal(signal.SIGINT))
        clocked(out="run")
    with monkeypatch.context() as patch:
        patch.setattr("hexlab.runs.timing.seconds_per_move", None)
        assert list(clocked(out="run", resume=True).games.moves) == list(whole.games.moves)
        assert main(["run", "run/config.yaml", "out=again"]) == 0
    assert list(hexlab.load_run("again").games.moves) == list(whole.games.moves)
    grown = clocked(out="run", resume=True, playouts=[1, 2, 4], games=12)
    assert set(whole.games.id) < set(grown.games.id) and "slow 0.004 s" in set(grown.summary.a)


def test_an_edit_of_a_players_file_does_not_reach_a_running_scale(monkeypatch, no_report):
    Path("player").mkdir()
    (file := Path("player/mine.yaml")).write_text("defaults: [uct, _self_]\nexploration: 0.2\n")
    prepare = playing.prepare
    monkeypatch.setattr(playing, "prepare", lambda *each: (file.write_text("["), prepare(*each)))
    run = hexlab.scale("mine", "uct", playouts=[50, 200], size=4, games=2, jobs=1, config_dir=".")
    own = [each for each in run.study.players.values() if each.label.startswith("mine")]
    assert len(own) > 2 and {each.settings["exploration"] for each in own} == {0.2}


@pytest.mark.slow
def test_the_net_of_phased_is_that_of_direct_matches_and_it_has_no_cost(no_report):
    rules = {"size": 7, "games": 60, "jobs": 1}
    run = hexlab.scale("phased", "uct", playouts=[2000, 8000], **rules)
    row, times = run.scaling.iloc[0], list(run.study.scale.budgets["time"])
    direct = hexlab.sweep({"a.time+b.time": times}, seed=1, **rules).summary
    # Each interval allows for its own games only, so their difference needs both.
    margin = math.hypot(
        row.net_elo_high - row.net_elo, (direct.elo_high - direct.elo_low).mean() / 2
    )
    assert abs(row.net_elo - direct.elo.mean()) < 1.5 * margin
    assert row.net_elo == pytest.approx(run.summary.elo[-2:].mean(), abs=0.5 * margin)
    merit, cost, _ = findings(run).verdicts[0].splitlines()[:3]
    assert math.isnan(row.time_factor) and "is not measured" in cost and "depth" in merit


def test_a_player_without_playouts_is_a_point_and_a_clean_sweep_a_bound(capsys):
    words = ["a=uct", "b=random", "playouts=200,400", *SMALL, "language=zh", "out=run"]
    assert main(["scale", *words, "--plan"]) == 0 and not Path("run").exists()
    assert main(["scale", *words]) == 0
    assert "收益：uct 与 random 没有在相同模拟次数下对局" in capsys.readouterr().out
    row = pd.read_csv("run/scaling.csv").iloc[0]
    assert row.player == "uct" and math.isnan(row.merit_elo) and math.isnan(row.time_factor)
    ratings = hexlab.load_run("run").ratings.set_index("player")
    assert ratings.elo["random"] == 0 and math.isnan(ratings.playouts["random"])
    assert Path("run/scaling.pdf").exists() and row.net_from_seconds == row.net_to_seconds > 0


def test_budgets_of_time_and_more_players(no_report):
    run = hexlab.scale(
        players=["alphabeta", "rave", "uct"], time=[0.0005, 0.001], size=5, games=4, jobs=1
    )
    assert list(run.scaling.player) == ["alphabeta", "rave", "uct"]
    assert math.isnan(run.scaling.merit_elo[0]) and "uct 0.001 s" in set(run.summary.b)
    assert math.isnan(run.scaling.time_factor[0]) and run.scaling.time_factor[1] > 1
    assert "Search\nper move" in [each.header for each in findings(run).tables[2].columns]
    headings = {each.partition("\n")[0] for each in findings(run).verdicts}
    assert {"alphabeta against uct", "rave against uct"} < headings


@pytest.mark.slow
def test_a_part_that_does_nothing_shows_no_merit(no_report):
    a = {"player": "uct", "reply": "tests.search.own_searches.no_reply"}
    run = hexlab.scale(a, "uct", playouts=[100, 400], size=6, games=200, jobs=1)
    assert run.scaling.merit_elo_low[0] < 0 < run.scaling.merit_elo_high[0]
    assert run.scaling.elo_per_doubling_low.min() > 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("scale playouts=500", "2 to 30 budgets"),
        ("scale", "needs budgets"),
        ("scale playouts=500,1000,500", "500 is given twice"),
        ("scale playouts=0,10", "scale.playouts"),
        ("scale playouts=5,10 time=1", "2 to 30 budgets"),
        ("scale a=random b=greedy playouts=5,10", "none of random, greedy plays by a budget"),
        ("scale a.time=1 b.time=1 playouts=5,10", "plays by a budget of playouts"),
        ("scale playouts=5,10 a.playouts=7", "the scaling study sets"),
        ("scale playouts=5,10 size=5,7", "with a sweep"),
        ("scale playouts=5,10 clock=5", "clock cannot be used"),
        ("match scale.playouts=5,10", "or a match"),
    ],
)
def test_what_is_no_scale_is_refused(words, message, capsys):
    assert main(words.split()) == 2 and message in capsys.readouterr().err
