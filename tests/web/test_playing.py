"""Games in a real browser."""

import re
import time
from graphlib import TopologicalSorter
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

import hexlab
from hexlab import Board


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_two_people_play_to_the_end(tab):
    tab.new_game(3)
    tab.play("b1 a2 b1")
    tab.expect_text("message", "b1 is already taken")
    tab.expect_moves("b1 a2")
    tab.play("b2 c2 a3")
    tab.expect_text("status", "Black wins")
    expect(tab[".chain-ring"]).to_have_count(3)
    expect(tab["[data-stone=a3] .last-move"]).to_be_visible()
    tab.play("c3")
    tab.expect_text("message", "The game is over")
    tab.press("numbers")
    expect(tab["[data-stone=c2]"]).to_have_text("4")

    tab["#moves .played"].nth(1).click()
    tab.expect_stones(black="b1", white="a2")
    tab.play("c3")
    tab.expect_moves("b1 a2 c3")
    tab.variation("b2")
    tab.expect_moves("b1 a2 b2 c2 a3")


def test_swap_resign_and_play_by_keyboard(tab):
    tab.new_game(5, swap=True)
    tab["#board"].focus()
    for key in ("ArrowLeft", "ArrowUp", "ArrowUp", "ArrowUp", "Enter"):
        tab.page.keyboard.press(key)
    tab.press("swap")
    tab.expect_stones(black="", white="a2")
    tab.page.keyboard.type("/Ｃ３\n")
    tab.expect_moves("b1 swap c3")
    for key in ("Escape", "Control+z"):
        tab.page.keyboard.press(key)
    tab.expect_stones(black="", white="a2")
    tab.page.keyboard.press("Control+y")
    tab.press("resign")
    tab.expect_text("status", "Black wins by resignation")
    tab.press("undo")
    tab.expect_text("status", "White to move")
    tab.expect_stones(black="c3", white="a2")


def test_undo_against_a_program_takes_back_both_moves(tab):
    tab.new_game(5, white="nth", index=1)
    tab.play("c3")
    tab.expect_moves("c3 b1")
    tab.expect_text("plate-white", "<i>book</i> · 1 candidate · 7 playouts")
    tab.play("a1")
    tab.expect_moves("c3 b1 a1 d1")
    tab.press("undo")
    tab.expect_stones(black="c3", white="b1")
    tab.press("redo")
    tab.expect_stones(black="c3 a1", white="b1 d1")
    tab.press("undo")
    tab.play("e5")
    tab.expect_moves("c3 b1 e5 c1")


def test_two_programs_can_be_paused_and_stepped(tab):
    tab.new_game(5, black="random", white="phased", playouts=100)
    expect(tab["#moves li"].first).to_be_visible()
    tab.press("run")
    tab.expect_text("status", "Paused")
    count = len(tab.moves())
    for more in 1, 2:
        tab.press("step")
        expect(tab["#moves .move"]).to_have_count(count + more)
        tab.expect_text("status", "Paused")
    tab.page.keyboard.type("pp")
    tab.expect_text("status", "Paused")
    tab.press("run")
    tab.expect_text("status", "wins")
    tab.expect_text("status", f"{Board.from_moves(tab.moves(), 5).winner.title()} wins")


@pytest.mark.parametrize("interruption", ["undo", "new game"])
def test_a_late_answer_is_dropped(tab, gate, interruption):
    tab.new_game(5, white="gated")
    tab.play("c3")
    tab.expect_text("status", "White is thinking")
    expect(tab["#status"]).to_have_class("waiting")
    wait_until((gate / "thinking").exists)
    tab.press("undo") if interruption == "undo" else tab.new_game(5, white="gated")
    tab.expect_stones(black="", white="")
    (gate / "go").touch()
    # The late answer would be a1, and take the cell.
    tab.play("a1")
    tab.expect_moves("a1 b1")


