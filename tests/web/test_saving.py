"""Save writes the game that was played, with its own header, and names what the file lacks."""

import pytest
from playwright.sync_api import expect

from hexlab.records.formats import parse_trees

CHENGDU = (
    "{[HEX][东队][西队][先手胜][2024.08.03 09:30 成都][2024 CCGC];R(E,7);B(E,6);R(F,7);B(G,7)}"
).encode("gb2312")


def read_back(saved):
    (lines,) = parse_trees(saved[1], "saved")
    return lines


def test_the_main_line_is_the_live_game_wherever_the_cursor_is(tab):
    tab.championship()
    tab.keys("E,7")
    tab.expect_moves("E,7 A,11")
    tab["#comment"].fill("a slip")
    tab.press("undo")
    for move, answer in ("F,6", "A,11"), ("G,6", "B,11"), ("H,6", "C,11"):
        tab.type(move)
        tab.expect_call(answer, is_new=True)
    tab.variation("E,7")
    tab.press("save")
    tab["[name=winner]"].select_option("white")
    tab.expect_text("save-line", "6 moves, ending with C,11 · Blue wins")
    tab.expect_text("save-moves", "F,6 A,11 G,6 B,11 H,6 C,11")
    tab["[name=main][value=shown]"].check()
    tab.expect_text("save-line", "2 moves, ending with A,11 · Unfinished")
    tab.page.keyboard.press("Escape")

    (official,) = read_back(tab.save("ccgc", anyway=True))
    assert official.record.moves == ("f6", "a1", "g6", "b1", "h6", "c1")
    assert "variations" in tab.warning
    picked, _ = read_back(tab.save("sgf", main="shown", anyway=True))
    assert picked.record.moves == ("e5", "a1")


@pytest.mark.parametrize(
    ("content", "winner"), [(CHENGDU, "Red"), (b"(;RE[B+];B[e5];W[e6];B[f5];W[g5])", "Black")]
)
def test_a_result_that_is_played_past_is_named_and_kept_as_a_comment(tab, content, winner):
    tab.open_file("game", content)
    tab.expect_text("status", f"{winner} wins")
    tab.play("a1")
    saved = tab.save("sgf", anyway=True)
    assert f"“{winner} wins as declared” (after move 4)" in tab.warning
    assert ("the time of day (09:30)" in tab.warning) == (content == CHENGDU)
    (line,) = read_back(saved)
    assert (len(line.record.moves), line.record.result) == (5, None)
    assert line.comments == {4: f"{winner} wins as declared"}
    assert b"(;)" not in saved[1]
    tab.save("ccgc", anyway=True)
    assert f"left out: “{winner} wins as declared”" in tab.warning


def test_date_place_and_event_stay_whichever_line_is_played(tab):
    tab.open_file("a.sgf", b"(;DT[1999-05-01]EV[Cup]PC[Pamplona];B[e5];W[e6];B[f5];W[g5])")
    tab.expect_moves("e5 e6 f5 g5")
    tab.play("a1")
    tab["#moves .played"].nth(1).click()
    tab.play("b2")
    (record, *_), recorded = read_back(tab.save("sgf"))
    assert (record.date, record.place, record.event) == ("1999-05-01", "Pamplona", "Cup")
    assert (record.moves, len(recorded.record.moves)) == (("e5", "e6", "b2"), 5)


def test_neither_header_nor_format_passes_to_another_game(tab):
    tab.open_file("game.txt", CHENGDU)
    tab.expect_text("status", "Red wins")
    tab.play("a1")
    tab.save("ccgc", anyway=True)
    tab.open_file("small.sgf", b"(;SZ[7];B[d4])")
    tab.expect_moves("d4")
    tab.play("a1")
    tab.press("save")
    expect(tab["[name=format][value=sgf]"]).to_be_checked()
    for field in "date", "place", "event":
        expect(tab[f"#save-dialog [name={field}]"]).to_have_value("")


def test_the_dialog_says_that_a_championship_record_has_no_resignation(tab):
    tab.new_game(11)
    tab.play("c3")
    tab.press("resign", "save")
    tab["[name=format][value=ccgc]"].check()
    tab.expect_text("save-line", "Black wins by resignation · This format records only the winner")
