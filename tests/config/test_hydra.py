"""What a Hydra user types."""

from pathlib import Path

import hydra
import pytest
import yaml
from omegaconf import OmegaConf

import hexlab
from hexlab import HexlabError
from hexlab.cli.main import main
from hexlab.config.overrides import parse_overrides
from hexlab.config.settings import overridden
from hexlab.config.studies import plan_study
from hexlab.config.study_files import read_study
from hexlab.support.yaml_files import to_yaml


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plan(text, *words):
        Path("study.yaml").write_text(text, encoding="utf-8")
        first = plan_study(overridden(read_study("study.yaml"), parse_overrides(words)))
        Path("stored.yaml").write_text(to_yaml(first.config), encoding="utf-8")
        again = plan_study(read_study("stored.yaml"))
        assert again.study.model_dump() == first.study.model_dump()
        return first.study.pairings

    return plan


def playouts(pairings):
    return [(each.a.settings["playouts"], each.b.settings["playouts"]) for each in pairings]


@pytest.mark.parametrize(
    "text", ["b.playouts: ${a.playouts}", "b:\n  player: uct\n  playouts: ${a.playouts}"]
)
def test_an_interpolation_follows_a_default_an_override_and_a_sweep(plan, text):
    assert playouts(plan(text)) == [(10_000, 10_000)]
    assert playouts(plan(text, "a.playouts=7")) == [(7, 7)]
    assert playouts(plan(text, "a.playouts=7,8")) == [(7, 7), (8, 8)]
    assert playouts(plan(text, "a=uct,uct_100k")) == [(10_000, 10_000), (100_000, 100_000)]
    assert playouts(plan(text, "a.playouts=7", "b.playouts=9")) == [(7, 9)]


def test_other_interpolations(plan, monkeypatch):
    monkeypatch.setenv("WHO", "me")
    (pairing,) = plan(
        "a: uct_100k\nb: ${a}\nb.label: ${oc.env:WHO}\nseed: ${size}", "b.exploration=1"
    )
    assert (pairing.b.label, pairing.seed, playouts([pairing])) == ("me", 11, [(100_000, 100_000)])
    assert pairing.a.settings["exploration"] != pairing.b.settings["exploration"] == 1
    twins = plan("b: ${a}", "a=uct,rave")
    assert [(each.b.player, each.b.twin) for each in twins] == [("uct", 1), ("rave", 1)]
    sweep = plan("a.label: t${a.threshold}", "a.threshold=1,2", "seed=${a.threshold}")
    assert [(each.a.label, each.seed) for each in sweep] == [("t1", 1), ("t2", 2)]
    (pairing,) = plan("a: {player: phased, threshold: '${.depth}'}")
    assert pairing.a.settings["threshold"] == 3
    assert playouts(plan("players: [uct, rave]\nplayers.playouts: ${size}", "size=5,6")) == [
        (5, 5),
        (6, 6),
    ]


@pytest.mark.parametrize("label", ["${HOME}", "cost: ${", r"a\b ${x y}"])
def test_text_that_only_looks_like_an_interpolation_stays_text(plan, label):
    assert plan(yaml.dump({"a.label": label}))[0].a.label == label


