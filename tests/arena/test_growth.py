from pathlib import Path

import numpy as np
import pytest

import hexlab
from hexlab import HexlabError
from hexlab.config.line_ups import ladder_pairs
from hexlab.stats.ratings import fit_ratings
from hexlab.stats.sample import Tally

pytestmark = pytest.mark.usefixtures("no_report")
UCT, MORE = ({"player": "uct", "playouts": count} for count in (10, 30))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored():
    return Path("run/games.jsonl").read_bytes()


def grown(players, new_games, **more):
    before = stored() if Path("run").exists() else b""
    run = hexlab.tournament(players, **{"size": 4, "games": 4, "jobs": 1, "out": "run"} | more)
    assert stored().startswith(before) and stored()[len(before) :].count(b"\n") == new_games
    return run


def wins(run):
    winners = np.where(run.games.winner == "black", run.games.black, run.games.white)
    return dict(zip(run.games.id, winners, strict=True))


def test_a_tournament_takes_a_variant_loses_a_player_and_gets_it_back():
    first = wins(grown(["random", UCT, "greedy"], 12))
    second = grown([MORE, "greedy", UCT, "random"], 12)
    assert set(second.ratings.player) == {"random", "greedy", "uct playouts=10", "uct playouts=30"}
    assert {key: wins(second)[key].split()[0] for key in first} == first
    assert len(grown(["random", MORE], 0).games) == 4
    assert wins(grown([MORE, "greedy", UCT, "random"], 0)) == wins(second)


def test_another_gauntlet_plays_only_the_missing_games():
    first = wins(grown(["random", UCT, "greedy"], 8, gauntlet="greedy"))
    second = grown(["random", UCT, "greedy"], 4, gauntlet="random")
    assert set(second.summary.a) == {"random"} and len(second.games) == 8
    assert second.summary.a_wins.sum() == list(wins(second).values()).count("random")
    assert len(first.items() & wins(second).items()) == 4
    assert len(grown(["random", UCT, "greedy"], 6, games=6).games) == 18
    assert len(hexlab.load_run([second, "run"]).games) == 18


@pytest.mark.parametrize(
    ("players", "more", "cause"),
    [
        (
            ["random", MORE],
            {},
            "uct.playouts was 10 and is now 30. A changed player needs a new label",
        ),
        (["random", UCT], {"seed": 1}, "seed was 0 and is now 1"),
    ],
)
def test_a_changed_player_or_rule_is_not_growth(players, more, cause):
    grown(["random", UCT], 4)
    with pytest.raises(HexlabError, match=cause):
        grown(players, 0, **more)


def test_a_sweep_of_players_takes_a_variant_and_a_match_a_new_label():
    settings = {"b": "random", "size": 4, "games": 4, "jobs": 1}
    hexlab.sweep({"a": [UCT, "greedy"]}, out="run", **settings)
    run = hexlab.sweep({"a": [UCT, MORE, "greedy"]}, out="run", **settings)
    assert stored().count(b"\n") == 12 and list(run.summary.games) == [4, 4, 4]
    for label in "x", "y":
        run = hexlab.match(UCT | {"label": label}, out="match", **settings)
    assert set(run.games.black) == {"y", "random"} and len(run.games) == 4


def test_an_anchor_keeps_ratings_steady():
    before = grown(["random", "greedy"], 20, games=20, anchor="random").ratings.set_index("player")
    after = grown(["random", "greedy", "alphabeta"], 20, games=20, anchor="random", opponents=1)
    after = after.ratings.set_index("player")
    assert before.elo["random"] == after.elo["random"] == 0
    assert after.elo["greedy"] == pytest.approx(before.elo["greedy"], rel=0.25)
    with pytest.raises(HexlabError, match="anchor=nobody: no player has that label"):
        grown(["random", "greedy"], 0, anchor="nobody")


def test_a_ladder_of_fifty_needs_few_pairings_and_still_finds_the_ratings():
    pairs = ladder_pairs(50, 3)
    assert len(pairs) == 144 and set(ladder_pairs(49, 3)) < set(pairs)
    rng, true, errors = np.random.default_rng(0), 150 * np.sqrt(np.arange(50)), []
    for _ in range(5):
        results = {}
        for a, b in pairs:
            won = rng.binomial(25, 1 / (1 + 10 ** ((true[b] - true[a]) / 400)), size=2)
            results[str(a), str(b)] = [
                Tally((), bool(side), won[side], 25, False) for side in (0, 1)
            ]
        fitted = fit_ratings(results).players
        errors += [fitted[str(n)].elo - (true[n] - true.mean()) for n in range(50)]
    assert np.std(errors) < 35
