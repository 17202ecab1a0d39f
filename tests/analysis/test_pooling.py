from math import hypot
from pathlib import Path

import pandas as pd
import pytest

import hexlab
from hexlab import HexlabError, load_run
from hexlab.analysis.comparison import Comparison
from hexlab.cli.main import main
from hexlab.report.caveats import caveats_of
from hexlab.report.commands import repeat_command
from hexlab.report.verdicts import verdicts

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"size": 5, "games": 10, "jobs": 1, "progress": False}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def match(out, a="greedy", b="random", **more):
    return hexlab.match(a, b, out=out, **SMALL | more)


def test_seeds_add_up_and_a_game_in_two_runs_counts_once():
    one, two, longer = match("one"), match("two", seed=1), match("longer", games=14)
    assert not set(one.games.id) & set(two.games.id)
    pool = load_run(["one", "two", "longer", "one"])
    assert list(pool.games.id) == [*one.games.id, *two.games.id, *longer.games.id[10:]]
    assert list(pool.games.run.str[:3]) == ["one"] * 10 + ["two"] * 10 + ["lon"] * 4
    assert pool.summary.a_wins[0] == two.summary.a_wins[0] + longer.summary.a_wins[0]
    assert caveats_of(pool)[0].startswith("20 games were there twice")
    assert pool.moves.groupby("run").size().sum() == pool.games.length.sum()


def test_a_label_is_only_a_name_and_the_sides_may_be_the_other_way_round():
    one, two = match("one"), match("two", "random", {"player": "greedy", "label": "x"}, seed=1)
    (row,) = load_run([one, two]).summary.itertuples()
    assert (row.a, row.b, row.games) == ("greedy", "random", 20)
    assert row.a_wins_first == one.summary.a_wins_first[0] + 5 - two.summary.a_wins_second[0]


def test_different_players_stay_apart_under_one_label_and_get_one_rating_list():
    match("old", {"player": "alphabeta", "depth": 1, "label": "mine"})
    match("new", {"player": "alphabeta", "depth": 2, "label": "mine"})
    ratings = load_run(["old", "new"], anchor="random").ratings.set_index("player")
    assert dict(ratings.played) == {"mine depth=1": 10, "mine depth=2": 10, "random": 20}
    assert ratings.elo["random"] == ratings.elo_high["random"] == 0 < ratings.elo["mine depth=2"]


def test_an_opening_that_two_runs_share_is_one_unit():
    Path("book").write_text("a1\nb2\n")
    pool = load_run([match(None, openings="book", games=4, seed=seed) for seed in range(3)])
    assert (pool.summary.games[0], pool.scores[0].sample.units) == (12, 2)


def test_players_that_no_games_connect_are_not_rated(capsys):
    match("one"), match("two", "alphabeta", {"player": "uct", "playouts": 20})
    with pytest.raises(HexlabError, match="no games connect greedy, random with alphabeta, uct"):
        _ = load_run(["one", "two"]).ratings
    assert main(["report", "one", "two", "-o", "both"]) == 0
    printed = capsys.readouterr().out
    assert "no games connect" in printed and "Ratings" not in printed and "alphabeta" in printed


def test_sweeps_pool_by_value_and_a_sweep_of_seeds_gives_the_pooled_result():
    settings = {"a": "alphabeta", "b": "random"} | SMALL
    runs = [hexlab.sweep({"a.depth": [1, 2 + seed]}, seed=seed, **settings) for seed in (0, 1)]
    summary = load_run(runs).summary
    assert dict(zip(summary["a.depth"], summary.games, strict=True)) == {1: 20, 2: 10, 3: 10}
    seeds = hexlab.sweep({"seed": [0, 1, 2]}, **settings)
    assert len(seeds.summary) == 3
    assert verdicts(seeds)[0].startswith("With the seeds pooled: ")
    assert f"({seeds.summary.a_wins.sum()} of 30 games" in verdicts(seeds)[0]


def test_a_pooled_folder_opens_and_pools_again_without_counting_twice(capsys):
    match("one"), match("two", seed=1)
    for _ in range(2):
        assert main(["report", "one", "two", "-o", "both"]) == 0
    pd.testing.assert_frame_equal(load_run("both").games, load_run(["one", "two"]).games)
    assert len(load_run(["both", "two"]).games) == 20
    assert repeat_command(Path("one")) and not repeat_command(Path("both"))
    assert main(["report", "one", "both", "-o", "two"]) == 2
    assert "holds a run already" in capsys.readouterr().err and len(load_run("two").games) == 10


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"size": 6}, "one has size 5, and two has size 6"),
        ({"swap": True}, "the swap rule"),
        (None, "not a run folder"),
    ],
)
def test_what_cannot_be_pooled_is_named(other, cause, capsys):
    match("one")
    other and match("two", **other)
    assert main(["report", "one", "two", "-o", "both"]) == 2
    assert cause in capsys.readouterr().err and not Path("both").exists()


