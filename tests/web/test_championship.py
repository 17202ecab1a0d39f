"""An operator's game, in a real browser."""

import re

from playwright.sync_api import expect


def test_a_timed_game_in_the_records_coordinates(tab):
    tab.new_game(11, white="counting", minutes=15)
    tab.type("E,7")
    tab.expect_text("message", "switch on Championship")
    tab.press("championship")
    tab.type("E,7")
    tab.expect_moves("E,7 A,11")
    tab.expect_stones(black="e5", white="a1")
    tab.expect_text("call-move", "A,11")
    tab.expect_text("status", "Red to move")
    expect(tab["#clock-black"]).to_have_class("clock running")

    tab.press("clock-stop", "clock-white")
    tab["#clock-dialog [name=white]"].fill("2:03")
    tab.press("clock-submit")
    tab.expect_text("clock-white", "2:03")
    tab.type("B(K,1)")
    tab.expect_text("message", "Red to move")
    tab.type("R(K,1)")
    tab.expect_text("plate-white", "depth 2 · 123 playouts")  # the same player, told its time
    tab.page.reload()
    tab.expect_text("clock-white", "2:03")

    tab.press("save")
    tab["[name=winner]"].select_option("white")
    tab["[name=date]"].fill("May Day")
    tab.press("save-submit")
    tab.expect_text("save-dialog", "will be read back as part of the place")
    with tab.page.expect_download() as download:
        tab.press("save-submit")
    saved = download.value.path().read_text("gb2312")
    assert saved.endswith("[后手胜][May Day][];R(E,7);B(A,11);R(K,1);B(B,11)}")


def test_a_corrected_move_gets_no_second_increment_and_an_earlier_game_keeps_its_time(tab):
    tab.press("new")
    tab["[name=minutes]"].fill("5")
    tab["[name=increment]"].fill("600")
    tab.seat(white="nth")
    tab.play("c3")
    tab.expect_moves("c3 a1")
    tab.press("undo")
    tab.play("d4")
    tab.expect_moves("d4 a1")
    expect(tab["#clock-white"]).to_have_text(re.compile("1[2-5]:"))
    tab.press("clock-white")
    tab["#clock-dialog [name=white]"].fill("0:07")
    tab.press("clock-submit")
    tab.new_game(5)
    tab.page.reload()
    tab.expect_text("status", "Black to move")
    tab.press("games")
    tab["#game-rows td"].first.click()
    tab.expect_text("clock-white", "0:07")


def test_a_timed_game_goes_on_behind_an_earlier_move(tab, gate):
    tab.new_game(11, white="gated", minutes=15)
    tab.play("c3")
    tab.expect_text("status", "White is thinking")
    tab.press("back")
    expect(tab["#clock-white"]).to_have_class("clock running")
    (gate / "go").touch()
    tab.expect_moves("c3 a1")
    tab.expect_stones(black="", white="")
    expect(tab["#clock-black"]).to_have_class("clock running")
    tab.press("championship")
    tab.type("E,7 f6")
    tab.expect_text("message", "one move at a time")
    tab.press("clock-stop")
    tab.expect_clock(None)
    tab.type("A,2 A,3")
    tab.expect_text("message", "one move at a time")
    tab.expect_moves("C,9 A,11")


def test_an_outside_engine_plays_at_the_board(tab):
    tab.new_game(2, black="engine", white="engine", minutes=15)
    tab.expect_text("status", re.compile("(Black|White) wins$"))
    tab.expect_text("detail", "engine played")


def test_typing_through_a_chinese_input_method(open_tab):
    tab = open_tab(locale="zh-CN")
    tab.new_game(11)
    tab.press("championship")
    tab.page.keyboard.press("/")
    method = tab.page.context.new_cdp_session(tab.page)

    def compose(text):
        end = {"selectionStart": len(text), "selectionEnd": len(text)}
        method.send("Input.imeSetComposition", {"text": text} | end)

    compose("e")
    tab["#typed-move"].dispatch_event("keydown", {"key": "Escape", "isComposing": True})
    expect(tab["#typed-move"]).to_be_focused()
    for text in "Ｅ", "，７":
        compose(text)
        method.send("Input.insertText", {"text": text})
    tab.page.keyboard.press("Enter")
    tab.expect_moves("E,7")
    tab.type("e7")
    expect(tab["#message-text"]).to_have_text("E,7 已有棋子。")
    tab.open_file("a.sgf", b"(;SZ[5];B[a1];W[a1])")
    expect(tab["#message-text"]).to_have_text("无法打开：a.sgf，第 1 局：第 2 手：a1 已有棋子")
