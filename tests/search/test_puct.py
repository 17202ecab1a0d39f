"""zero's search and inputs, against plain Python."""

import math
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexlab
from hexlab import Board, HexlabError, load_player
from hexlab.evaluation.network import SHIPPED
from hexlab.game.cells import STONE, cell_names
from hexlab.kernels.planes import new_planes, seen_by
from hexlab.kernels.trees.gumbel import GumbelGames
from hexlab.search.limit import Limit
from hexlab.search.puct import PuctSearch
from tests.plain import distances, potential
from tests.positions import board_of, random_game, random_position, read_positions

SETTINGS = {"exploration": 0.7, "caution": 0.2, "sharpness": 1.0}


def made_up(stones):
    """Logits and a value, which turn round with the board as the game does."""
    if (turned := stones[::-1, ::-1]).tobytes() < stones.tobytes():
        logits, value = made_up(turned)
        return logits[::-1, ::-1], value
    rng = np.random.default_rng(zlib.crc32(stones.tobytes()))
    return 3 * rng.normal(size=stones.shape).astype(np.float32), np.float32(rng.uniform(0.3, 0.7))


def made_up_network(planes):
    logits, value = made_up((planes[0, 0] + 2 * planes[0, 1]).astype(np.int8))
    return logits.ravel(), np.array([value])


made_up_network.planes = 2


class PlainNode:
    def __init__(self, board):
        logits, value = made_up(seen_by(STONE[board.to_move], board.cells))
        logits = (logits if board.to_move == "black" else logits.T).ravel().astype(float)
        odds = dict(zip(cell_names(board.size), np.exp(logits), strict=True))
        moves = sorted(board.legal_moves, key=odds.get, reverse=True)
        self.priors = {move: odds[move] / sum(map(odds.get, moves)) for move in moves}
        self.evaluation = self.mean = float(value)
        self.visits, self.children, self.total = dict.fromkeys(moves, 0), {}, 1

    def bound(self, move):
        tried = math.sqrt(sum(self.priors[each] for each in self.children))
        child = self.children.get(move)
        value = 1 - child.mean if child else self.mean - SETTINGS["caution"] * tried
        bonus = self.priors[move] * math.sqrt(self.total) / (1 + self.visits[move])
        return value + SETTINGS["exploration"] * bonus

    def simulate(self, board, nodes):
        move = max(self.priors, key=self.bound)
        board = board.play(move)
        key = board.cells.tobytes()
        child = self.children[move] = nodes[key] = nodes.get(key) or PlainNode(board)
        if child.total <= self.visits[move]:
            child.simulate(board, nodes)
        self.visits[move] += 1
        self.total += 1
        wins = sum(self.visits[m] * (1 - child.mean) for m, child in self.children.items())
        self.mean = (self.evaluation + wins) / self.total


@pytest.mark.parametrize("moves", [["b1"], ["b1", "c5"], ["a8", "d4", "e2"]])
def test_the_search_is_the_plain_one_and_keeps_its_tree(moves):
    board, search = Board.from_moves(moves, 8), PuctSearch(made_up_network, **SETTINGS)
    nodes = {board.cells.tobytes(): PlainNode(board)}
    for _ in range(2):
        decision = search.search(board, Limit(playouts=200), np.random.default_rng(0))
        root = nodes[board.cells.tobytes()]
        while len(nodes) < search.evaluations:
            root.simulate(board, nodes)
        assert decision.playouts == 200
        assert {each.move: each.visits for each in decision.candidates} == root.visits
        assert [each.prior for each in decision.candidates] == pytest.approx(
            list(root.priors.values()), rel=1e-4
        )
        assert decision.value == pytest.approx(1 - root.children[decision.move].mean)
        board = board.play(decision.move)


def test_proofs_agree_with_the_solved_positions():
    proved = 0
    for board, truth in read_positions("solved.jsonl"):
        if board.size == 5 and len(board.legal_moves) <= 14:
            search = PuctSearch(made_up_network, **SETTINGS)
            decision = search.search(board, Limit(playouts=600), np.random.default_rng(0))
            if decision.proved:
                proved += 1
                assert decision.value == bool(truth["winning_moves"])
                assert decision.move in (truth["winning_moves"] or board.legal_moves)
    assert proved >= 3


def test_a_full_tree_ends_the_search_and_is_emptied_for_the_next(monkeypatch):
    monkeypatch.setattr("hexlab.kernels.trees.puct._MAX_NODES", 200)
    monkeypatch.setattr("hexlab.kernels.trees.puct._SPARE_NODES", 64)
    search = PuctSearch(made_up_network, **SETTINGS)
    for _ in range(2):
        assert (
            0
            < search.search(Board(7), Limit(playouts=999), np.random.default_rng(0)).playouts
            < 200
        )


def self_play(size, playouts, seed):
    """The targets of one game, and the positions that the network saw."""
    planes, asked = new_planes(1, 2, size), []
    games, answer = (
        GumbelGames(planes, playouts),
        (np.zeros(size**2, np.float32), np.zeros(1, "f4")),
    )
    games.start(0, np.random.default_rng(seed))
    while games.advance(*answer) and not games.is_over[0]:
        asked.append((planes[0, 0] + 2 * planes[0, 1]).astype(np.int8))
        answer = made_up_network(planes)
    return games.targets(0), asked


