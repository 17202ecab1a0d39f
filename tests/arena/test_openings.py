import pytest

import hexlab
from hexlab import Board, HexlabError
from hexlab.arena.openings import OpeningBook


def first(count, source, size=11, swap=False, seed=0):
    hexlab.evaluate(Board())  # so that no test sees the message about compiling
    book = OpeningBook(str(source), size, swap, seed, "file")
    return [book[pair] for pair in range(count)]


def test_balanced_openings_are_distinct_positions_of_two_to_four_stones():
    openings = first(300, "balanced")
    assert {len(opening) for opening in openings} == {2, 3, 4}
    assert len({Board.from_moves(each).cells.tobytes() for each in openings}) == 300
    assert first(5, "balanced") == openings[:5] != first(5, "balanced", seed=1)


@pytest.mark.parametrize("source", ["random", "balanced"])
@pytest.mark.parametrize("size", [2, 3, 4, 19])
def test_no_opening_ends_the_game(source, size):
    assert not any(Board.from_moves(each, size).winner for each in first(20, source, size))


@pytest.mark.parametrize("source", ["random", "balanced"])
def test_with_the_swap_rule_an_opening_is_one_stone_until_they_run_out(source, caplog):
    openings = first(26, source, size=5, swap=True)
    assert sorted(openings[:25]) == sorted((cell,) for cell in Board(5).legal_moves)
    assert openings[25] == openings[0]
    assert "has run out after 25 openings" in caplog.text


@pytest.mark.parametrize(
    "data",
    [
        b"a2 f6\nc3\n",
        b"\xef\xbb\xbfA2, F6\r\n\r\n  c3  # the usual\r\n",
        "# 开局\na2，f6\nｃ３".encode("gb2312"),
        "a2\tf6\nc3".encode("utf-16"),
        b"(;GM[11]SZ[11];B[a2];W[f6])(;GM[11]SZ[11];B[c3])",
    ],
)
def test_a_file_as_people_save_it(tmp_path, data):
    (tmp_path / "book").write_bytes(data)
    assert first(2, tmp_path / "book") == [("a2", "f6"), ("c3",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a1\nb2 b2", "line 2: .*b2"),
        ("k11", "line 1: .*k11"),
        ("a1 b1 a2 b2 a3", "black has already won"),
        ("# nothing", "has no openings"),
    ],
)
def test_a_bad_file_is_refused_before_any_game(tmp_path, text, cause):
    (tmp_path / "book").write_text(text)
    with pytest.raises(HexlabError, match=cause):
        hexlab.match("random", "random", size=3, openings=tmp_path / "book", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
