"""What the server accepts and refuses, without a browser."""

import re
import socket
import sys
import time
from base64 import b64decode
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexlab
from hexlab import Board
from hexlab.cli.main import main
from hexlab.config.players import resolve_player
from hexlab.game.cells import cell_names
from hexlab.records import Record, encode_records, parse_records
from hexlab.support.uncharged import uncharged
from hexlab.web import workers
from hexlab.web.app import create_app
from hexlab.web.guards import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES
from hexlab.web.library import of_run
from hexlab.web.roster import Roster
from hexlab.web.server import listening
from hexlab.web.token import own_token
from hexlab.web.workers import Workers
from tests.web.tab import TOKEN, client_of


def line(*moves, size=5, swap=False):
    return {"size": size, "swap": swap, "setup": None, "moves": moves}


def move(client, player, /, **settings):
    seat = {"player": player, "settings": settings}
    return client.post("/api/move", json={"line": line("c3"), "seat": seat})


def save(client, game, to="sgf", **header):
    body = dict.fromkeys(("black", "white", "date", "place", "event"), "") | header
    body |= {"format": to, "winner": None, "reason": None, "swap_sides": False}
    body["line"] = {key: game[key] for key in line()}
    return client.post("/api/save", json=body).json


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8711", "Origin": "http://localhost:8711"}, 200),
        ({"Host": "127.0.0.1:9000"}, 200),
        ({"Host": "example.org"}, 400),
        ({"Host": "localhost.example.org", "Origin": "http://localhost.example.org"}, 400),
        ({"Host": "localhost:8711", "Origin": "http://example.org"}, 403),
        ({"Host": "localhost:8711", "Origin": "http://localhost:8712"}, 403),
        ({"Host": "localhost:8711", "Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.post("/api/positions", json=line(), headers=headers).status_code == status
    with client.get("/", headers=headers) as page:
        assert page.status_code == status


def test_the_server_listens_on_loopback_only():
    with listening(0) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"


def test_mistakes_on_the_command_line(capsys, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        for arguments, cause in [
            (["--port", port], f"port {port} is in use"),
            (["--port", "70000"], "from 0 to 65535"),
            ([str(tmp_path)], "is not a run folder"),
            ([str(tmp_path / "absent.sgf")], "cannot read"),
            (["--port", "0", "--config-dir", str(tmp_path / "absent")], "does not exist"),
        ]:
            assert main(["play", "--no-browser", *arguments]) == 2
            assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("player", "settings", "cause"),
    [
        ("os.system", {}, "unknown player"),
        ("../player/uct", {}, "unknown player"),
        ("htp", {}, "unknown player"),
        ("misspelt", {}, "has no player 'Nht'"),
        ("uct", {"_target_": "os.system"}, "cannot set '_target_'"),
        ("uct", {"player": "htp"}, "cannot set 'player'"),
        ("engine", {"command": "echo"}, "cannot set 'command'"),
        ("engine", {"command": ["echo"]}, "settings.command"),
        ("nth", {"book": "other.txt"}, "cannot set 'book'"),
        ("nth", {"index": "${oc.env:HOME}"}, "index must be a whole number"),
        ("nth", {"index": True}, "index must be a whole number"),
        ("nth", {"index": None}, "index must be a whole number"),
        ("nth", {"backwards": 1}, "backwards must be True or False"),
        ("uct", {"playouts": 10**9}, "to 5,000,000"),
        ("uct", {"time": 3600}, "to 60"),
        ("uct", {"time": 0}, "time"),
        ("uct", {"time": float("nan")}, "time"),
        ("phased", {"mix": 2}, "mix must be a number from 0 to 1"),
        ("phased", {"alphabeta_when": "never"}, "must be few or many"),
    ],
)
def test_a_request_sets_only_numbers_and_choices_within_limits(client, player, settings, cause):
    refusal = move(client, player, **settings)
    assert refusal.status_code == 400
    assert cause in refusal.json["error"]


def test_every_players_own_settings_are_within_the_limits(client):
    for entry in client.get("/api/catalogue").json["players"]:
        settings = {setting["name"]: setting["value"] for setting in entry["settings"]}
        answer = client.post("/api/seat", json={"player": entry["name"], "settings": settings})
        assert (answer.status_code == 200) == (entry["name"] != "misspelt")


def test_a_recipe_moves_and_shows_its_search(client):
    told = move(client, "recipes.mcts", playouts=300, exploration=0.5).json
    assert sum(told["visits"].values()) == 300 and told["line"][0] == told["move"]


def test_own_players_and_outside_engines_move(client):
    assert move(client, "nth", index=1, backwards=True).json["move"] == "d5"
    assert move(client, "engine").json["move"] in Board(5).play("c3").legal_moves
    assert move(client, "faulty", fault=4).json["resigned"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (0, "KeyError: 'no such opening'"),
        (2, "c3 is already taken"),
        (3, "None is not a move"),
        (1, "process ended"),
    ],
)
def test_a_players_fault_is_a_message(client, fault, cause):
    assert cause in move(client, "faulty", fault=fault).json["error"]


def test_no_search_outlasts_the_limit(client, monkeypatch):
    monkeypatch.setattr(workers, "MAX_SECONDS", 0)
    seat = {"player": "alphabeta", "settings": {"depth": 12, "cutoff": 0}}
    answer = client.post("/api/move", json={"line": line(size=19), "seat": seat})
    assert "no answer within the limit" in answer.json["error"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (line("f1"), "off the 5x5 board"),
        (line("a1", "swap-pieces"), "no swap rule"),
        (line("swap-pieces", swap=True), "swap must be White's answer"),
        (line("?"), "is not a move"),
        (line(size=10**6), "size must be"),
        (line(size="5"), "size"),
        (line() | {"path": "."}, "path"),
        ([], "object"),
    ],
)
def test_a_bad_line_is_refused_with_its_cause(client, body, cause):
    assert cause in client.post("/api/positions", json=body).json["error"]