def test_a_report_never_resolves_an_interpolation(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")
    settings = {"size": 3, "games": 2, "jobs": 1, "openings": "none", "out": tmp_path}
    hexlab.match({"player": "random", "label": r"\${oc.env:SECRET}"}, "random", **settings)
    assert main(["report", str(tmp_path)]) == 0
    assert "${oc.env:SECRET}" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not [path for path in tmp_path.iterdir() if b"hunter2" in path.read_bytes()]


def test_a_study_builds_on_others(plan):
    (pairing,) = plan("defaults: [paper, _self_]\ngames: 4\na: {depth: 2}")
    assert (pairing.games, pairing.openings, pairing.a.settings["depth"]) == (4, "none", 2)
    assert plan("defaults: [_self_, paper]\ngames: 4")[0].games == 50
    assert len(plan("defaults: [threshold, _self_]\nsweep: {size: [5, 6]}")) == 14
    assert len(plan("defaults: [threshold, _self_]\na.threshold: 5")) == 1
    Path("more").mkdir()
    Path("more/book.txt").write_text("a1 b2")
    Path("more/base.yaml").write_text("openings: book.txt\na: {player: uct, playouts: 5}")
    (pairing,) = plan_study(
        read_study(_saved("defaults: [more/base, player@b: rave]"))
    ).study.pairings
    assert (pairing.openings_count, pairing.b.player, playouts([pairing])) == (
        1,
        "rave",
        [(5, 10_000)],
    )


def _saved(text):
    Path("other.yaml").write_text(text)
    return "other.yaml"


def test_a_tilde_removes_a_key(plan):
    text = "a: {player: phased_depth5, mix: 1}\nsprt: {elo0: 0, elo1: 5}\nsweep: {size: [5, 6]}"
    (pairing,) = plan(text, "~sprt", "~size", "~a.depth", "~a.mix")
    assert (pairing.sprt, pairing.size) == (None, 11)
    assert (pairing.a.settings["depth"], pairing.a.settings["mix"]) == (3, 0.25)
    assert [
        each.a.settings["depth"]
        for each in plan("a: uct", "a=phased_depth5,phased_many", "~a.depth")
    ] == [3, 3]


def test_multirun_lets_a_match_sweep(capsys):
    assert main(["match", "-m", "a.mix=range(0.1,0.4,0.1)", "--cfg"]) == 0
    assert yaml.safe_load(capsys.readouterr().out)["sweep"] == {"a.mix": [0.1, 0.2, 0.3]}


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("games: ${gmaes}", [], r"cannot resolve games=\$\{gmaes\}"),
        ("games: ${seed}\nseed: ${games}", [], "cannot resolve"),
        ("defaults: [study]", [], "lead back to itself"),
        ("defaults: [papr]", [], "did you mean 'paper'"),
        ("defaults: [{override hydra/launcher: joblib}]", [], "is not supported"),
        ("hydra: {run: {dir: x}}", [], "Hydra's own settings are not supported"),
        ("games: 2", ["hydra/launcher=joblib"], "Hydra's own settings are not supported"),
        ("games: 2", ["a.mix=interval(0,1)"], r"interval\(\) is not supported"),
        ("games: 2", ["~a.treshold"], "did you mean 'threshold'"),
    ],
)
def test_what_does_not_work_says_so(plan, text, words, cause):
    with pytest.raises(HexlabError, match=cause):
        plan(text, *words)


def test_a_hydra_application_can_pass_its_config_and_keeps_its_hydra(tmp_path):
    (tmp_path / "player").mkdir()
    (tmp_path / "player/only_here.yaml").write_text("defaults: [greedy, _self_]\nlabel: here")
    (tmp_path / "app.yaml").write_text(
        "n: 3\nplayers: [random, only_here]\ngrid: {size: ['${n}', 4]}"
    )
    with hydra.initialize_config_dir(str(tmp_path), version_base=None):
        config = hydra.compose("app")
        small = OmegaConf.create({"games": 2, "jobs": 1, "openings": "none"})
        run = hexlab.tournament(config.players, size=config.n, config_dir=tmp_path, **small)
        assert list(run.summary.b) == ["here"]
        run = hexlab.sweep(
            config.grid, a=OmegaConf.create({"player": "greedy"}), b="random", **small
        )
        assert list(run.summary["size"]) == [3, 4]
        assert hydra.compose("app", ["n=5"]).n == 5


class Holder:
    def __init__(self, part):
        self.part = part

    def choose(self, board, rng):
        return hexlab.Decision(board.legal_moves[0], phase=repr(self.part))


@pytest.mark.parametrize(("recursive", "built"), [(True, "Fraction(1, 4)"), (False, "{'_target_'")])
def test_hydra_builds_nested_settings_when_asked(recursive, built):
    part = {"_target_": "fractions.Fraction", "numerator": 1, "denominator": 3}
    player = {"player": Holder, "part": part, "_recursive_": recursive}
    run = hexlab.match(player, "random", size=2, games=2, jobs=1, **{"a.part.denominator": 4})
    assert run.moves.phase.dropna().iloc[0].startswith(built)
