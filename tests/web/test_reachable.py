"""Every cell and every control can be reached, in a narrow window too."""

import pytest
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 740}
COVERED = """() => {
    const notice = document.getElementById("message").getBoundingClientRect();
    const page = document.querySelector("main").getBoundingClientRect();
    const overlaps = (box) => box.width > 0 && box.left < notice.right && box.right > notice.left
        && box.top < notice.bottom && box.bottom > notice.top;
    const buttons = [...document.querySelectorAll("header button")];
    return overlaps(page) || buttons.some((each) => overlaps(each.getBoundingClientRect()));
}"""


def test_the_chosen_cell_and_each_new_move_come_into_view(open_tab):
    tab = open_tab(viewport=PHONE)
    tab.new_game(19)
    tab["#numbers"].check()
    for move in "s19", "a1":
        tab.type(move)
        expect(tab[f"[data-stone={move}]"]).to_be_in_viewport(ratio=1)
    tab["#board"].focus()
    for key in ["ArrowRight"] * 9 + ["ArrowDown"] * 8:
        tab.page.keyboard.press(key)
    tab.expect_text("spoken", "s18 empty")
    expect(tab["[data-cell=s18]"]).to_be_in_viewport(ratio=1)
    expect(tab["#spoken"]).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("width", [320, 390, 861, 1366])
def test_a_notice_covers_no_control(open_tab, width):
    tab = open_tab(viewport=PHONE | {"width": width})
    tab.new_game(5)
    tab.play("a1 b1")
    tab["#delete"].evaluate("(button) => button.scrollIntoView({ block: 'end' })")
    tab.page.keyboard.press("Tab")
    tab["#delete"].press("Enter")
    tab.expect_text("message", "Deleted: b1")
    expect(tab["#delete"]).to_be_in_viewport(ratio=0.95)
    expect(tab["#help"]).to_be_in_viewport(ratio=1)
    assert not tab.page.evaluate(COVERED)
    tab.drop("very " * 40 + "long.sgf", "no game")
    tab.expect_text("message", "holds no game")
    assert not tab.page.evaluate(COVERED)
