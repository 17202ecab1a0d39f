"""Each table and sentence says what was measured, and no more."""

import math

import pytest

import hexlab
from hexlab.cli.main import main
from hexlab.report import formatting, markup
from hexlab.report.commands import retest_command
from hexlab.report.findings import findings
from hexlab.report.language import speaking
from hexlab.study.player import Entrant


def player(name="phased", **settings):
    return Entrant(label=name, player=name, settings=settings)


def sweep(forge, key, results, **more):
    pairings = [
        forge.pairing(
            condition={key: value},
            games=len(each),
            **more | ({key: value} if key == "size" else {}),
        )
        for value, each in results.items()
    ]
    return forge.run("sweep", pairings, results.values())


def test_a_match_has_its_elo_and_a_clean_sweep_only_a_bound(forge):
    row = forge.match("WWWL" * 10).summary.iloc[0]
    assert list(row.index[-4:-1]) == ["elo", "elo_low", "elo_high"]
    assert row.elo == pytest.approx(400 * math.log10(3))
    assert row.elo_low == pytest.approx(400 * math.log10(row.ci_low / (1 - row.ci_low)))
    run = forge.match("W" * 50)
    assert math.isnan(run.summary.elo[0]) and run.summary.elo_high[0] == math.inf
    first, second = findings(run).tables[0].rows
    assert "> +446" in first and "< -446" in second


def test_an_anchor_can_have_any_rating(forge, tmp_path, capsys):
    pairing = forge.pairing("my rave", "uct", games=20)
    forge.store(tmp_path, forge.study([pairing], "tournament"), forge.games(pairing, "WWWL" * 5))
    plain, rated = (
        hexlab.load_run(tmp_path, anchor=a).ratings for a in ("my rave", {"my rave": 2000})
    )
    assert list(rated.elo_low) == pytest.approx(list(plain.elo_low + 2000)) and plain.elo[0] == 0
    assert main(["report", str(tmp_path), "anchor={my rave: 2000}"]) == 0
    assert "+2000" in capsys.readouterr().out
    assert "my rave is 2000" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(hexlab.HexlabError, match="with its rating"):
        hexlab.load_run(tmp_path, anchor={"uct": "high"})


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"playouts": 10_000, "depth": 3, "time": None}, ", 10,000 playouts per move, depth 3"),
        ({"playouts": 10_000, "depth": 3, "time": 0.005}, "seed 0, 0.005 s per move"),
    ],
)
def test_a_caption_names_the_budgets_that_are_in_force(forge, settings, words):
    run = forge.match("WL", a=player(**settings))
    found = findings(run)
    assert found.heading.endswith(words) and words[8:] in formatting.circumstances(run.scores)
    for text in markup.latex(found.tables, "x", found.heading), markup.markdown([], found.heading):
        assert words in text


def test_a_timed_table_and_plot_show_what_each_side_searched(forge):
    timed = {"a": player(time=0.01), "b": player("uct", time=0.01)}
    for run in forge.match("WL", **timed), sweep(forge, "a.mix", {0: "WL", 1: "WW"}, **timed):
        found = findings(run)
        assert "100 playouts, depth 3.0" in markup.latex(found.tables[:1], "x", found.heading)
    labels = [axes.get_ylabel() for axes in run.plot().axes]
    assert "Playouts\nper move" in labels and not any("CPU" in each for each in labels)


def test_equal_rates_are_no_range(forge):
    run = sweep(forge, "size", {5: "WWWL", 7: "WWLW"})
    assert findings(run).verdicts[0] == "phased has the same win rate in each row: 75.0%."


def test_a_level_score_is_not_called_final(forge):
    assert "anywhere from 6.8% to 93.2%" in findings(forge.match("WLLW")).verdicts[-1]


def test_a_best_value_that_loses_is_not_offered_for_a_retest(forge, tmp_path):
    run = sweep(forge, "a.mix", {0: "WWLLL" * 2, 1: "WLLLL" * 2})
    assert "With no value did phased win most" in findings(run).verdicts[-1]
    run.path = tmp_path
    (tmp_path / "config.yaml").touch()
    assert retest_command(run) is None


def test_the_papers_claim_needs_both_phases_and_plain_uct(forge):
    assert "paper's claim" in findings(forge.match("WWWL")).verdicts[0]
    assert (
        "claim" not in findings(forge.match("WWWL", b=player("uct", reply="bridges"))).verdicts[0]
    )
    a = {"player": "phased", "threshold": 0, "playouts": 20}
    found = findings(hexlab.match(a, {"player": "uct", "playouts": 20}, size=5, games=2, jobs=1))
    assert "claim" not in found.verdicts[0] and found.heading.endswith(", 20 playouts per move")


def test_keys_are_put_into_words(forge):
    run = sweep(forge, "a.playout.plies", {1: "WW", 2: "WL"})
    assert formatting.setting_name("a.playout.plies", run.scores) == "Playout plies of phased"
    with speaking("zh"):
        assert (
            formatting.condition_name({"a.threshold": 30, "b.depth": 2})
            == "候选点阈值=30，对手的搜索深度=2"
        )


def test_a_plan_and_the_list_of_runs_speak_chinese(tmp_path, capsys):
    words = ["run", "paper", "a=random", "b=random", "size=3", "games=2", "jobs=1", "language=zh"]
    assert main([*words, "--plan"]) == 0 and "需进行 2 局" in capsys.readouterr().out
    assert main([*words, f"out={tmp_path / 'run'}"]) == 0
    assert "论文的 50 局" in (tmp_path / "run/report.html").read_text("utf-8")
    for option, word in ([], "已完成"), (["--language", "en"], "finished"):
        capsys.readouterr()
        assert main(["runs", str(tmp_path), *option]) == 0 and word in capsys.readouterr().out
    assert list(hexlab.list_runs(tmp_path).status) == ["finished"]


def test_the_list_shows_a_variant_by_what_it_changes(capsys):
    assert main(["list"]) == 0
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line}
    assert lines["phased_depth5"].endswith("(depth=5).") and "recipes.grave" in lines
