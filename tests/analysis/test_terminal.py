from itertools import combinations

import pytest

from hexlab.report.findings import print_results
from hexlab.runs.run import load_run
from hexlab.study.pairing import SprtSettings


@pytest.fixture
def printed(capsys):
    def words(run):
        print_results(run)
        return " ".join(capsys.readouterr().out.split())

    return words


def test_the_papers_table(forge, printed):
    text = printed(forge.match("WW" * 19 + "WL" * 5 + "LL"))
    assert "phased 24/25 19/25 43/50 86.0% 73.3-94.2% +315 (+175 to +484) 2.1e-07 2 ms" in text
    assert "uct 6/25 1/25 7/50 14.0% 5.8-26.7% -315 (-484 to -175) 1 ms" in text
    assert "phased made 100 moves: 50.0% by alpha-beta and 50.0% by UCT." in text


@pytest.mark.parametrize(
    ("wins", "verdict", "claim"),
    [
        (43, "by a wide margin", "claim held."),
        (34, "is stronger", "claim held in direction"),
        (28, "is undecided", "claim is not confirmed"),
        (20, "is undecided", "claim did not hold"),
        (10, "is weaker", "claim did not hold"),
    ],
)
def test_only_phased_against_uct_speaks_of_the_claim(forge, printed, wins, verdict, claim):
    results = "W" * wins + "L" * (50 - wins)
    papers, other = printed(forge.match(results)), printed(forge.match(results, a="rave"))
    assert verdict in papers and claim in papers
    assert verdict in other and "claim" not in other


@pytest.mark.parametrize(
    ("results", "settings", "note"),
    [
        ("WLW", {"games": 50}, "unfinished: 3 of 50 games"),
        ("", {"games": 50}, "No game has been played"),
        ("W" * 50, {"varied": False}, "only 2 distinct games in 50"),
        ("WIWI", {}, "phased forfeited 2 games (illegal: 2)"),
        ("WL" * 10, {"openings": "mine.txt", "supply": 3}, "20 games come from 3 openings"),
        (
            "W" * 10,
            {"openings": "random"},
            "the exact test (p = 0.0625) disagree",
        ),
        ("W" * 20, {}, "phased took 2.0 times as much CPU time"),
    ],
)
def test_notes(forge, printed, results, settings, note):
    assert note in printed(forge.match(results, **settings))
    assert "Note" not in printed(forge.match("WLLW"))


def test_an_early_stop_is_finished_and_biased(forge, printed):
    sprt = SprtSettings(elo0=0, elo1=35)
    stopped, capped = (printed(forge.match("W" * n, games=n + 2, sprt=sprt)) for n in (62, 20))
    assert "SPRT accepted H1" in stopped and "biased" in stopped and "unfinished" not in stopped
    assert "SPRT has not chosen" in capped and "biased" not in capped and "unfinished" in capped


@pytest.mark.parametrize(("side", "best", "rivals"), [("a", 20, "10"), ("b", 0, "30")])
def test_a_sweep_names_the_best_its_rivals_and_a_retest(
    forge, printed, tmp_path, monkeypatch, side, best, rivals
):
    pairings, games = [], []
    for value, wins in {0: 10, 10: 40, 20: 44, 30: 15}.items():
        pairings.append(forge.pairing(condition={f"{side}.threshold": value}, games=50))
        games += forge.games(pairings[-1], "W" * wins + "L" * (50 - wins))
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "my run").mkdir()
    forge.store(folder, forge.study(pairings, "sweep"), games)
    text = printed(load_run(folder))
    assert f"is {side}.threshold={best}, where" in text
    assert f"not significantly worse: {side}.threshold={rivals}." in text
    assert f'hexlab run "my run/config.yaml" {side}.threshold={best} seed=1' in text


def test_a_tournament_has_ratings_and_a_cross_table(forge, printed):
    pairings = [forge.pairing(a, b) for a, b in combinations(["z", "y", "[bold]\x1b[2Jx"], 2)]
    text = printed(forge.run("tournament", pairings, ["LLLLLLLWWW", "L" * 10, "LLLLLLWWWW"]))
    assert "1. [bold] [2Jx - 6/10 10/10 2. y 4/10 - 7/10 3. z 0/10 3/10 -" in text
    assert "which is not significant" in text


def test_a_narrow_terminal_drops_details_and_cuts_nothing(forge, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    pairings = [forge.pairing(condition={"a.threshold": value}) for value in (0, 122)]
    print_results(forge.run("sweep", pairings, ["WL" * 5] * 2))
    (row,) = [line for line in capsys.readouterr().out.splitlines() if line.startswith("122")]
    assert len(row) <= 80
    assert row.split()[:4] == ["122", "5/10", "50.0%", "18.7-81.3%"]
