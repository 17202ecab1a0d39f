"""`hexlab scale`: its design, its stages, and what it reports."""

import math
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexlab
from hexlab.cli.main import main
from hexlab.config.scale_design import design, meetings
from hexlab.report.findings import findings
from hexlab.runs import playing

SMALL = ["size=5", "games=4", "openings=random", "jobs=1"]


class Clocked:
    """It plays at random, and says that each playout took `cost` milliseconds."""

    def __init__(self, playouts=1, cost=1.0):
        self.seconds = playouts * cost / 1000

    def choose(self, board, rng):
        return hexlab.Decision(rng.choice(board.legal_moves), seconds=self.seconds)


def clocked(**settings):
    a, b = ({"player": Clocked, "label": n, "cost": c} for n, c in (("slow", 9), ("fast", 1)))
    small = {"playouts": [1, 2], "size": 4, "games": 10, "openings": "random", "jobs": 1}
    return hexlab.scale(a, b, **small | settings)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@given(st.floats(0.01, 100), st.floats(0, 3000), st.booleans())
def test_the_design_grows_until_the_times_overlap(cost, overhead, has_budget):
    def seconds(rung):
        return ((rung.budget or 300) * (cost if rung.player == "a" else 1) + overhead / 100) * 1e-5

    times, before = {}, set()
    while True:
        scale = design("playouts", [100, 200, 400], {"a": has_budget, "b": True}, times)
        assert before <= (before := set(meetings(scale)))  # no game is played in vain
        if not scale.untimed:
            break
        times = {rung.label: seconds(rung) for rung in scale.rungs}
    ours, theirs = ([seconds(rung) for rung in scale.rungs_of(each)] for each in "ab")
    assert max(min(ours), min(theirs)) <= min(max(ours), max(theirs))
    ratios = [seconds(a) / seconds(b) for a, b in meetings(scale) if a.player != b.player]
    assert any(0.7 < each < 1.42 for each in ratios)
    assert len(scale.rungs) == 6 or not (has_budget and 0.75 < cost < 1.4)


def test_the_faster_player_gets_further_budgets_and_meets_the_other_at_equal_time():
    run = clocked()
    assert list(zip(run.summary.a, run.summary.b, strict=True))[-4:] == [
        *[("slow 1", "fast 1"), ("slow 2", "fast 2"), ("slow 1", "fast 8"), ("slow 2", "fast 16")]
    ]
    assert list(run.ratings.budget) == [1, 2, 1, 2, 4, 8, 16]
    slow, fast = run.scaling.itertuples()
    assert (
        slow.time_factor == pytest.approx(9) and slow.net_elo_low < slow.net_elo < slow.net_elo_high
    )
    assert math.isnan(fast.merit_elo) and fast.elo_per_doubling_low < fast.elo_per_doubling_high
    merit, cost, net = findings(run).verdicts[0].splitlines()
    assert "1 to 2 playouts" in merit and "9 (9 to 9) times" in cost and "9 ms to 16 ms" in net
    assert [axes.get_xlabel() for axes in run.plot().axes] == [
        "Playouts per move",
        "CPU time per move",
    ]


def test_it_goes_on_after_a_stop_grows_and_repeats(monkeypatch, no_report):
    whole, play, stages = clocked(), playing.play_missing, []

    def tiring(store, pool, **options):
        stages.append(len(store.study.pairings))
        if len(stages) == 2:
            raise KeyboardInterrupt
        play(store, pool, **options)

    monkeypatch.setattr(playing, "play_missing", tiring)
    with pytest.raises(KeyboardInterrupt):
        clocked(out="run")
    assert "still to be chosen" in " ".join(findings(hexlab.load_run("run")).caveats)
    assert list(clocked(out="run", resume=True).games.moves) == list(whole.games.moves)
    stages[:] = [0, 0]
    assert main(["run", "run/config.yaml", "out=again"]) == 0 and stages[2:] == [9]
    assert list(hexlab.load_run("again").games.moves) == list(whole.games.moves)
    grown = clocked(out="run", resume=True, playouts=[1, 2, 4], games=12)
    assert set(whole.games.id) < set(grown.games.id) and grown.ratings.budget.max() == 32


def test_a_player_without_playouts_is_a_point_and_a_clean_sweep_a_bound(capsys):
    words = ["a=uct", "b=random", "playouts=200,400", *SMALL, "language=zh", "out=run"]
    assert main(["scale", *words, "--plan"]) == 0 and not Path("run").exists()
    assert main(["scale", *words]) == 0
    assert "收益：uct 与 random 没有在相同模拟次数下对局" in capsys.readouterr().out
    row = pd.read_csv("run/scaling.csv").iloc[0]
    assert row.player == "uct" and math.isnan(row.merit_elo) and math.isnan(row.time_factor)
    ratings = hexlab.load_run("run").ratings.set_index("player")
    assert ratings.elo["random"] == 0 and math.isnan(ratings.playouts["random"])
    assert Path("run/scaling.pdf").exists()


def test_budgets_of_time_and_more_players(no_report):
    run = hexlab.scale(
        players=["alphabeta", "rave", "uct"], time=[0.0005, 0.001], size=5, games=2, jobs=1
    )
    assert list(run.scaling.player) == ["alphabeta", "rave", "uct"]
    assert math.isnan(run.scaling.merit_elo[0]) and "uct 0.001 s" in set(run.summary.b)
    assert "Search\nper move" in [each.header for each in findings(run).tables[1].columns]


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
        ("scale playouts=5,10 time=1,2", "not both"),
        ("scale a=random b=greedy playouts=5,10", "none of random, greedy plays by a budget"),
        ("scale a.time=1 b.time=1 playouts=5,10", "plays by a budget of playouts"),
        ("scale playouts=5,10 a.playouts=7", "the scale sets"),
        ("scale playouts=5,10 size=5,7", "does not go with a sweep"),
        ("scale playouts=5,10 clock=5", "clock does not go"),
        ("match scale.playouts=5,10", "a study of its own"),
    ],
)
def test_what_is_no_scale_is_refused(words, message, capsys):
    assert main(words.split()) == 2 and message in capsys.readouterr().err
