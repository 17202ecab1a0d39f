import pytest

from hexlab import HexlabError, Record
from hexlab.records import encode_records, parse_records

GOLEM = "(;FF[4]EV[hex.ch.1]PB[{}]PW[bo]SZ[11]RE[B]SO[http://www.littlegolem.com]{})"


def read(text):
    (record,) = parse_records(text.encode(), "game.sgf")
    return record


def held(record):
    return record.position().stones("black"), record.position().stones("white")


def test_the_specification():
    record = read("(;FF[4]GM[11]SZ[9:9]PB[a\\]b]PW[c\\\nd\ne]RE[W+Time];B[A2];W[i9]C[(;B[a1\\])])")
    assert record == Record(
        ("a2", "i9"), size=9, black_name="a]b", white_name="cd e", result="white", reason="timeout"
    )


def test_a_bare_file_is_11x11_hex():
    assert read("(\n;B[k11]\n;W[f6]\n)") == Record(("k11", "f6"))


def test_the_main_line_is_the_first_variation():
    assert read("(;B[a1](;W[b1](;B[c1])(;B[d1]))(;W[c1];B[z99]))").moves == ("a1", "b1", "c1")


@pytest.mark.parametrize("word", ["swap-pieces", "swap", "SWAP", "swap-sides"])
def test_the_stone_stays_when_white_moves_again(word):
    record = read(f"(;GM[11];B[b1];W[{word}];W[c3];B[d4])")
    assert held(record) == (("b1", "d4"), ("c3",))
    assert (record.moves, record.swap_sides) == (("b1", "c3", "d4"), True)


def test_the_stone_is_mirrored_when_black_moves_next():
    record = read("(;GM[11]RE[B+Resign];B[b1];W[swap-pieces];B[b1])")
    assert held(record) == (("b1",), ("a2",))
    assert (record.result, record.reason) == ("black", "resign")


@pytest.mark.parametrize(
    ("word", "stones"),
    [("swap-pieces", ((), ("a2",))), ("swap-sides", (("b1",), ())), ("swap", (("b1",), ()))],
)
def test_a_swap_at_the_end_means_what_it_says(word, stones):
    assert held(read(f"(;GM[11];B[b1];W[{word}])")) == stones


@pytest.mark.parametrize(
    ("rest", "result"),
    [
        ("RE[Void]", None),
        ("RE[?]", None),
        ("RE[0]", None),
        ("RE[W+]", "white"),
        (";B[a1];W[resign]", "black"),
        (";B[a1];W[swap-sides];W[resign]", "white"),  # the first player now has White
    ],
)
def test_declared_results(rest, result):
    assert read(f"(;GM[11]{rest})").result == result


def test_set_up_stones_and_turns():
    record = read("(;SZ[5];AB[a1]\n[b1]AW[c1]PL[W];W[d1];W[e1])")
    assert held(record) == (("a1", "b1"), ("c1", "d1", "e1"))
    assert not record.alternates
    assert read("(;AB[f1])").to_move == "white"
    assert read("(;AB[f1]PL[B])").to_move == "black"


def test_a_later_set_up_takes_in_the_moves_before_it():
    record = read("(;B[a1];W[b1];AE[a1]AB[b1];W[a1])")
    assert (record.setup_black, record.setup_white, record.moves) == (("b1",), (), ("a1",))


def test_little_golem_exchanges_the_colours_but_not_the_players():
    record = read(GOLEM.format("al", ";W[ba];B[swap];W[ck];B[resign]"))
    assert record.moves == ("b1", "swap-pieces", "c11")
    assert held(record) == (("c11",), ("a2",))
    assert (record.black_name, record.result) == ("al", "black")
    assert held(read(GOLEM.format("al", ";W[ba];B[swap]"))) == ((), ("a2",))


@pytest.mark.parametrize("name", ["al;]", "[club] al", "al[x](y)", "]]"])
def test_little_golem_does_not_escape_names(name):
    record = read(GOLEM.format(name, ";W[aa]"))
    assert (record.black_name, record.white_name, record.moves) == (name, "bo", ("a1",))


def test_a_collection_may_have_captions_and_games_without_moves():
    text = f"My games (2025)\n{GOLEM.format('al', '')}\n\n\ufeff{GOLEM.format('cy', ';W[bb]')}\x1a"
    assert [record.moves for record in parse_records(text.encode(), "all")] == [(), ("b2",)]


