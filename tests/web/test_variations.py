"""Nothing is lost at the board, in a real browser."""

from playwright.sync_api import expect

from hexlab.records.formats import parse_trees

SIDES_CHANGED = b"(;SZ[5]PB[one]PW[two]RE[B+]PC[Pamplona];B[c3];W[swap-sides];W[a1];B[b1])"


def test_every_idea_stays_and_is_saved_with_its_comment(tab):
    tab.new_game(5)
    tab.play("a1 b1 c1 d1")
    tab.press("undo", "undo", "undo")
    tab.play("e5")
    tab["#comment"].fill("first try\n[a] \\ 好")
    tab.press("undo")
    tab.play("e4")
    tab.press("back", "resign")
    tab.expect_text("status", "Black wins by resignation")
    expect(tab["#moves .variation"]).to_have_text(["↳ b1", "↳ e5", "↳ e4"])
    tab.variation("b1")
    tab.expect_moves("a1 b1 c1 d1")

    _, sgf = tab.save("sgf", main="shown")
    (tree,) = parse_trees(sgf, "saved")
    assert [(" ".join(record.moves), record.result, comments) for record, comments, *_ in tree] == [
        ("a1 b1 c1 d1", None, {}),
        ("a1 e5", None, {2: "first try\n[a] \\ 好"}),
        ("a1 e4", None, {}),
        ("a1", "black", {}),
    ]
    tab.open_file("saved.sgf", sgf)
    tab.expect_text("message", "kept under Games")
    tab["#moves .played"].nth(1).click()
    tab.page.keyboard.press("ArrowDown")
    tab.expect_moves("a1 e5")
    expect(tab["#comment"]).to_have_value("first try\n[a] \\ 好")


def test_a_game_outlives_a_new_one_a_failed_reload_and_its_tab(open_tab):
    tab = open_tab()
    tab.new_game(5)
    tab.play("c3 a1")
    tab.expect_moves("c3 a1")
    tab.new_game(7)
    tab.press("message-action")
    tab.expect_moves("c3 a1")

    tab.page.route("**/api/positions", lambda route: route.abort(), times=1)
    tab.page.reload()
    tab.expect_text("message", "does not answer")
    tab.press("message-action")
    tab.expect_moves("c3 a1")

    later = open_tab(beside=tab)
    tab.page.close()
    later.press("games")
    later["#game-rows tr"].click()
    later.expect_stones(black="c3", white="a1")


def test_a_change_of_sides_keeps_its_result_and_another_line_gets_its_own_header(tab):
    tab.open_file("game.sgf", SIDES_CHANGED)
    tab.expect_text("status", "White wins")
    tab.expect_text("plate-white", "one")
    assert parse_trees(tab.save("sgf")[1], "saved") == parse_trees(SIDES_CHANGED, "opened")

    tab.press("back")
    tab.play("e5")
    tab.expect_moves("c3 a1 e5")
    (((record, *_), recorded),) = parse_trees(tab.save("sgf", anyway=True)[1], "saved")
    assert "one vs two" in tab.warning
    assert (record.black_name, record.white_name, record.place) == ("one", "Human", "Pamplona")
    assert (record.result, record.swap_sides) == (None, True)
    assert recorded.comments == {3: "one vs two\nWhite wins as declared"}


def test_a_program_that_repeats_a_recorded_move_is_its_maker_and_comments_add_up(tab):
    tab.open_file("a.sgf", b"(;SZ[5]PW[two];B[c3]C[good](;W[a1])(;C[why not b1];W[b1]))")
    tab.expect_moves("c3 a1")
    tab.press("back")
    expect(tab["#comment"]).to_have_value("good\nwhy not b1")
    tab.press("plate-white")
    tab.seat(white="nth")
    tab.press("from-here")
    tab.expect_text("detail", "nth played a1")


def test_a_side_that_changes_hands_keeps_the_pause_and_its_moves_makers(tab):
    tab.new_game(5, white="nth")
    tab.play("c3")
    tab.expect_moves("c3 a1")
    tab.press("plate-white")
    tab.seat()
    expect(tab["#plate-white"]).to_have_text("HumanJoins left and right")
    tab.expect_text("detail", "nth played a1")

    tab.new_game(19, black="random", white="random")
    tab.press("run", "plate-white")
    tab.seat(black="nth", white="nth")
    tab.expect_text("status", "Paused")


def test_a_double_click_on_swap_and_an_undo_after_a_programs_resignation(tab):
    tab.new_game(5, swap=True)
    tab.play("b1")
    tab["#swap"].dblclick()
    tab.expect_moves("b1 swap")
    tab.expect_text("status", "Black to move")

    tab.new_game(5, white="faulty", fault=4)
    tab.play("c3")
    tab.expect_text("status", "Black wins by resignation")
    tab["#typed-move"].press("Control+z")
    tab.expect_stones(black="", white="")
    tab.expect_text("status", "Black to move")
