from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import hexlab
from hexlab.cli.main import main
from hexlab.config.settings import overridden
from hexlab.maintenance.tuning_simulation import elo_lost
from hexlab.store.games import GameStore
from hexlab.tuning.plan import TuningPlan
from hexlab.tuning.ranges import Choices, Numbers

SMALL = {"size": 4, "jobs": 1, "progress": False}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Careless:
    """Plays at random, the further `care` is from 0.7."""

    def __init__(self, care=0.0, idle="x"):
        self.slips = min(abs(care - 0.7) * 2, 1)

    def choose(self, board, rng):
        after = hexlab.evaluate_moves(board)
        best = (min if board.to_move == "black" else max)(after, key=after.get)
        return rng.choice(board.legal_moves) if rng.random() < self.slips else best


@pytest.mark.slow
def test_it_finds_the_best_value_and_quotes_only_fresh_games(capsys):
    run = hexlab.tune(
        {"a.care": (0, 1.0)},
        a={"player": Careless, "care": 0.0},
        b="greedy",
        games=600,
        **SMALL | {"size": 5},
    )
    assert run.best["a.care"] == pytest.approx(0.7, abs=0.15)
    (row,) = run.summary.itertuples()
    assert (row.a, row.b, row.games, row.verdict) == ("tuned", "start", 120, "wide margin")
    assert capsys.readouterr() == ("", "") and not list(Path().iterdir())


@pytest.mark.slow
def test_the_retest_of_a_setting_without_effect_is_unbiased():
    class Coin:
        def __init__(self, idle=0.0):
            pass

        def choose(self, board, rng):
            return board.legal_moves[rng.integers(len(board.legal_moves))]

    settings = {"a": Coin, "games": 80, "openings": "none"} | SMALL | {"size": 3}
    runs = [hexlab.tune({"a.idle": (0.0, 1.0)}, seed=seed, **settings) for seed in range(9)]
    wins = [run.summary.a_wins[0] for run in runs]
    assert abs(np.sum(wins) - 72) < 2 * np.sqrt(144) / 2


@pytest.mark.slow
def test_it_loses_at_most_half_the_elo_of_random_search():
    with threadpool_limits(1):
        tuned = np.mean([elo_lost(seed, 1600, 16, "surface")[0] for seed in range(20)])
        random = [
            np.mean([elo_lost(seed, 2000, n, "random")[1] for seed in range(20)]) for n in (32, 64)
        ]
    assert tuned <= min(random) / 2


@pytest.mark.slow
def test_the_command_resumes_and_leaves_a_player_file(monkeypatch, capsys):
    words = ["tune", "a=uct", "a.playouts=tag(log,interval(2,60))", "a.exploration=0.1,1", "size=4"]
    words += ["b=random"]
    words += ["games=360", "jobs=1"]
    append = GameStore.append

    def stopping(self, games, crashes=()):
        added = append(self, games, crashes)
        if len(self.outcomes) > 150:
            raise KeyboardInterrupt
        return added

    with monkeypatch.context() as patch:
        patch.setattr(GameStore, "append", stopping)
        assert main([*words, "out=stopped"]) == 130
    kept = Path("stopped/trials/games.jsonl").read_bytes()
    assert main([*words, "out=stopped"]) == main([*words, "out=whole"]) == 0
    assert Path("stopped/trials/games.jsonl").read_bytes().startswith(kept)
    stopped, whole = (hexlab.load_run(f"{each}/trials").games for each in ("stopped", "whole"))
    pd.testing.assert_frame_equal(stopped, whole)
    run = hexlab.load_run("stopped")
    assert (
        len(whole) + len(run.games)
        == 360
        == len(whole) + pd.read_csv("stopped/summary.csv").games[0]
    )
    assert not {each.seed for each in hexlab.load_run("whole/trials").study.pairings} & {0}
    assert "settings.png" in {path.name for path in Path("stopped").iterdir()}

    Path("mine/player").mkdir(parents=True)
    Path("stopped/best.yaml").rename("mine/player/best.yaml")
    found = {key.removeprefix("a."): value for key, value in run.best.items()}
    assert hexlab.load_player("best", config_dir="mine") == hexlab.load_player("uct", **found)
    assert main([*words, "seed=1", "out=stopped"]) == 2
    assert "holds another tuning" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "given", "meant"),
    [
        ("a.mix", (0, 1), Numbers(0, 1)),
        ("a.depth", (1, 4), Numbers(1, 4, is_whole=True)),
        ("a.depth", "range(1,5)", Numbers(1, 4, is_whole=True)),
        ("a.playouts", "range(1,100000)", Numbers(1, 99_999, is_whole=True)),
        ("a.depth", range(1, 6, 2), Choices((1, 3, 5))),
        ("a.max_candidates", "interval(2,9)", Numbers(2, 9, is_whole=True)),
        ("a.time", "tag(log,interval(0.01,1))", Numbers(0.01, 1, is_log=True)),
        ("a.max_candidates", "4,null", Choices((4, None))),
        ("a.mix", [0, 1], Choices((0, 1))),
    ],
)
def test_ranges(key, given, meant):
    assert TuningPlan({key: given}, overridden({}, {})).ranges[key] == meant


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("a.mix=0.5", "name a setting to tune"),
        ("a.mix=interval(1,0)", "is empty"),
        ("a.depth=range(3,3)", "is empty"),
        ("a.mix=interval(0,2)", "a.mix=2.0: should be less than or equal to 1"),
        ("a.mix_at=interval(0,1)", "a.mix_at is not a number"),
        ("a.mxi=interval(0,1)", "did you mean 'mix'"),
        ("size=5,7", "only the settings of the player a"),
        ("a.playouts=range(1,9) a.time=0.1", "a.playouts has no effect on the games: time is set"),
    ],
)
def test_a_mistake_gets_its_cause(word, cause, capsys):
    assert main(["tune", *word.split()]) == 2
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1 and not list(Path().iterdir())
