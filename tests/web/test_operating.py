"""What a tired operator does at a championship, with real key presses and clicks."""

import json
import re

import pytest
from playwright.sync_api import expect

from hexlab.records.formats import parse_trees
from tests.processes import eventually


def saved_moves(tab):
    return tab.save("ccgc")[1].decode("gb2312").partition(";")[2].removesuffix("}")


def test_undo_stops_the_search_and_starts_the_persons_clock(tab, gate):
    tab.championship("gated")
    tab.keys("K,1")
    assert eventually((gate / "thinking").exists)
    tab.expect_clock("white")
    tab.press("undo")
    tab.expect_clock("black")
    tab.expect_text("message", "Taken back: K,1. Time that was used stays used.")
    (gate / "go").touch()
    tab.keys("A,11")  # a late answer would have taken this cell
    tab.expect_moves("A,11 B,11")
    expect(tab["#analyse"]).not_to_be_checked()


def test_a_move_that_is_taken_back_leaves_no_trace(tab):
    tab.championship()
    tab.keys("F,6")
    tab.expect_call("A,11", is_new=True)
    tab.keys("K,1")
    tab.expect_call("B,11", is_new=True)
    tab.press("undo")
    tab.expect_call("A,11", is_new=False)
    assert saved_moves(tab) == "R(F,6);B(A,11)"
    tab.press("redo")
    tab.expect_call("B,11", is_new=True)
    tab.press("undo")
    tab.keys("E,8")
    tab.expect_moves("F,6 A,11 E,8 B,11")
    assert len(parse_trees(tab.save("sgf", anyway=True)[1], "saved")[0]) == 1


def test_the_game_goes_on_while_the_operator_looks_back(tab, gate):
    tab.championship("gated")
    tab.keys("F,6")
    tab.expect_text("status", "Blue is thinking")
    tab.page.keyboard.press("ArrowLeft")
    tab.expect_text("status", "Looking at move 0 · Blue is thinking")
    (gate / "go").touch()
    tab.expect_call("A,11", is_new=True)
    tab.play("c3")
    tab.expect_text("message", "This is an earlier position")
    tab.keys("K,1")
    tab.expect_moves("F,6 A,11 K,1 B,11")


def test_undo_of_a_programs_resignation_starts_a_clock(tab):
    tab.championship("faulty", fault=4)
    tab.keys("F,6")
    tab.expect_call("Resign", is_new=True)
    tab.expect_clock(None)
    tab.press("undo")
    tab.expect_clock("black")
    tab.expect_moves("")


def test_a_variation_can_be_deleted_and_brought_back(tab):
    tab.open_file("a.sgf", b"(;SZ[5];B[c3](;W[a1];B[b1])(;W[e5]C[typo];B[e4]))")
    tab.variation("e5")
    tab.page.keyboard.press("Delete")
    tab.expect_text("message", "Deleted: e5, and 1 more after it.")
    tab.expect_moves("c3 a1 b1")
    assert b"e5" not in tab.save("sgf")[1]
    tab.page.route("**/api/catalogue", lambda route: None, times=1)  # it never answers
    with tab.page.expect_request("**/api/catalogue"):
        tab.page.reload()
    expect(tab["#undo"]).to_have_css("pointer-events", "none")
    tab.page.reload()
    tab.press("undo")
    tab.expect_moves("c3 e5 e4")
    expect(tab["#comment"]).to_have_value("typo")


@pytest.mark.parametrize("before", ["clock-stop", "numbers", "reload", "correction", "tab", "list"])
def test_a_typed_move_always_reaches_the_box(tab, before):
    tab.championship()
    if before == "reload":
        with tab.page.expect_response("**/api/compile"):
            tab.page.reload()
    elif before == "correction":
        tab.press("clock-black", "clock-submit")
        expect(tab["#clock-dialog"]).to_be_hidden()
    elif before == "tab":
        tab.page.keyboard.press("Tab")
    elif before == "list":
        tab.press("analyse")
        tab["#adviser"].focus()
    else:
        tab.press(before)
    tab.keys("a,8")
    tab.expect_moves("A,8 A,11")


def test_a_clock_is_corrected_where_it_was_clicked(tab):
    tab.championship(minutes=15)
    tab.press("clock-white")
    tab.keys("5")
    expect(tab["#clock-white"]).to_have_text("5:00")
    expect(tab["#clock-black"]).to_have_text(re.compile(r"^\s*1\d:"))

    tab.page.clock.install()
    tab.press("clock-black")
    shown = tab["#clock-dialog [name=black]"].input_value()
    tab.page.clock.fast_forward("10:00")
    tab.keys(shown)
    expect(tab["#clock-black"]).to_have_text(re.compile(r"^\s*1\d:"))


def test_a_corrected_clock_reaches_the_search(tab, gate):
    tab.championship("gated")
    tab.keys("F,6")
    assert eventually((gate / "thinking").exists)
    tab.press("clock-white")
    with tab.page.expect_request("**/api/move") as asked:
        tab.keys("0:10")
    assert asked.value.post_data_json["clock"]["left"] <= 10


def test_a_double_click_does_not_go_through_a_dialog(tab):
    tab.new_game(11)
    tab.play("c3")
    tab.new_game(11)
    tab.press("games")
    tab["#game-rows td"].nth(3).dblclick(delay=150)
    tab.expect_text("status", "White to move")
    tab.press("save")
    with tab.page.expect_download():
        tab["#save-submit"].dblclick(delay=150)
    tab.play("k11")
    tab.expect_moves("c3 k11")


