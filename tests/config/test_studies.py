import pytest

import hexlab
from hexlab import HexlabError
from hexlab.arena.storage import default_folder
from hexlab.config.catalogue import player_files, study_files
from hexlab.config.settings import overridden
from hexlab.config.studies import plan_study
from hexlab.config.study_files import read_study


@pytest.fixture
def plan(tmp_path):
    def plan(content, **overrides):
        path = tmp_path / "study.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return plan_study(overridden(read_study(str(path)), overrides))

    return plan


@pytest.mark.parametrize("name", study_files())
def test_a_studys_stored_settings_plan_the_same_study(name, plan):
    first = plan_study(read_study(name))
    assert plan(first.config).study.model_dump() == first.study.model_dump()


@pytest.mark.parametrize("name", [name for name in player_files() if name != "htp"])
def test_every_variant_loads_and_differs_from_the_others(name):
    others = [hexlab.load_player(each) for each in player_files() if each not in (name, "htp")]
    assert hexlab.load_player(name) not in others


def test_a_grid_with_linked_keys_and_named_cases(plan):
    study = plan("""
        a: {player: phased, depth: 2}
        sweep:
          a.playouts+b.playouts: [100, 200]
          rule: {few: {}, many: {a.alphabeta_when: many}}
    """).study
    assert [
        (
            each.a.settings["playouts"],
            each.b.settings["playouts"],
            each.a.settings["alphabeta_when"],
        )
        for each in study.pairings
    ] == [(100, 100, "few"), (100, 100, "many"), (200, 200, "few"), (200, 200, "many")]
    assert {each.a.settings["depth"] for each in study.pairings} == {2}


def test_a_single_value_ends_a_sweep(plan):
    (pairing,) = plan("sweep: {a.threshold: [0, 30]}", **{"a.threshold": 5}).study.pairings
    assert pairing.a.settings["threshold"] == 5


def test_a_setting_for_all_players_goes_to_those_that_have_it(plan):
    (pairing,) = plan("players: [uct, greedy]\nplayers.time: 0.5").study.pairings
    assert pairing.a.settings["time"] == 0.5 and "time" not in pairing.b.settings


def test_twins_get_distinct_labels(plan):
    (pairing,) = plan("a: uct\nb: uct").study.pairings
    assert (pairing.a.label, pairing.b.label) == ("uct (a)", "uct (b)")


def test_the_folder_is_named_by_what_changes_play(plan):
    def folder(**overrides):
        return default_folder(plan("games: 50", **overrides).study)

    assert folder() == folder(jobs=1, backend="dask") == folder(**{"a.threshold": 30})
    assert len({folder(), folder(seed=1), folder(games=52), folder(**{"b.playouts": 9})}) == 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb2312"])
def test_a_file_as_windows_saves_it(plan, encoding):
    text = "a:\r\n  player: phased\r\n  label: 分阶段\r\n  time: 1e-2\r\n"
    (pairing,) = plan(text.encode(encoding)).study.pairings
    assert (pairing.a.label, pairing.a.settings["time"]) == ("分阶段", 0.01)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: [uct\n", "line 2: broken YAML"),
        ("games: 2\ngames: 4", "line 2: .*games is given twice"),
        ("games:50", "mind the space"),
        ("", "empty"),
        ("threshold: 10", "write a.threshold"),
        ("a: !!python/object/apply:os.getcwd []", "broken YAML"),
        ("a: &loop [*loop]", "past the limit"),
        ("a: " + "[" * 1000, "past the limit"),
        ("sweep: {a.depth: [2, 2]}", "the value 2 twice"),
        ("sweep: {jobs: [1, 2]}", "jobs cannot be swept"),
        ("sweep: {seed: 'range(100)', a.threshold: 'range(100)'}", "10,000 conditions"),
        ("games: 600000\nsweep: {seed: [1, 2]}", "1,200,000 games"),
        ("players: [uct]", "list of 2 to 100"),
        ("players: [uct, phased]\ngauntlet: phazed", "did you mean 'phased'"),
    ],
)
def test_mistakes_in_a_file(plan, text, cause):
    with pytest.raises(HexlabError, match=cause):
        plan(text)


def test_a_users_variant_builds_on_a_built_in_but_cannot_take_its_name(tmp_path):
    (tmp_path / "player").mkdir()
    (tmp_path / "player/early.yaml").write_text("defaults: [phased, _self_]\nthreshold: 7")
    early = hexlab.load_player("early", config_dir=tmp_path)
    assert early == hexlab.load_player("phased", threshold=7)
    (tmp_path / "player/early.yaml").rename(tmp_path / "player/uct.yaml")
    with pytest.raises(HexlabError, match="has the name of a built-in"):
        hexlab.load_player("uct", config_dir=tmp_path)
