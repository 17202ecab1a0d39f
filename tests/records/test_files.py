import pytest

import hexlab
from hexlab import HexlabError, Record
from hexlab.records import formats

GAMES = [Record((cell,), black_name=name) for cell, name in [("a1", "x"), ("b1", "X"), ("c1", "x")]]


def test_a_collection_is_told_by_its_content(tmp_path):
    (file,) = hexlab.write_records(GAMES, tmp_path / "new" / "games.txt")
    assert hexlab.read_records(file) == GAMES


@pytest.mark.parametrize("to", ["sgf", "ccgc"])
def test_names_in_a_folder_are_unique_whatever_their_case(tmp_path, to):
    files = [file for _ in range(2) for file in hexlab.write_records(GAMES, tmp_path / "a", to=to)]
    assert len({file.name.lower() for file in files}) == 6
    assert [hexlab.read_records(file)[0] for file in files] == GAMES * 2
    assert hexlab.write_records(GAMES, tmp_path / "a", to=to, force=True) == files[:3]


def test_a_file_is_overwritten_only_when_asked(tmp_path):
    file = tmp_path / "game.sgf"
    file.write_bytes(b"precious")
    with pytest.raises(HexlabError, match="--force"):
        hexlab.write_records(GAMES, file)
    assert file.read_bytes() == b"precious"
    hexlab.write_records(GAMES, file, force=True)
    assert hexlab.read_records(file) == GAMES


def test_nothing_is_written_unless_all_can_be(tmp_path):
    with pytest.raises(HexlabError, match="game 4"):
        hexlab.write_records([*GAMES, Record(size=5)], tmp_path / "out", to="ccgc")
    with pytest.raises(HexlabError, match="name a folder"):
        hexlab.write_records(GAMES, tmp_path / "out.txt", to="ccgc")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n", "is empty"),
        (b"1. e4 Nf6", "holds no game"),
        (b"\x89PNG\r\n\x1a\n\xff\xff", "not text"),
        (b"(;SZ[5])" * 3, "limit of 2 games"),
        (b"see you soon (;)", "not a game record"),
        (b"look (; X[1])", "not a game record"),
        (b"(;)" + b" " * 100, "limit of 100 bytes"),
    ],
)
def test_files_without_a_readable_game(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(formats, "MAX_BYTES", 100)
    monkeypatch.setattr(formats, "MAX_GAMES", 2)
    file = tmp_path / "game.sgf"
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(HexlabError, match=message) as error:
        hexlab.read_records(file)
    assert str(file) in str(error.value)