@pytest.mark.parametrize(
    ("route", "limit"), [("open", MAX_UPLOAD_BYTES), ("positions", MAX_REQUEST_BYTES)]
)
def test_bodies_have_a_size_limit(client, route, limit):
    answer = client.post(f"/api/{route}", data=b" " * (limit + 1))
    assert (answer.status_code, answer.json["error"]) == (
        413,
        f"larger than the limit of {limit:,} bytes",
    )


def test_a_finished_game_has_zero_and_infinite_values(client):
    won = line("a1", "a2", "b2", "b1", size=2)
    answer = client.post("/api/analysis", json={"line": won, "cutoff": 0.25}).json
    assert (answer["r_black"], answer["r_white"], answer["evaluation"]) == (None, 0, None)
    assert client.post("/api/evaluations", json=won).json["evaluations"][::4] == [1, None]


def test_a_changed_name_is_told_to_the_page(client):
    assert (
        "'a[1]' is written as 'a(1)'"
        in save(client, line(size=11), "ccgc", black="a[1]")["warnings"][0]["text"]
    )


@given(st.permutations(cell_names(4)), st.integers(0, 3), st.integers(0, 12), st.data())
def test_any_record_is_shown_and_saved_as_it_was(client, cells, set_up, length, data):
    colours = data.draw(st.tuples(*[st.sampled_from(["black", "white"])] * length))
    moves = tuple(cells[set_up : set_up + length])
    record = Record(moves, size=4, colours=colours, setup_white=tuple(cells[:set_up]))
    (game,) = client.post("/api/open", data=encode_records([record], "sgf")[0]).json["games"]

    shown = client.post("/api/positions", json={key: game[key] for key in line()}).json["positions"]
    for ply, position in enumerate(shown):
        board = record.position(ply)
        assert (position["to_move"], position["winner"]) == (board.to_move, board.winner)
        for colour in ("black", "white"):
            assert position[colour] == list(board.stones(colour))
    (saved,) = parse_records(b64decode(save(client, game)["base64"]), "saved")
    assert (saved.moves, saved.colours, saved.position()) == (moves, colours, record.position())


