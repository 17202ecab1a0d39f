import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlab import HexlabError, Record, read_records
from hexlab.arena.openings import OpeningBook
from hexlab.cli.main import main
from hexlab.records import parse_records
from hexlab.records.links import hexworld_link
from tests.records.test_properties import games

SITE = "https://hexworld.org/board/#"


@pytest.mark.parametrize(
    ("text", "record"),
    [
        (f"{SITE}9r9c1,b4:sh4g8", Record(("b4", "swap-pieces", "h4", "g8"), size=9)),
        (f"see ({SITE}5x5n,a1%3Apb2).", Record(("a1", "b2"), size=5, colours=("black", "black"))),
        (f"{SITE}5,a1b2:rb", Record(("a1", "b2"), size=5, result="white", reason="resign")),
        (
            f"{SITE}5,a1:Sb2:fw",
            Record(("a1", "b2"), size=5, swap_sides=True, result="white", reason="forfeit"),
        ),
        (f"{SITE}13c1", Record(size=13)),
        ("http://www.trmph.com/hex/board#7,a3d4e2", Record(("a3", "d4", "e2"), size=7)),
        ("A2, F6, g10", Record(("a2", "f6", "g10"))),
        ("a2f6g10", Record(("a2", "f6", "g10"))),
        ("1. a2 swap\r\n2. f6 g5  # mine\r\n", Record(("a2", "swap-pieces", "f6", "g5"))),
        ("ａ２\nf6\n\nresign", Record(("a2", "f6"), result="white", reason="resign")),
    ],
)
def test_as_a_file_and_in_place_of_one(text, record):
    assert read_records(text) == parse_records(text.encode("utf-16"), "file") == [record]


def test_a_link_is_read_up_to_the_position_that_it_shows(caplog):
    assert read_records(f"{SITE}5,a1b2,c3")[0].moves == ("a1", "b2")
    assert "second comma" in caplog.text


def test_unnumbered_lines_are_games_of_their_own():
    assert [each.moves for each in parse_records(b"a1 b2\na1 c3", "file")] == [
        ("a1", "b2"),
        ("a1", "c3"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{SITE}7x9,a1", "must be square"),
        (f"{SITE}7,a1:zb2", "cannot read ':z'"),
        (f"{SITE}21,a1", "from 2 to 19"),
        (f"{SITE}7,a1b2:s", "only move 2"),
        ("a1 m13", "move 2: m13 is off the 11x11 board; give a list's size with --size"),
        ("E,7 F,6", "not a file, a link or moves such as 'a2 f6'"),
        ("a1 b2 cc3", "not a file, a link or moves such as 'a2 f6'"),
        ("a1 b2 a1", "move 3: a1 is already taken"),
    ],
)
def test_mistakes(text, cause):
    with pytest.raises(HexlabError, match=cause):
        read_records(text)


@given(games(st.integers(2, 19)))
def test_the_link_of_a_game_leads_to_its_position(record):
    (linked,) = read_records(hexworld_link(record))
    assert linked.position() == record.position()


def test_show_takes_a_list_or_a_long_link_and_prints_a_link(capsys):
    link = SITE + "19c1," + "".join(f"{c}{r}" for c in "abcdefgh" for r in range(1, 19))
    assert main(["show", link]) == main(["show", "a3 swap d4", "--size", "7"]) == 0
    assert {link, f"{SITE}7c1,a3:sd4"} <= set(capsys.readouterr().out.splitlines())


def test_an_opening_file_may_hold_links(tmp_path):
    (tmp_path / "book").write_text(f"{SITE}7c1,a3d4  # first\nb2 # as in {SITE}7,c3\n")
    book = OpeningBook(str(tmp_path / "book"), 7, False, 0)
    assert [book[0], book[1]] == [("a3", "d4"), ("b2",)]
