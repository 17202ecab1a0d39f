"""The cursor only looks, and what belongs to a game goes with it. In a real browser."""

import json
import re

from playwright.sync_api import expect

from tests.web.test_operating import RELEASED

PHONE = {"viewport": {"width": 390, "height": 800}}


def test_two_deletions_are_undone_without_the_program_moving_between_them(tab):
    tab.new_game(7, white="nth")
    for count, cell in enumerate(["a7", "b7", "c7", "d7", "e7"], start=1):
        tab.play(cell)
        expect(tab["#moves .move"]).to_have_count(2 * count)
    moves = " ".join(tab.moves())
    tab["#comment"].fill("the last")
    tab["#moves .played"].nth(3).click()
    tab.press("delete", "delete", "undo")
    tab.expect_text("status", "Paused")
    tab.press("undo", "last")
    tab.expect_moves(moves)
    expect(tab["#comment"]).to_have_value("the last")


def test_undo_takes_back_the_latest_move_wherever_the_cursor_is(tab):
    tab.championship(white="", minutes="")
    for row in range(1, 9):
        tab.keys(f"A,{row}")
    tab["#moves .played"].nth(2).click()
    tab.press("undo")
    tab.keys("C,4")
    tab.expect_moves("A,1 A,2 A,3 A,4 A,5 A,6 A,7 C,4")
    expect(tab["#deleted button"]).to_have_text(["8. A,8"])


def test_a_move_that_is_made_again_does_not_bring_its_answer(tab):
    tab.new_game(7, minutes=5)
    tab.play("b5 d4 c3")
    tab.press("undo", "undo")
    tab.play("d4")
    tab.expect_clock("black")
    tab.type("f2")
    tab.expect_stones(black="b5 f2", white="d4")


def test_looking_back_after_a_step_stops_no_clock(tab, gate):
    tab.championship("gated")
    tab.keys("F,6")
    tab.press("run")
    (gate / "go").touch()
    tab.press("step")
    tab.expect_call("A,11", is_new=True)
    tab.press("back", "back")
    tab.expect_clock("black")
    tab.keys("J,9")
    tab.expect_moves("F,6 A,11 J,9 B,11")


def test_a_click_elsewhere_in_a_timed_game_asks_first(tab):
    tab.new_game(5, minutes=5)
    tab.play("a1 b1")
    tab.press("back")
    tab.play("c1")
    tab.expect_text("message", "earlier position")
    tab.press("message-action")
    tab.expect_clock("white")
    tab.play("c1")
    tab.expect_moves("a1 c1")


def test_a_closed_tab_keeps_its_time_and_its_players(open_tab):
    tab = open_tab()
    tab.new_game(5, minutes=5)
    tab.play("c3 a1")
    tab.press("plate-white")
    tab.seat(white="nth")
    later = open_tab(beside=tab)
    tab.expect_text("clock-black", "4:57")
    tab.page.close()
    later.press("games")
    later["#game-rows td"].first.click()
    later.expect_text("plate-white", "nth")
    expect(later["#clock-black"]).to_have_text(re.compile("4:5[0-8]"))


def test_the_view_the_comment_and_the_review_belong_to_their_game(tab):
    tab.open_file("a.txt", b"{[HEX][a][b][][][];R(E,7);B(E,6)}")
    tab.expect_moves("E,7 E,6")
    tab.type("https://hexworld.org/board/#4")
    expect(tab["[data-cell]"]).to_have_count(16)
    tab.play("a1 c2")
    tab.expect_moves("a1 c2")
    tab.press("analyse", "review")
    expect(tab["#moves .played"].first).to_contain_text("a1??")
    tab["#comment"].fill("old")
    tab.drop("other.sgf", "(;SZ[5];B[e5];W[a5])")
    tab.expect_moves("e5 a5")
    tab.page.keyboard.type("new")
    assert re.findall(rb"C\[(\w+)\]", tab.save("sgf")[1]) == [b"new"]
    tab.press("games")
    tab["#game-rows td"].first.click()
    expect(tab["#comment"]).to_have_value("old")
    tab.press("message-action", "message-action")  # to the other game, and back
    expect(tab["#moves .played"].first).to_contain_text("a1??")


def test_a_tab_of_an_earlier_release_goes_on(tab):
    taken_back = [{"deleted": None, "tip": 1, "record": None, "cursor": 1}]
    stored = {key: RELEASED[key] for key in ("seats", "clock")} | {"view": {}, "cursor": 0}
    stored |= {"game": RELEASED["game"] | {"tips": [0]}, "takenBack": taken_back}
    tab.page.add_init_script(
        f"sessionStorage.setItem('hexlab-board-2', {json.dumps(json.dumps(stored))})"
    )
    with tab.page.expect_response("**/api/compile"):
        tab.page.reload()
    tab.press("redo")
    tab.type("c3")
    tab.expect_moves("b2 c3")