def test_the_page_says_that_it_waits_for_the_kernels_and_still_takes_moves(tab):
    held = []
    expect(tab["#analysis-wait"]).to_be_empty()  # so that the request held is the new page's
    tab.page.route("**/api/compile", lambda route: held.append(route))
    tab.page.reload()
    tab.expect_text("analysis-wait", "Compiling")
    tab.new_game(5)
    tab.play("a1 b2")
    tab.expect_moves("a1 b2")
    held[0].continue_()
    expect(tab["#analysis-wait"]).to_be_empty()


def test_closing_the_tab_stops_its_search(tab, gate):
    tab.new_game(5, black="gated")
    wait_until((gate / "thinking").exists)
    worker = psutil.Process(int((gate / "thinking").read_text()))
    tab.page.close()
    wait_until(lambda: not worker.is_running())


def test_a_failing_engine_leaves_the_game_as_it_was(tab):
    tab.new_game(5, white="dying")
    tab.play("c3")
    tab.expect_text("message", re.compile("dying could not move.*oops", re.DOTALL))
    tab.expect_text("status", "Paused")
    tab.expect_moves("c3")
    tab.press("plate-white")
    tab.seat(white="nth")
    tab.expect_moves("c3 a1")


def test_a_reload_keeps_the_game_and_tabs_keep_apart(open_tab):
    one = open_tab()
    one.new_game(5, white="nth", index=2)
    one.play("c3")
    one.expect_moves("c3 c1")
    two = open_tab(beside=one)
    two.expect_stones(black="", white="")
    two.new_game(11)
    two.play("k11")
    two.expect_moves("k11")
    one.page.reload()
    one.expect_stones(black="c3", white="c1")
    one.play("e5")
    one.expect_moves("c3 c1 e5 d1")
    two.page.reload()
    two.expect_moves("k11")


def test_the_page_follows_the_browsers_language_and_fits_a_narrow_window(open_tab):
    tab = open_tab(locale="zh-CN", viewport={"width": 360, "height": 700})
    tab.expect_text("status", "轮到黑方")
    tab.new_game(19)
    tab.press("analyse")
    expect(tab["#e"]).to_have_text("1.000")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
    english, chinese = tab.page.evaluate(
        """Promise.all(["en", "zh"].map(async (code) => {
            const words = (await import(`./static/js/words/${code}.js`)).default;
            return Object.entries(words).map(([key, value]) => [key, typeof value]);
        }))"""
    )
    assert english == chinese
    tab.press("language")
    tab.expect_text("status", "Black to move")
    expect(tab["[data-cell]"]).to_have_count(361)


def test_on_a_phone_in_chinese_all_is_translated_whole_and_large_enough_to_tap(open_tab):
    tab = open_tab(locale="zh-CN", viewport={"width": 390, "height": 800})
    tab.press("new")
    for player in "phased", "phased_plus", "zero", "engine":
        tab["select[name=white]"].select_option(player)
        for label in tab["#seat-white .settings label"].all():
            name = label.locator("[data-setting]").get_attribute("data-setting")
            assert re.match(f"{name}：.*[一-龥]", label.get_attribute("title"))
    tab.seat(white="rave", playouts=1000)
    tab.play("f6")
    tab.expect_text("plate-white", "次模拟")
    overflows = "(all) => all.filter((e) => e.scrollHeight > e.clientHeight + 1).length"
    assert tab["#plate-white > *"].evaluate_all(overflows) == 0
    heights = tab["button:visible"].evaluate_all("(all) => all.map((e) => e.offsetHeight)")
    assert min(heights) >= 44


def test_the_scripts_imports_go_one_way():
    scripts = (Path(hexlab.__file__).parent / "web/static/js").glob("*.js")
    imports = {
        each.name: re.findall(r'from "\./(\w+\.js)"', each.read_text("utf-8")) for each in scripts
    }
    assert set(TopologicalSorter(imports).static_order()) == imports.keys()
