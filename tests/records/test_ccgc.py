import pytest

from hexlab import HexlabError, Record
from hexlab.records import encode_records, file_name, parse_records

SAMPLE = "{[HEX][东队 R][西队 B][先手胜][2024.08.03 09:30 成都][2024 CCGC];R(E,7);B(K,1);R(A,11)}"
GAME = Record(
    ("e5", "k11", "a1"),
    black_name="东队",
    white_name="西队",
    result="black",
    date="2024-08-03 09:30",
    place="成都",
    event="2024 CCGC",
)


def read(text, **options):
    (record,) = parse_records(text.encode(), "game.txt", **options)
    return record


@pytest.mark.parametrize("encoding", ["gb2312", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        SAMPLE.translate(str.maketrans("{}[]();,:", "｛｝［］（）；，：")),
        SAMPLE.replace(";", ";\r\n\r\n"),
        SAMPLE.replace("];", "]\n").replace("}", ";}\n"),
        SAMPLE.replace("R(E,7)", " r( e, 7) MARK[-2]"),
        SAMPLE.replace(" R]", "]").replace(" B]", "]").replace("2024 C", "2024 \nC"),
        SAMPLE.replace("2024.08.03 09:30", "2024-8-3-9-30"),
        SAMPLE.replace("2024.08.03 09:30", "2024年8月3日 9:30:00"),
    ],
)
def test_however_it_is_saved_or_typed(text, encoding):
    assert parse_records(text.encode(encoding), "game.txt") == [GAME]


@pytest.mark.parametrize(
    ("word", "result"), [("后手胜", "white"), ("未完成", None), ("未结束", None)]
)
def test_results(word, result):
    assert read(SAMPLE.replace("先手胜", word)).result == result


def test_rows_from_the_top_are_never_guessed_but_suggested(caplog):
    # Black's chain slants the way that touches only with row 1 at the top.
    black = [f"R({'KJIHGFEDCBA'[row]},{row + 1})" for row in range(11)]
    white = [f"B(A,{row + 1})" for row in range(10)]
    moves = [move for pair in zip(black, [*white, ""], strict=True) for move in pair]
    text = f"{{[HEX];{';'.join(moves)}}}"
    assert read(text, rows="top").winner == "black"
    assert not caplog.text
    assert read(text).winner is None
    assert "--rows top" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("K,1", "L,1", r"game.txt, game 1: move 2: B\(L,1\) is off the 11x11 board"),
        ("K,1", "K,12", "move 2: .* is off"),
        ("K,1", "E,7", r"move 2: B\(E,7\) is already taken"),
        ("B(K,1)", "W(K,1)", "move 2: expected a move"),
        ("11)}", "1", "cut off after move 2"),
        ("HEX", "C6", "not a game of Hex"),
        ("}", "}[HEX]", "game 2: .* outside"),
    ],
)
def test_faults_are_named(old, new, message):
    with pytest.raises(HexlabError, match=message):
        read(SAMPLE.replace(old, new))


def test_writing_follows_the_standard(caplog):
    assert encode_records([GAME], "ccgc") == [SAMPLE.encode("gb2312")]
    assert (
        file_name(GAME, "ccgc") == "HEX-东队 R vs 西队 B-先手胜-2024.08.03 09_30 成都-2024 CCGC.txt"
    )
    assert not caplog.text


def test_what_a_name_cannot_hold_is_replaced_with_one_warning(caplog):
    content, _ = encode_records([Record(black_name="uct[堃]😀", white_name="让·雅克")] * 2, "ccgc")
    assert "[uct(_)_ R]" in content.decode("gb2312")
    assert parse_records(content, "game")[0].white_name == "让·雅克"
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (Record(size=9), "9x9"),
        (Record(("a1", "swap-pieces")), "swap"),
        (Record(("a1",), swap_sides=True), "swap"),
        (Record(setup_black=("a1",)), "set-up"),
        (Record(("a1",), colours=("white",)), "out of turn"),
    ],
)
def test_another_game_is_never_written(record, cause):
    with pytest.raises(HexlabError, match=f"game 2.*{cause}"):
        encode_records([GAME, record], "ccgc")


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("[北队R][南队B]", ("北队", "南队")),
        ("[CAESAR][BOB]", ("CAESAR", "BOB")),
        ("[北队R R][xB B]", ("北队R", "xB")),
    ],
)
def test_a_name_gets_its_colour_once(written, names):
    (record,) = parse_records(f"{{[HEX]{written}[未完成][][];R(F,6)}}".encode(), "game")
    assert (record.black_name, record.white_name) == names
    assert "[{} R][{} B]".format(*names) in encode_records([record], "ccgc")[0].decode("gb2312")