def test_a_dropped_file_waits_for_the_save_dialog(tab):
    tab.new_game(5)
    tab.play("c3")
    tab.press("save")
    tab["#save-dialog input[name=black]"].fill("ours")
    with tab.page.expect_response("**/api/open?*"):
        tab.drop("other.sgf", "(;SZ[5]PB[theirs];B[a1])")
    with tab.page.expect_download() as download:
        tab.press("save-submit")
    (((record, *_),),) = parse_trees(download.value.path().read_bytes(), "saved")
    assert (record.black_name, record.moves) == ("ours", ("c3",))
    tab.expect_moves("a1")


def test_a_game_keeps_its_view_its_result_and_its_header(open_tab):
    tab = open_tab()
    tab.championship()
    tab.keys("F,6")
    tab.expect_moves("F,6 A,11")
    _, unfinished = tab.save("ccgc", black="甲队", event="CCGC", date="2026-05-01 09:30")
    tab.press("save")
    tab["[name=winner]"].select_option("black")
    with tab.page.expect_download():
        tab.press("save-submit")
    assert "-先手胜-" in tab.save("ccgc")[0]

    later = open_tab(beside=tab)
    later.press("games")
    later["#game-rows td"].first.click()
    later.expect_text("status", "Red wins")
    later.keys("c3")
    later.expect_moves("F,6 A,11 C,3 B,11")

    fresh = open_tab()
    fresh.open_file("own.txt", unfinished)
    fresh.expect_moves("F,6 A,11")
    fresh.keys("c3")
    fresh.expect_moves("F,6 A,11 C,3")
    assert fresh.save("ccgc")[0] == "HEX-甲队 R vs nth B-未完成-2026.05.01 09_30-CCGC.txt"


def test_marks_are_kept_and_what_is_left_out_is_named(tab):
    marked = b"(;SZ[11]BR[3d];B[f6]LB[a1:A]TR[b2][c3]C[why](;W[a1]SQ[d4])(;W[b1]))"
    tab.open_file("a.sgf", marked)
    tab.expect_moves("f6 a1")
    assert parse_trees(tab.save("sgf")[1], "saved") == parse_trees(marked, "opened")
    tab.press("save")
    tab["[name=format][value=ccgc]"].check()
    tab.press("save-submit")
    tab.expect_text("save-dialog", "variations; comments; the SGF properties BR, LB, SQ, TR")
    tab.page.keyboard.press("Escape")
    tab.open_file("a.txt", b"{[HEX][a][b][][][];R(E,7)MARK[-2];B(E,6)}")
    tab.expect_moves("E,7 E,6")
    assert saved_moves(tab) == "R(E,7)MARK[-2];B(E,6)"


def kept_lines(tab):
    stored = tab.page.evaluate("Object.values(localStorage)")
    games = (json.loads(each)["game"] for each in stored if each.startswith("{"))
    return sorted(" ".join(node["move"] for node in game["nodes"][1:]) for game in games)


def test_a_duplicated_tab_keeps_its_own_line(tab):
    tab.new_game(5)
    tab.play("c3")
    tab.expect_moves("c3")
    with tab.page.expect_popup() as opened:
        tab.page.evaluate("window.open(location.href)")  # this copies the tab's storage
    twin = type(tab)(opened.value, tab.page.url)
    tab.play("a1")
    tab.expect_moves("c3 a1")
    twin.play("e5")
    twin.expect_moves("c3 e5")
    tab.play("b1")
    tab.expect_moves("c3 a1 b1")
    assert eventually(lambda: kept_lines(tab) == ["c3 a1 b1", "c3 e5"])


#: One game, as the first release stored it.
RELEASED = {
    "game": {
        **{"id": "old", "size": 5, "swap": False, "record": None, "tips": [1], "edited": 1},
        **{"header": {}, "rules": {}, "seats": {}},
        "saved": {
            "header": {"black": "甲", "white": "乙"},
            "makers": {"black": "Human", "white": "Human"},
        },
        "nodes": [
            {
                "setup": {"black": [], "white": []},
                "next": "black",
                "by": {"recorded": True},
                "comment": "",
                "parent": None,
            },
            {"parent": 0, "move": "b2", "colour": "black", "next": "white", "by": {}},
        ],
    },
    "seats": {"black": None, "white": None},
    "clock": None,
    "row": {"black": "甲", "white": "乙", "ending": None, "length": 1},
    "time": 1,
}


def test_no_game_is_dropped_unasked_and_earlier_ones_open(tab):
    fill = """(game) => {
        const text = JSON.stringify(game);
        for (let n = 0; n < 120; n++) localStorage.setItem(`hexlab-game ${n}`, text);
    }"""
    tab.page.evaluate(fill, RELEASED)
    tab.new_game(5)
    tab.play("c3")
    tab.press("games")
    tab["#game-rows td"].first.click()
    tab.expect_moves("b2")
    assert b"PB[\xe7\x94\xb2]" in tab.save("sgf")[1]
    assert len(kept_lines(tab)) == 121

    tab.press("games")
    tab["#game-rows .delete"].first.click()
    expect(tab["#game-rows tr"]).to_have_count(119)
    tab["#games-notice button"].click()
    expect(tab["#game-rows tr"]).to_have_count(120)


def test_a_full_storage_costs_no_game(tab):
    tab.new_game(5)
    tab.page.evaluate(
        """(game) => {
        localStorage.setItem("hexlab-game old", JSON.stringify(game));
        for (let n = 0, size = 1 << 22; size; n++) {
            try { localStorage.setItem(`other ${n}`, "x".repeat(size)); } catch { size >>= 1; }
        }
    }""",
        RELEASED,
    )
    tab.play("c3")
    tab.expect_text("message", "storage is full")
    tab.new_game(7)
    tab.expect_text("message", "no room to keep this game")
    tab.expect_moves("c3")
    tab.press("message-action")
    expect(tab["[data-cell]"]).to_have_count(49)
    assert kept_lines(tab) == ["b2"]
