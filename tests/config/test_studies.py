import pytest

import hexlab
from hexlab import HexlabError
from hexlab.config.catalogue import player_files, study_files
from hexlab.config.settings import overridden
from hexlab.config.studies import plan_study
from hexlab.config.study_files import read_study
from hexlab.store.places import default_folder
from hexlab.support.yaml_files import to_yaml


@pytest.fixture
def plan(tmp_path):
    def plan(content, **overrides):
        path = tmp_path / "study.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return plan_study(overridden(read_study(str(path)), overrides))

    return plan


@pytest.mark.parametrize("name", sorted(study_files().keys() - {"findings"}))
def test_a_studys_stored_settings_plan_the_same_study(name, plan):
    first = plan_study(read_study(name))
    assert plan(to_yaml(first.config)).study.model_dump() == first.study.model_dump()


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
        ("games:50", "line 1: put a space after the colon"),
        ("size: 5\ngames:20\nseed: 1\n", "line 2: put a space after the colon"),
        ("games:20\nseed: 1\n", "line 1: put a space after the colon"),
        ("a:\n  player:uct\n", "line 2: put a space after the colon"),
        ("size: 5\ngames：20\nseed: 1\n", "line 2: the colon is a full-width one"),
        ("games=20\n", "line 1: in a file, write `key: value`"),
        ("a:\n\tplayer: uct\n", "line 2: the line has a tab"),
        ("size: 5\ngames:\t20\n", "line 2: the line has a tab"),
        ('size: 5\nopenings: "C:\\Users\\x"\n', "line 2: a backslash is special"),
        ('size: 5\nopenings: "D:\\new\\book.txt"\n', "line 2: a backslash is special"),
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


@pytest.mark.parametrize(
    ("text", "key", "reason"),
    [
        ("a: {player: uct, time: 0.001}", "a.playouts: [10, 100000]", "time is set"),
        ("a: uct\nclock: 5", "a.playouts: [10, 100]", "a clock replaces it"),
        ("b: {player: alphabeta, time: 1}", "b.depth: [1, 2]", "time is set"),
        ("a.threshold: 0", "a.depth: [2, 3]", "no move to alpha-beta"),
        ("a.threshold: 122", "a.mix: [0, 0.5]", "no move to UCT"),
        ("a.threshold: 0\na.alphabeta_when: many", "a.exploration: [1, 2]", "no move to UCT"),
        ("a.mix: 1", "a.exploration: [1, 2]", "mix is 1"),
        ("a.max_candidates: 1", "a.depth: [2, 3]", "max_candidates is 1"),
        ("a.phase_rule: operator.eq", "a.threshold: [10, 30]", "phase_rule is set"),
        ("a: rave", "a.solver_below: [10, 30]", "solver is 0"),
        ("a: {player: rave, solver: 0.3}", "a.must_play: [true, false]", "the solver always"),
        ("a: {player: zero, playouts: 0}", "a.caution: [0, 0.5]", "playouts is 0"),
        ("players: [uct, rave]\nplayers.time: 1", "players.playouts: [1, 2]", "time is set"),
        ("games: 2", "openings_order: [file, shuffled]", "do not come from a file"),
        ("a.time: 1", "case: {x: {a.depth: 1}, y: {a.depth: 2}}", "the same players and rules"),
    ],
)
def test_a_swept_setting_that_does_nothing_is_refused(plan, text, key, reason):
    with pytest.raises(HexlabError, match=f"{key.partition(':')[0]} has no effect.*{reason}"):
        plan(f"{text}\nsweep: {{{key}}}")


def test_a_setting_may_do_nothing_under_some_conditions(plan):
    assert len(plan("sweep: {a.threshold: [0, 122], a.mix: [0, 0.5]}").study.pairings) == 4


def test_a_path_in_a_file_starts_from_that_file_only(plan, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    (elsewhere / "book.txt").write_text("a1")
    with pytest.raises(HexlabError, match=r"openings=\.\./book\.txt: there is no such file"):
        plan("openings: book.txt")