def test_on_a_phone_faults_fields_and_numbers_can_be_seen(open_tab):
    tab = open_tab(locale="zh-CN", **PHONE)
    tab.press("new")
    tab["[name=increment]"].fill("2")
    tab.press("setup-submit")
    expect(tab["#setup-dialog .problem"]).to_contain_text("分钟")
    tab["[name=increment]"].fill("")
    tab["#seat-white [data-setting=time]"].fill("0")
    tab.press("setup-submit")
    expect(tab["#setup-dialog .problem"]).to_have_text("time 必须大于 0")
    expect(tab["#setup-dialog .problem"]).to_be_in_viewport(ratio=1)
    is_clear = """() => { const box = document.activeElement.getBoundingClientRect();
        return document.elementFromPoint(box.x + 3, box.bottom - 3).closest("footer") === null }"""
    tab["[name=size]"].focus()
    for _ in range(tab["#setup-dialog :is(input, select)"].count() - 1):
        tab.page.keyboard.press("Tab")
        assert tab.page.evaluate(is_clear)
    tab["[name=size]"].select_option("19")
    tab.seat()
    tab.press("numbers")
    tab.play("a1 a1")
    assert tab[".stone-number"].bounding_box()["height"] >= 8
    assert tab["#message"].bounding_box()["y"] > 400
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_latest_answer_is_in_view(tab):
    tab.new_game(4)
    tab.press("analyse")
    for player in "greedy", "random", "nth", "counting", "alphabeta", "uct", "phased":
        tab["#adviser"].select_option(player)
        tab.press("ask")
        tab.expect_text("decision", f"{player} would play")
    for each in tab["#decision button"].last, tab["#decision p"].first:
        expect(each).to_be_in_viewport(ratio=0.9)


def test_labels_and_notices_follow_the_facts(tab):
    tab.new_game(5)
    tab["#board"].focus()
    tab.page.keyboard.press("Enter")
    tab.expect_text("spoken", "c3 Black")
    tab.page.route("**/api/positions", lambda route: route.abort(), times=1)
    tab.play("a1")
    tab.expect_text("message", "does not answer")
    expect(tab["#message"]).to_be_hidden()


def test_two_dropped_files_make_one_list(tab):
    script = """() => {
        const transfer = new DataTransfer();
        for (const cell of ["a1", "b2"]) transfer.items.add(new File([cell], `${cell}.txt`));
        return transfer;
    }"""
    tab["#board"].dispatch_event("drop", {"dataTransfer": tab.page.evaluate_handle(script)})
    expect(tab["#game-rows tr"]).to_have_count(2)
    with tab.page.expect_response("**/api/compile"):
        tab.page.reload()
    tab.press("games")
    tab["#game-rows tr"].last.click()
    tab.expect_moves("b2")


def test_p_only_pauses_and_resumes(tab, gate):
    tab.new_game(5, white="gated", minutes=5)
    (gate / "go").touch()
    tab.play("c3")
    tab.expect_moves("c3 a1")
    (gate / "go").unlink()
    tab.play("d3")
    tab.expect_text("status", "White is thinking")
    for key in "ArrowLeft", "ArrowLeft", "p":
        tab.page.keyboard.press(key)
    tab.expect_text("run", "Resume")
    tab.page.keyboard.press("p")
    tab.expect_text("status", "Looking at move 1 · White is thinking")
    (gate / "go").touch()
    tab.expect_moves("c3 a1 d3 b1")


def test_stopped_clocks_are_announced_when_a_game_is_reopened_and_at_each_move(tab):
    tab.new_game(5, minutes=5)
    tab.play("c3")
    tab.new_game(5)
    tab.press("games")
    tab["#game-rows td"].first.click()
    tab.expect_text("message", "Both clocks are stopped")
    tab.press("message-close")
    tab.play("a1")
    tab.expect_text("status", "Clocks stopped · Black to move")
    tab.expect_text("message", "Both clocks are stopped")
    tab.press("message-action")
    tab.expect_clock("black")


def test_undo_says_what_it_takes_back_in_an_untimed_championship(tab):
    tab.championship(white="", minutes="")
    tab.play("a1 b1 c1")
    tab.press("first", "undo")
    expect(tab["#message-text"]).to_have_text("Taken back: C,11.")


def test_a_won_variation_does_not_hide_the_running_game(tab):
    tab.new_game(3, minutes=5)
    tab.play("a1 b1 a2 b2 a3")
    tab.press("undo")
    tab.play("c3")
    tab.variation("a3")
    tab.expect_text("status", "Looking at move 5 · White to move")
