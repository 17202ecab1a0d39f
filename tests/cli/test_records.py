import json

import pytest

import hexlab
from hexlab.analysis.board_picture import board_figure
from hexlab.cli.main import main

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