def test_a_player_is_kept_while_its_game_goes_on(client):
    def age(*moves, side="one"):
        body = {"line": line(*moves), "seat": {"player": "counting", "settings": {}}, "side": side}
        return client.post("/api/move", json=body).json["depth"]

    assert [age("c3"), age("c3", side="two"), age("c3", "a1", "c4")] == [1, 1, 2]
    assert [age("c3", "a1", "c5"), age("c3", side=None), age("c3", "a1", "e1", side=None)] == [
        1
    ] * 3


def test_a_list_from_another_server_opens_nothing(run_folder):
    client = client_of(create_app(Roster(None), None, TOKEN, of_run(run_folder)))
    own = client.get("/api/catalogue").json["library"]["id"]
    assert client.get(f"/api/games/0?library={own}").json["moves"]
    assert "other games" in client.get("/api/games/0?library=old").json["error"]


def test_a_runs_player_is_offered_only_with_settings_that_the_page_may_send():
    roster, uct = Roster(None), resolve_player("uct", {"playouts": 7})
    assert roster.seat_like(uct).model_dump() == {"player": "uct", "settings": {"playouts": 7}}
    parts = {"reply": "bridges", "selection": "amaf", "widening": {"start": 4, "power": 0.4}}
    stored = resolve_player("uct", parts)
    assert resolve_player("uct", roster.seat_like(stored).settings).id == stored.id
    code = [{"playout": each} for each in ("a.b", {"name": "a.b"}, {"_target_": "a.b"})]
    for settings in *code, {"evaluation": {"links": "a.b"}}, {"playouts": 10**9}:
        uct = resolve_player("phased")
        assert roster.seat_like(uct.model_copy(update={"settings": settings})) is None


def test_every_route_needs_the_token_which_outlives_the_server(client, own_state_folder):
    stranger = client.application.test_client()
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.endpoint != "static"]
    for rule in rules:
        route, method = rule.rule.replace("<int:index>", "0"), max(rule.methods & {"GET", "POST"})
        for query in {}, {"token": "甲"}:
            assert stranger.open(route, method=method, query_string=query).status_code == 403
    assert len(rules) > 10 and stranger.get("/", query_string={"token": TOKEN}).status_code == 200
    assert own_token() == own_token() and len(own_token()) == 32
    assert sys.platform == "win32" or not (own_state_folder / "board-token").stat().st_mode & 0o077


@pytest.mark.parametrize(("accepted", "words"), [("de,zh-CN;q=0.9", "缺少令牌"), ("fr", "lacks")])
def test_without_its_token_the_address_shows_a_page_in_the_browsers_language(
    client, accepted, words
):
    answer = client.get("/", headers={"X-Token": "", "Accept-Language": accepted})
    assert (answer.status_code, answer.mimetype) == (403, "text/html") and words in answer.text


def test_each_code_of_the_server_has_its_chinese():
    package = Path(hexlab.__file__).parent
    sources = "".join(each.read_text("utf-8") for each in package.rglob("*.py"))
    chinese = (package / "web/static/js/words/zh_server.js").read_text("utf-8")
    codes = set(re.findall(r'coded\(\s*"(\w+)"', sources)) - {"otherRows"}  # it has a button
    assert len(codes) > 20 and [code for code in codes if f"  {code}: " not in chinese] == []


def compile_and_answer(compiling, searching):
    with uncharged.counted():
        time.sleep(compiling)
    time.sleep(searching)
    return "{}"


def test_compiling_is_shown_and_is_outside_the_limit(monkeypatch):
    with closing(Workers(None)) as workers:
        assert list(workers.run(partial(compile_and_answer, 0, 0)))[-1] == "{}"
        monkeypatch.setattr("hexlab.web.workers.MAX_SECONDS", 1)
        *signs, answer = workers.run(partial(compile_and_answer, 2, 0))
        assert ("\t" in signs, answer) == (True, "{}")
        *signs, answer = workers.run(partial(compile_and_answer, 0, 60))
        assert "\t" not in signs
        assert "no answer within the limit of 1 s" in answer
