from itertools import product

import pandas as pd
import pytest

from hexlab import HexlabError
from hexlab.report.commands import retest_command
from hexlab.report.files import write_report
from hexlab.report.findings import findings, log_notes, print_results


def sweep(forge, values, wins, games=lambda *_: 100):
    """A made-up grid, in which `wins` gives a's wins per ten games at each combination."""
    cells = list(product(*values.values()))
    pairings = [
        forge.pairing(condition=dict(zip(values, cell, strict=True)), games=games(*cell))
        for cell in cells
    ]
    results = [("W" * wins(*c) + "L" * (10 - wins(*c))) * (games(*c) // 10) for c in cells]
    return forge.run("sweep", pairings, results)


@pytest.fixture
def three_keys(forge):
    values = {"a.threshold": [0, 30, 60], "a.depth": [1, 3], "a.share": [0.0, 0.1, 0.2]}
    return sweep(forge, values, lambda _, depth, __: 2 + 2 * depth)


def test_the_key_that_decides_is_named_first(three_keys, capsys):
    effects = three_keys.effects
    assert list(effects) == ["key", "value", "games", "win_rate", "ci_low", "ci_high"]
    depth = effects[effects.key == "a.depth"]
    assert depth[["value", "games", "win_rate"]].values.tolist() == [[1, 900, 0.4], [3, 900, 0.8]]
    first, *others, last = findings(three_keys).verdicts[0].splitlines()
    assert last.startswith("No two settings")
    assert first.startswith("a.depth has an effect of 40.0 percentage points")
    assert ["no significant average effect" in each for each in others] == [True, True]
    print_results(three_keys)
    printed = capsys.readouterr().out
    assert "and 6 more" in printed and "a.threshold=0, a.depth=3, a.share=0.1" in printed
    assert len(printed.splitlines()) < 25


def test_the_files_of_a_grid_are_fit_for_a_paper(three_keys, tmp_path, forge):
    forge.store(tmp_path, three_keys.study, three_keys.counted_games())
    write_report(three_keys, tmp_path)
    assert len(pd.read_csv(tmp_path / "effects.csv", encoding="utf-8-sig")) == 8
    latex = (tmp_path / "table.tex").read_text("utf-8")
    assert "a.share" not in latex and "Parameter share" in latex
    labels = [axes.get_xlabel().replace("\n", " ") for axes in three_keys.plot("effects").axes]
    assert labels[0] == "Search depth" and labels[2] == "Parameter share"
    heat_map = three_keys.plot("win_rate")
    assert heat_map.axes[-1].get_label() == "<colorbar>"
    assert len(heat_map.get_suptitle().splitlines()) == 2


@pytest.mark.parametrize(("both", "words"), [(10, "interact:"), (4, "no significant interaction")])
def test_two_keys_of_two_values_get_their_interaction(forge, both, words):
    wins = {(0, 0): 2, (0, 1): 3, (1, 0): 3, (1, 1): both}
    run = sweep(forge, {"a.x": [0, 1], "a.y": [0, 1]}, lambda x, y: wins[x, y], lambda *_: 400)
    sentence = findings(run).verdicts[0].splitlines()[-1]
    assert words in sentence and f"(difference {10 * (both - 4):+.1f}," in sentence


def test_keys_whose_effects_cancel_on_average_are_found_to_interact(forge):
    run = sweep(forge, {"a.x": [0, 1, 2], "a.y": [0, 1, 2]}, lambda x, y: 5 + 3 * (x - 1) * (y - 1))
    assert set(run.effects.win_rate) == {0.5}
    sentence = findings(run).verdicts[0].splitlines()[-1]
    assert (
        "interact: from a.x=0 to 2" in sentence and "-60.0 percentage points at a.y=0" in sentence
    )


def test_a_condition_with_more_games_gets_no_more_weight(forge, caplog):
    values = {"a.x": [0, 1], "a.y": [0, 1]}
    run = sweep(forge, values, lambda _, y: 8 * y + 1, lambda x, y: 200 if x and y else 20)
    assert run.effects.win_rate.tolist() == [0.5, 0.5, 0.1, 0.9]
    assert any("same weight" in each for each in findings(run).caveats)
    log_notes(run)
    assert "same weight" in caplog.text


def test_a_report_leaves_no_effects_of_an_earlier_study(three_keys, tmp_path, forge):
    forge.store(tmp_path, three_keys.study, three_keys.counted_games())
    write_report(three_keys, tmp_path)
    (tmp_path / "effects.pdf").write_text("edited by the user")
    write_report(sweep(forge, {"a.x": [0, 1], "games": [20, 40]}, lambda *_: 5), tmp_path)
    assert [each.name for each in tmp_path.glob("effects.*")] == ["effects.pdf"]


def test_one_key_has_no_effects_and_a_budget_needs_no_retest(forge, tmp_path):
    run = sweep(forge, {"a.playouts": [10, 100]}, lambda playouts: 9 if playouts > 10 else 4)
    with pytest.raises(HexlabError, match="two or more keys"):
        _ = run.effects
    run.path = tmp_path
    (tmp_path / "config.yaml").touch()
    assert retest_command(run) is None and "re-test" not in " ".join(findings(run).verdicts)


def test_a_level_score_gets_no_advice_to_play_thousands_of_games(forge):
    told = " ".join(findings(forge.match("WL" * 49 + "LL")).verdicts)
    assert "about level" in told and "new match" not in told