def test_compare_pairs_by_opening_and_writes_a_report(capsys):
    settings = {"b": "greedy", "games": 40} | {"size": 6, "jobs": 1}
    old = hexlab.sweep({"a.depth": [1, 2]}, a="alphabeta", out="old", **settings)
    new = hexlab.sweep(
        {"a.depth": [2, 3]}, a={"player": "alphabeta", "cutoff": 0.3}, out="new", **settings
    )
    (row,) = hexlab.compare(old, "new").to_dict("records")
    assert (row["a.depth"], row["shared_openings"]) == (2, 20)
    assert row["difference"] == pytest.approx(new.summary.win_rate[0] - old.summary.win_rate[1])
    assert row["ci_low"] < row["difference"] < row["ci_high"]
    widths = [
        (each.ci_high - each.ci_low)[place] for each, place in [(old.summary, 1), (new.summary, 0)]
    ]
    assert row["ci_high"] - row["ci_low"] < 0.9 * hypot(*widths)  # that of unpaired games
    assert list(hexlab.compare(old).difference) == pytest.approx([old.summary.win_rate.diff()[1]])
    assert main(["compare", "old", "new", "-o", "both"]) == 0
    assert "2 pairings had nothing to be compared with" in capsys.readouterr().out
    assert {"win_rate.png", "differences.png", "comparison.csv"} < {
        p.name for p in Path("both").iterdir()
    }
    assert main(["compare", "old", "new", "-o", "old"]) == 2


def test_compare_takes_matches_and_the_common_pairings_of_tournaments():
    weak, strong = match(None, "random", games=40), match(None, games=40, seed=1)
    (row,) = hexlab.compare(weak, strong).itertuples()
    assert 0 < row.ci_low < row.difference and row.p_value < 0.05
    one = hexlab.tournament(["greedy", "random", "alphabeta"], **SMALL)
    two = hexlab.tournament(["random", "greedy", {"player": "uct", "playouts": 9}], **SMALL)
    (row,) = hexlab.compare(one, two).itertuples()
    assert (row.a, row.baseline_win_rate) == ("random", pytest.approx(1 - one.summary.win_rate[0]))


def test_a_comparison_names_the_players_whichever_run_is_the_tournament():
    alone = match(None)
    among = hexlab.tournament(["greedy", "random", "alphabeta"], **SMALL)
    for runs in [alone, among], [among, alone]:
        (difference,) = Comparison(runs).differences
        assert difference.line_up == ("greedy", "random")


def test_sweeps_are_one_curve_only_if_all_else_is_equal_and_keep_their_sides():
    def sweep(depths, **more):
        return hexlab.sweep({"a.depth": depths}, **{"a": "alphabeta", "b": "random"} | SMALL | more)

    first = sweep([1, 2])
    with pytest.raises(HexlabError, match="cannot be pooled"):
        load_run([first, sweep([3, 4], size=4)])
    assert load_run([first, sweep([3, 4], b="greedy")]).ranking.scores
    turned = match(None, "random", {"player": "alphabeta", "depth": 2}, seed=1)
    summary = load_run([turned, first]).summary
    assert set(summary.a) == {"alphabeta"} and sorted(summary.games) == [10, 20]


def test_a_pooled_folder_is_never_replaced_by_fewer_games():
    one, two = match(None), match(None, seed=1)
    load_run([one]).save("both")
    with pytest.raises(HexlabError, match="holds a run already"):
        load_run([two]).save("both")
    assert list(load_run("both").games.id) == list(one.games.id)


def test_an_anchor_rates_its_group_and_names_the_rest():
    runs = [match(None), match(None, "alphabeta", {"player": "uct", "playouts": 20})]
    pool = load_run(runs, anchor="random")
    assert dict(pool.ratings.set_index("player").played) == {"greedy": 10, "random": 10}
    assert "so they are not rated: alphabeta, uct" in verdicts(pool)[0]


def test_compare_matches_rows_by_who_played():
    renamed = {"player": "greedy", "label": "renamed"}
    (row,) = hexlab.compare(match(None), match(None, "random", renamed)).itertuples()
    assert (row.a, row.difference) == ("random", 0)
    weak = {"player": "uct", "playouts": 5}
    (row,) = hexlab.compare(first := match(None), match(None, "random", weak)).itertuples()
    assert row.baseline_win_rate == pytest.approx(1 - first.summary.win_rate[0])
    with pytest.raises(HexlabError, match="nothing to compare"):
        hexlab.compare(first, match(None, "alphabeta", weak))


