import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from hexlab import HexlabError
from hexlab.analysis.summary import as_csv, summary_rows
from hexlab.runs.run import load_run
from hexlab.store.journal import append, encode
from hexlab.study.pairing import SprtSettings


def test_summary_of_a_match(forge):
    row = forge.match("WWWLWLWILL").summary.iloc[0].to_dict()
    low, high = binomtest(5, 10).proportion_ci()
    assert np.isnan([row.pop("b_playouts_per_move"), row.pop("b_depth")]).all()
    assert row.pop("elo_low") < row.pop("elo") < row.pop("elo_high")
    assert row == pytest.approx(
        {"a": "phased", "b": "uct", "games": 10, "distinct_games": 10, "verdict": "undecided"}
        | {"a_wins": 5, "a_wins_first": 4, "a_wins_second": 1}
        | {"win_rate": 0.5, "ci_low": low, "ci_high": high, "p_value": 1}
        | {"forfeits": 1, "forfeits_illegal": 1, "forfeits_resign": 0, "forfeits_timeout": 0}
        | {"a_seconds_per_move": 0.002, "a_alphabeta_share": 0.5, "a_uct_share": 0.5}
        | {"b_seconds_per_move": 0.001, "b_alphabeta_share": 0, "b_uct_share": 1}
        | {"a_crashes": 0, "b_crashes": 0, "stopped_early": False, "same_moves": False}
        | {"a_playouts_per_move": 100, "a_depth": 3}
    )


def test_with_openings_split_pairs_say_nothing_about_who_is_stronger(forge):
    row = forge.match("WL" * 19 + "WW" * 6, openings="random").summary.iloc[0]
    assert row.p_value == pytest.approx(2 / 2**6)
    assert (row.verdict, row.a_alphabeta_share) == ("stronger", 0.5)
    assert forge.match("WL" * 19 + "WW" * 6).summary.verdict[0] == "undecided"


def test_identical_games_count_once_with_a_warning(forge, caplog):
    row = forge.match("W" * 50, varied=False).summary.iloc[0]
    assert (row.games, row.a_wins, row.distinct_games, row.p_value) == (50, 50, 2, 0.5)
    assert row.ci_low == pytest.approx(binomtest(2, 2).proportion_ci().low)
    assert "Only 2 of 50 games are distinct" in caplog.text


def test_frames_do_not_depend_on_the_order_in_which_games_ended(forge):
    pairings = [forge.pairing(condition={"a.depth": d}, openings="random") for d in (3, None)]
    games = [game for pairing in pairings for game in forge.games(pairing, "WWLWLLWWWL")]
    study = forge.study(pairings, "sweep")
    forwards, backwards = forge.of(study, games), forge.of(study, games[::-1])
    for name in ("summary", "games", "moves", "ratings"):
        frame = getattr(forwards, name)
        assert frame.columns[0] == "a.depth"
        pd.testing.assert_frame_equal(frame, getattr(backwards, name), check_categorical=False)
    assert list(forwards.games["id"]) == [game.id for game in games]


def test_moves(forge):
    run = forge.match("WL", openings="random")
    second = run.moves[run.moves["id"] == run.games["id"][1]].drop(columns="id")
    assert second[["value", "score", "clock"]].isna().all(axis=None) and not second.proved.any()
    second = second.drop(columns=["value", "score", "clock", "proved"])
    assert second.astype(object).where(second.notna(), None).to_numpy().tolist() == [
        [1, "black", "uct", "a0", None, None, None, None, None],
        [2, "white", "phased", "b1", None, None, None, None, None],
        [3, "black", "uct", "c1", "uct", 0.001, None, None, None],
        [4, "white", "phased", "d1", "uct", 0.002, 40, 100, None],
        [5, "black", "uct", "e1", "uct", 0.001, None, None, None],
        [6, "white", "phased", "f1", "alphabeta", 0.002, 7, None, 3],
    ]


def test_a_run_without_games_has_empty_frames(forge):
    run = forge.match("", games=10)
    assert (len(run.games), len(run.moves), len(run.ratings)) == (0, 0, 0)
    assert run.summary[["win_rate", "ci_low", "p_value"]].isna().all(axis=None)


def test_games_past_an_early_stop_do_not_count(forge):
    pairing = forge.pairing(games=100, openings="random", sprt=SprtSettings(elo0=0, elo1=35))
    games = list(forge.games(pairing, "W" * 62 + "L" * 38))
    run = forge.of(forge.study([pairing]), games[::-1])
    assert (run.summary.games[0], run.summary.a_wins[0], len(run.games)) == (62, 62, 62)


def test_a_loaded_run_keeps_to_the_games_of_its_summary(forge, tmp_path):
    pairing = forge.pairing()
    *early, late = forge.games(pairing, "WLW")
    forge.store(tmp_path, forge.study([pairing]), early)
    run = load_run(str(tmp_path))
    append(tmp_path / "games.jsonl", encode(late))
    assert (len(run.games), len(run.moves), len(load_run(tmp_path).games)) == (2, 8, 3)


def test_a_summary_whose_games_were_left_behind_is_protected(forge, tmp_path):
    forge.store(tmp_path, forge.study([forge.pairing()]), [])
    (tmp_path / "games.jsonl").rename(tmp_path / "summary.csv")
    with pytest.raises(HexlabError, match=r"has no games\.jsonl"):
        load_run(tmp_path)


def test_a_game_forfeited_before_any_move(forge):
    pairing = forge.pairing(games=2)
    games = [replace(game, moves=(), decisions=()) for game in forge.games(pairing, "II")]
    run = forge.of(forge.study([pairing]), games)
    assert (run.summary.forfeits[0], len(run.moves)) == (2, 0)
    assert pd.isna(run.summary.a_seconds_per_move[0])


@pytest.mark.parametrize("label", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])
def test_labels_are_no_formulas_in_the_csv(forge, label):
    pairing = forge.pairing(a=label, condition={"a.bias": -1, "a.time": None, "swap": True})
    (row,) = csv.DictReader(
        io.StringIO(as_csv(summary_rows(forge.run("sweep", [pairing], ["W"]).scores)))
    )
    assert [*row.values()][:4] == ["-1", "null", "true", "'" + label]