@pytest.mark.parametrize("seed", range(4))
def test_gumbel_search_moves_the_policy_to_the_better_moves(seed):
    (stones, policies, _), asked = self_play(7, 2, seed)
    seen = {each.tobytes() for board in asked for each in (board, board[::-1, ::-1])}
    cells = np.flatnonzero(stones[0] == 0)
    boosts = np.log(policies[0].flat[cells]) - made_up(stones[0])[0].flat[cells]
    tried, values = np.abs(boosts - np.median(boosts)) > 1e-3, []
    for cell in cells[tried]:
        after = stones[0].copy()
        after.flat[cell] = 1
        assert seen_by(2, after).tobytes() in seen
        values.append(1 - made_up(seen_by(2, after))[1])
    assert len(values) == 2 and policies[0].sum() == pytest.approx(1)
    assert np.diff(boosts[tried]) == pytest.approx(20 * np.diff(values), rel=0.1)


@given(st.integers(2, 6), st.sampled_from([2, 9, 32]), st.integers(0, 2**32))
def test_a_game_of_self_play_is_legal_and_ends_with_the_winners_move(size, playouts, seed):
    (stones, policies, values), asked = self_play(size, playouts, seed)
    for before, policy, after in zip(stones, policies, stones[1:], strict=False):
        added = seen_by(2, after) - before
        assert sorted(added.flat)[-2:] == [0, 1] and added.min() == 0 and policy[added == 1] > 0
    hexlab.network_inputs(stones, [1] * len(stones))  # refuses a finished game
    assert values[-1] > 0.97 and len(asked) <= 4 + len(stones) * (playouts + 1)


@given(st.integers(2, 7), st.integers())
def test_the_planes_are_as_documented(size, seed):
    position = random_position(size, seed)
    board = board_of(seen_by(STONE[position.to_move], position.cells), 1)
    assert hexlab.resistances(board) == pytest.approx(
        hexlab.resistances(position)[:: 1 if position.to_move == "black" else -1]
    )
    (planes,) = hexlab.network_inputs([position.cells], [STONE[position.to_move]])
    assert (planes[:3] == [board.cells == stone for stone in (1, 2, 0)]).all()
    assert planes.min() >= 0 and planes.max() <= 1 + 1e-6
    own, other = hexlab.resistances(board)
    assert planes[14] == pytest.approx(other / (own + other))
    paths = [distances(board.cells, colour, 2) for colour in (1, 2)]
    least = [potential(*each, size)[0] for each in paths]
    assert planes[15] == pytest.approx(least[1] / sum(least))
    for move in board.legal_moves:
        cell = divmod(cell_names(size).index(move), size)
        here = planes[:, cell[0], cell[1]]
        assert here[3:7] == pytest.approx([1 / each[cell] for both in paths for each in both])
        slack = [a[cell] + b[cell] - low for (a, b), low in zip(paths, least, strict=True)]
        assert here[7:9] == pytest.approx([1 / (1 + each) for each in slack])
        own_after, other_after = hexlab.resistances(board.play(move))
        assert here[11:13] ** 2 == pytest.approx(
            [1 - own_after / own, 1 - other / other_after], abs=1e-5
        )


def test_there_are_no_planes_for_what_is_no_position():
    for cells, mover, cause in [
        ([random_game(5, 0)[-1].cells], [1], "finished game"),
        (Board().cells, [1], "must be an"),
        ([Board().cells], [0], "a mover is"),
    ]:
        with pytest.raises(HexlabError, match=cause):
            hexlab.network_inputs(cells, mover)


def test_no_evaluations_play_the_policy_and_the_swap_follows_the_value():
    zero, rng = load_player("zero", playouts=0), np.random.default_rng(0)
    decision = zero.choose(Board().play("f6"), rng)
    assert decision.move == max(decision.candidates, key=lambda each: each.prior).move
    swapped, kept = (zero.choose(Board(swap=True).play(move), rng) for move in ("f6", "a1"))
    assert swapped.move == "swap-pieces" != kept.move and min(swapped.value, kept.value) > 0.5
    for player in zero, load_player("zero"):
        assert 0.45 < player.choose(Board(swap=True), rng).value <= 0.5


@pytest.mark.parametrize(("value", "meant"), [(1.0000001, 1), (-1e-7, 0)])
def test_a_value_that_is_rounded_past_its_range_is_taken_as_the_bound(value, meant):
    def network(planes):
        return np.zeros(25, np.float32), np.array([value], np.float32)

    network.planes = 2
    tree = PuctSearch(network, **SETTINGS).tree_at(Board(5), np.random.default_rng(0))
    assert tree.root["mean"] == meant


@pytest.mark.slow
def test_games_do_not_depend_on_the_number_of_workers():
    settings = {"a": "zero", "b": "zero", "a.playouts": 8, "b.playouts": 4, "size": 9, "games": 6}
    one, two = (hexlab.match(jobs=jobs, openings="even", **settings).games for jobs in (1, 2))
    assert list(one.moves) == list(two.moves) and one.opening.nunique() == 3


@pytest.mark.parametrize("player", ["zero", "rave"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "cannot read"), (b"", "damaged"), (SHIPPED.read_bytes()[:5000], "damaged")],
    ids=["missing", "empty", "cut off"],
)
def test_a_bad_weights_file_is_named(tmp_path, player, content, cause):
    if content is not None:
        (tmp_path / "mine").write_bytes(content)
    with pytest.raises(HexlabError, match=cause) as error:
        hexlab.match({"player": player, "weights": tmp_path / "mine"}, out=tmp_path / "run")
    assert "mine" in str(error.value) and "\n" not in str(error.value)
    assert not (tmp_path / "run").exists()