@pytest.mark.parametrize("labels", [("x", "y"), ("greedy", "random")])
def test_tournaments_that_share_no_player_are_not_compared(labels):
    others = [{"player": "uct", "playouts": n, "label": label} for n, label in enumerate(labels, 1)]
    runs = (hexlab.tournament(players, **SMALL) for players in (["greedy", "random"], others))
    with pytest.raises(HexlabError, match="nothing to compare"):
        hexlab.compare(*runs)


def test_compare_by_a_key_gives_its_differences_at_each_value_of_the_others():
    run = hexlab.sweep(
        {"a.depth": [1, 2, 3], "size": [4, 5]}, a="alphabeta", b="greedy", games=10, jobs=1
    )
    rates = run.summary.pivot(index="size", columns="a.depth", values="win_rate")
    table = hexlab.compare(run, by="a.depth").pivot(
        index="size", columns="a.depth", values="difference"
    )
    pd.testing.assert_frame_equal(table, rates[[2, 3]].sub(rates[1], axis=0))
    with pytest.raises(HexlabError, match=r"it sweeps a\.depth, size"):
        hexlab.compare(run, by="depth")


def test_each_timed_game_counts_and_machines_stay_apart(monkeypatch):
    timed = {"player": "uct", "time": 0.0005}
    one, two = match("one", timed), match("two", timed)
    one.save("copy")
    pool = load_run([one, two, "copy"])
    assert list(pool.summary.games) == [20] and pool.games.id.is_unique
    monkeypatch.setattr("hexlab.support.processor.brand", lambda: "a faster one")
    with pytest.raises(HexlabError, match=r"its games depend on speed.*not on a faster one"):
        match("one", timed, games=12)
    load_run([one, two, match("far", timed)]).save("both")
    summary = load_run(["both", "one"]).summary
    assert list(summary.games) == [20, 10] and summary.machine[1].startswith("a faster one")
    assert list(load_run([match(None), match(None, seed=1)]).summary.games) == [20]


def test_timed_games_of_a_slower_hexlab_stay_apart_and_are_not_extended(monkeypatch):
    timed = {"player": "uct", "time": 0.0005}
    with monkeypatch.context() as earlier:
        earlier.setattr("hexlab.store.provenance.SPEED_VERSION", 1)
        match("old", timed)
    match("new", timed)
    assert list(load_run(["old", "new"]).summary.games) == [10, 10]
    with pytest.raises(HexlabError, match="speed version 1"):
        match("old", timed, games=12)


def test_a_copy_of_one_run_can_be_extended():
    match("one")
    assert main(["report", "one", "-o", "copy"]) == 0
    assert list(match("copy", games=12).games.id) == list(match(None, games=12).games.id)


@pytest.mark.parametrize(
    "grid",
    [
        {"openings": ["random", "balanced"]},
        {"a.playouts": [1, 50], "b.playouts": [1, 50]},
        {"openings_order": ["file", "shuffled"]},
    ],
)
def test_pooling_the_seeds_of_a_sweep_keeps_each_of_its_conditions(grid):
    Path("book").write_text("\n".join(f"{column}{row}" for column in "abc" for row in "123"))
    uct = {"player": "uct", "playouts": 5}
    book = {"openings": "book"} if "openings_order" in grid else {}
    run = hexlab.sweep(grid | {"seed": [1, 2]}, a=uct, b=uct, **SMALL | book)
    columns = ["games", "a_wins", "a_wins_first"]
    sums = run.summary.groupby(list(grid), sort=False)[columns].sum()
    pd.testing.assert_frame_equal(load_run([run]).summary.set_index(list(grid))[columns], sums)


def test_a_match_joins_a_sweep_of_openings_only_under_its_own_kind():
    sweep = hexlab.sweep({"openings": ["random", "balanced"]}, a="greedy", b="random", **SMALL)
    pool = load_run([sweep, match(None, seed=1)]).summary
    assert dict(zip(pool.openings, pool.games, strict=True)) == {"random": 10, "balanced": 20}
    Path("book").write_text("a1\n")
    with pytest.raises(HexlabError, match=r"cannot be pooled: .* has the openings random"):
        load_run([sweep, match(None, openings="book")])


def test_a_comparison_says_when_no_player_is_common(capsys):
    for name, playouts in ("one", (1, 2)), ("two", (3, 4)), ("three", (3, 2)):
        match(name, *({"player": "uct", "playouts": each} for each in playouts))
    for other, is_told in ("two", True), ("three", False):
        assert main(["compare", "one", other]) == 0
        assert ("no player in common" in " ".join(capsys.readouterr().out.split())) == is_told
