import json
from pathlib import Path

import pytest

import hexlab
from hexlab.cli.main import main
from hexlab.records.formats import parse_trees
from hexlab.report.board_picture import board_figure

WON = "(;GM[11]SZ[3]PB[a$\x1b]PW[乙]RE[W+];B[b1];W[a1];B[b2];W[c1];B[a3])"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two games.sgf").write_text(f"{WON}\n(;B[f6];W[e7])", encoding="utf-8")
    return tmp_path


def test_show_as_text(capsys):
    assert main(["show", "two games.sgf", "--game", "1"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "a$  (Black) vs 乙 (White)",
        "3x3, 5 moves, Black has connected, declared: White wins",
        *str(hexlab.Board.from_moves(["b1", "a1", "b2", "c1", "a3"], 3)).splitlines(),
        "b1 a1 b2 c1 a3",
        "https://hexworld.org/board/#3c1,b1a1b2c1a3",
    ]


def test_show_as_json(capsys):
    assert main(["show", "two games.sgf", "--json"]) == 0
    won, open_game = map(json.loads, capsys.readouterr().out.splitlines())
    assert (won["size"], won["winner"], won["result"]) == (3, "black", "white")
    assert (won["black"], won["white"]) == (["b1", "b2", "a3"], ["a1", "c1"])
    assert (open_game["moves"], open_game["winner"]) == (["f6", "e7"], None)


def test_a_picture_is_not_overwritten_unasked(folder):
    command = ["show", "two games.sgf", "-o", "board.png"]
    (folder / "board.png").write_bytes(b"precious")
    assert main(command) == 2
    assert (folder / "board.png").read_bytes() == b"precious"
    assert main([*command, "--force"]) == 0
    assert (folder / "board.png").read_bytes().startswith(b"\x89PNG")


def test_the_picture_has_move_numbers_and_the_winning_chain():
    (axes,) = board_figure(hexlab.read_records("two games.sgf")[0]).axes
    numbers = {text.get_text(): text.get_position() for text in axes.texts[-5:]}
    hexagons = [patch for patch in axes.patches if hasattr(patch, "numvertices")]
    marked = {each.xy for each in hexagons if each.get_facecolor() != hexagons[0].get_facecolor()}
    assert marked == {numbers["1"], numbers["3"], numbers["5"]}


@pytest.mark.parametrize(
    ("options", "message"), [(["--game", "3"], "no game 3"), (["-o", "board.gif"], ".png")]
)
def test_mistakes(options, message, capsys):
    assert main(["show", "two games.sgf", *options]) == 2
    assert message in capsys.readouterr().err


def test_convert_turns_rows_from_the_top_into_the_standard(folder):
    (folder / "team.txt").write_text("{[HEX][a][b];R(C,1)}", encoding="utf-8")
    assert main(["convert", "team.txt", "new.txt", "--to", "ccgc", "--rows", "top"]) == 0
    assert (folder / "new.txt").read_bytes().endswith(b";R(C,11)}")


def test_convert_every_game_of_a_run(folder):
    run = hexlab.match("random", "random", games=4, openings="none", jobs=1, out="run")
    played = sorted((tuple(game.moves), game.winner, game.black) for game in run.games.itertuples())
    for to in ("sgf", "ccgc"):
        assert main(["convert", "run", to, "--to", to]) == 0
        games = [hexlab.read_records(file)[0] for file in (folder / to).iterdir()]
        assert sorted((game.moves, game.result, game.black_name) for game in games) == played


def test_convert_keeps_all_that_sgf_can_hold_and_names_what_the_championship_cannot(
    tmp_path, caplog
):
    source, copy, official = (str(tmp_path / name) for name in ("a.sgf", "b.sgf", "c.txt"))
    Path(source).write_text(
        "(;GM[11]SZ[11]BR[3d]RE[Void]C[start];TR[a1][b2]B[f6]C[good \\] one]MARK[2]"
        "(;W[e7]LB[c3:A])(;W[g5]C[other]))"
    )
    assert main(["convert", source, copy, "--to", "sgf"]) == 0 and not caplog.text
    assert parse_trees(Path(copy).read_bytes(), "")[0][1].extras == {
        0: [("BR", "3d")],
        1: [("TR", "a1"), ("TR", "b2"), ("MARK", "2")],
    }
    for kept in "RE[Void]", "C[start]", "C[good \\] one]", ";W[e7]LB[c3:A]", ";W[g5]C[other]":
        assert kept in Path(copy).read_text()
    assert main(["convert", copy, official, "--to", "ccgc"]) == 0
    assert "variations; comments; the SGF properties BR, LB, RE, TR" in caplog.text
    assert parse_trees(Path(official).read_bytes(), "")[0][0].extras == {1: [("MARK", "2")]}


@pytest.mark.parametrize(
    ("text", "moves", "result", "event"),
    [
        ("{[HEX][甲 R][乙 B][先手/后手胜][][杯];R(A,11)}", ("a1",), None, "杯"),
        ("{[Blue 后手胜];R(A,11);B(B,11);}", ("a1", "b1"), "white", ""),
        ("(;FF[4]EV[null]SZ[11]SO[littlegolem];W[aa])", ("a1",), None, ""),
        ("https://hexworld.org/board/#11r9c1", (), None, ""),
    ],
)
def test_headers_as_programs_really_write_them(text, moves, result, event):
    ((game,),) = parse_trees(text.encode(), "")
    assert (game.record.moves, game.record.result, game.record.event) == (moves, result, event)


@pytest.mark.parametrize(
    "link", ["hexworld.org/board/#7a1b2", "hexworld.org/board/#7c1c2", "trmph.com/hex/board#7d4"]
)
def test_a_link_without_its_comma_is_no_empty_board(link, capsys):
    assert main(["show", f"https://{link}"]) == 2
    assert "lacks the comma before its moves" in capsys.readouterr().err


def test_convert_keeps_the_moves_after_the_position_that_a_link_shows(tmp_path):
    link = "https://hexworld.org/board/#7c1,a1b2,c3"
    assert main(["convert", link, str(tmp_path / "a.sgf"), "--to", "sgf"]) == 0
    (tree,) = parse_trees((tmp_path / "a.sgf").read_bytes(), "")
    assert [line.record.moves for line in tree] == [("a1", "b2"), ("a1", "b2", "c3")]