@pytest.mark.parametrize(
    ("header", "name", "encoding"),
    [
        ("CA[ISO-8859-1]", "José", "latin-1"),
        ("", "José", "latin-1"),
        ("", "José", "utf-8"),
        ("", "José", "utf-16"),
        ("CA[GB2312]", "甲队", "gb2312"),
        ("", "甲队", "gb2312"),
        ("CA[UTF-8]", "甲队", "gb2312"),
        ("CA[ISO-8859-1]", "甲队", "utf-8-sig"),
    ],
)
def test_character_sets(header, name, encoding):
    (record,) = parse_records(f"(;{header}PB[{name}];B[a1];W[b1])".encode(encoding), "game")
    assert (record.black_name, record.moves) == (name, ("a1", "b1"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;B[a1])(;B[a1];W[a1])", "game.sgf, game 2: move 2: a1 is already taken"),
        ("(;SZ[5];B[a1];W[f1])", "game 1: move 2: f1 is off the 5x5 board"),
        ("(;B[a1];W[what])", "move 2: 'what' is not a move"),
        ("(;AB[a12])", "set-up: a12 is off"),
        ("(;B[a1];W[b1];B[swap-pieces])", "move 3: only move 2 can be a swap"),
        ("(;B[a1];W[swap-sides];W[a1])", "a1 is already taken"),
        ("(;B[a1];W[b", "game 1: the file is cut off after move 1"),
        ("(;B[a1])(", "game 2: the file is cut off"),
        ("(;B[a1]);W[b1])", "outside a game"),
        ("(;B[a1][b1])", "lacks a property's name"),
        ("(;B[a1] 2. W[b1])", "cannot read '2. W.*' after move 1"),
        ("(;GM[1]SZ[19];B[pd])", "not a game of Hex"),
        ("(;SZ[19];B[pd];W[dp])", "not a game of Hex"),
        ("(;EV[havannah.ch.1]SZ[8];W[G3])", "not a game of Hex"),
        ("(;SZ[11:9])", "square"),
        ("(;SZ[25])", "from 2 to 19"),
        ("(;C" + "[]" * 200_000, "limit of 200,000 values"),
        ("(;" * 1001, "nested past the limit of 1,000"),
    ],
    ids=lambda text: text[:30],
)
def test_faults_are_named(text, message):
    with pytest.raises(HexlabError, match=message):
        read(text)


def test_writing():
    record = Record(
        ("b1", "swap-pieces", "c3"),
        size=5,
        black_name="a]\\",
        white_name="乙",
        result="black",
        reason="resign",
        date="2026-01-02 14:00",
    )
    header, moves = encode_records([record], "sgf")[0].decode().splitlines()
    assert header.startswith("(;FF[4]GM[11]CA[UTF-8]AP[hexlab:")
    assert header.endswith("SZ[5]PB[a\\]\\\\]PW[乙]DT[2026-01-02]RE[B+Resign]")
    assert moves == ";B[b1];W[swap-pieces];B[c3])"


@pytest.mark.parametrize(
    ("body", "black", "white", "to_move"),
    [
        (";B[c1];W[swap-pieces];B[pass];W[d2]", "", "d2 a3", "black"),
        (";B[c1];W[swap-pieces];B[pass]", "", "a3", "white"),
        (";B[c1];W[swap-pieces];W[pass];B[d2]", "c1 d2", "", "white"),
        ("AP[HexGui:0.9.GIT];B[c1];W[swap-pieces]", "c1", "", "white"),
        ("AP[HexGui:0.10];B[c1];W[swap-pieces]", "", "a3", "black"),
        ("FF[3]SiZe[5]AddWhite[e5];Black[c3];w[b4]", "c3", "b4 e5", "black"),
        ("AB[]AW[ ];B[c3]", "c3", "", "white"),
        ("AB[b2:a1][e5]AE[b1:b1]AW[cc:dc]", "a1 a2 b2 e5", "c3 d3", "white"),
        ("AB[c1];W[swap-sides];W[c3]", "c1", "c3", "black"),
        ("AB[c1][d1]AW[e5];W[swap-pieces];B[c3]", "c3 e5", "a3 a4", "white"),
    ],
)
def test_rare_forms_give_the_right_stones_and_can_be_saved(body, black, white, to_move):
    (record,) = parse_records(f"(;GM[11]{body})".encode(), "game")
    board = record.position()
    assert [" ".join(board.stones(each)) for each in ("black", "white")] == [black, white]
    assert board.to_move == to_move
    assert parse_records(encode_records([record], "sgf")[0], "saved") == [record]


@pytest.mark.parametrize("header", ["", "CA[GB2312]", "CA[gbk]"])
@pytest.mark.parametrize("name", ["王堃", "朱镕基", "余淽"])  # the last one's second byte is a ]
def test_a_gbk_character_garbles_no_name(header, name):
    text = f"(;GM[11]{header}PB[{name}]PW[乙队];B[a1]{'C[a remark]' * 500})"
    (record,) = parse_records(text.encode("gbk"), "game")
    assert (record.black_name, record.white_name) == (name, "乙队")


@pytest.mark.parametrize("name", ["José", "Müller", "Éric"])
def test_a_long_file_in_latin_1(name):
    text = f"(;GM[11]PB[{name}]PW[x];B[a1]{'C[a remark]' * 500})"
    (record,) = parse_records(text.encode("latin-1"), "game")
    assert (record.black_name, record.white_name) == (name, "x")
