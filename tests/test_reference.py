"""The committed results still open, and are still what their settings give."""

import shutil
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import hexlab
from hexlab.arena.referee import play
from hexlab.arena.schedule import Schedule
from hexlab.config.catalogue import study_files
from hexlab.config.studies import plan_study
from hexlab.config.study_files import read_study
from hexlab.runs.timing import with_stored_times
from hexlab.store.folder import RunFolder
from hexlab.store.games import GameStore
from hexlab.support.outputs import Outputs
from hexlab.support.yaml_files import read_yaml

REFERENCE = Path(__file__).parents[1] / "results" / "reference"
RUNS = sorted(path.name for path in REFERENCE.iterdir() if path.is_dir())


@cache
def summary_of(name):
    return hexlab.load_run(REFERENCE / name).summary


def described(study):
    return [(p.condition, p.a.id, p.b.id, p.rules, p.games, p.sprt) for p in study.pairings]


def versions(study):
    return {(player.player, player.version) for player in study.players.values()}


@pytest.mark.parametrize("name", sorted(study_files().keys() - {"findings"}))
def test_a_study_has_a_result_for_its_present_settings(name):
    planned = with_stored_times(plan_study(read_study(name)), REFERENCE / name).study
    repeated = plan_study(read_study(str(REFERENCE / name / "config.yaml"))).study
    assert described(repeated) == described(planned)
    assert versions(RunFolder.read(REFERENCE / name).study) == versions(planned)


def test_the_findings_are_all_the_other_studies():
    listed = read_yaml(study_files()["findings"])["studies"]
    assert sorted([*listed, "findings"]) == sorted(study_files())


@pytest.mark.parametrize("name", RUNS)
def test_a_stored_run_opens_and_gives_its_summary(name):
    columns = ["games", "a_wins", "ci_low", "ci_high", "p_value", "a_seconds_per_move"]
    stored = pd.read_csv(REFERENCE / name / "summary.csv", encoding="utf-8-sig")
    summary = summary_of(name)
    pd.testing.assert_frame_equal(summary[columns], stored[columns], rtol=1e-4)


@pytest.mark.parametrize("name", ["plain_recipe", "phased_recipe"])
def test_a_recipe_is_as_strong_as_its_built_in_twin_over_1000_games(name):
    (row,) = summary_of(name).itertuples()
    assert row.games == 1000 and row.verdict == "undecided"


@pytest.mark.parametrize("name", ["paper", pytest.param("ladder", marks=pytest.mark.slow)])
def test_a_game_of_every_player_replays(name):
    stored = {(g.black, g.white, g.pair): g for g in RunFolder.read(REFERENCE / name).games()}
    study = plan_study(read_study(str(REFERENCE / name / "config.yaml"))).study
    batches = Schedule(GameStore(study)).batches()
    first_games = [next(batches)[0] for _ in study.pairings]
    # A network's last digits, and so its games, can differ between processors.
    first_games = [each for each in first_games if each.pairing.b.label != "zero"]
    # Each player against the next stronger one, whose games are the least likely to be trivial.
    for fixture in {each.pairing.a.label: each for each in reversed(first_games)}.values():
        game = play(fixture).game
        assert game.moves == stored[game.black, game.white, game.pair].moves, str(fixture)


@pytest.mark.parametrize("name", RUNS)
def test_a_new_report_takes_no_stored_file_for_the_users(name, tmp_path, caplog):
    shutil.copytree(REFERENCE / name, tmp_path / name, ignore=shutil.ignore_patterns("games.*"))
    outputs = Outputs(tmp_path / name)
    for file in (tmp_path / name).iterdir():
        if file.suffix in (".csv", ".md", ".png") and file.name != "settings.png":
            outputs.write(file.name, "as a later hexlab would write it")
    assert not caplog.text and not list(tmp_path.rglob("*.new.*"))
