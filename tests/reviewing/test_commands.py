import json

import pandas as pd
import pytest

import hexlab
from hexlab import Board, Record
from hexlab.cli.main import main

THROWN_AWAY = "c3 a1 a5 b1 e5 c1 a4 d1 b5 e1"


def run(capsys, *words):
    status = main([str(each) for each in words])
    out, err = capsys.readouterr()
    return status, out, err


def test_solve_takes_moves_links_and_files(capsys, tmp_path):
    assert (
        "Black to move wins with c1 a2 b2 c2 a3 ("
        in run(capsys, "solve", "", "--size", 3, "--all")[1]
    )
    assert (
        "White to move loses: Black wins"
        in run(capsys, "solve", "https://trmph.com/hex/board#5,c3")[1]
    )
    assert run(capsys, "solve", "a1 b1 a2", "--size", 2)[1] == "Black has already won.\n"
    assert "wins with" in run(capsys, "solve", "a1 b1 a2", "--size", 2, "--move", 1)[1]
    assert "Unknown: the time ran out" in run(capsys, "solve", "f6", "--time", 0.05)[1]
    file = tmp_path / "positions.jsonl"
    file.write_text('\ufeff{"size": 3, "moves": ["a1"]}\r\n\r\n{"moves": "B2"}', encoding="utf-8")
    out = run(capsys, "solve", file, "--size", 3, "--all", "--json")[1]
    rows = [(r["winner"], r["move"], r["winning_moves"]) for r in map(json.loads, out.splitlines())]
    assert rows == [("white", "b2", ["b2"]), ("black", None, [])]
    file.write_text(out, encoding="utf-8")
    assert (
        "zero solved 1 of 1 puzzles: 100.0%, 95% interval 2.5"
        in run(capsys, "puzzles", "zero", "--file", file)[1]
    )


@pytest.mark.parametrize(
    ("words", "content", "cause"),
    [
        (["solve", "a1 b2 a1"], "", "move 3: a1 is already taken"),
        (["solve", "a1", "--time", "0"], "", "seconds above 0"),
        (["solve", "a1", "--memory", "nan"], "", "the memory must be"),
        (["solve", "a1", "--move", "2"], "", "has 1 move"),
        (["solve", "p.jsonl"], '{"moves": []}\n{"moves": ["z9"]}', "line 2: move 1: z9 is off"),
        (["solve", "p.jsonl"], "{moves", "line 1: Invalid JSON"),
        (["puzzles", "rave", "--file", "p.jsonl"], '{"moves": []}', "line 1: no winning_moves"),
        (
            ["puzzles", "rave", "--file", "p.jsonl"],
            '{"moves": [], "winning_moves": []}',
            "loses in every",
        ),
        (["puzzles", "rave", "playouts=1,2"], "", "several values"),
        (["review", "p.jsonl"], "nonsense", "holds no game"),
        (["review", "a1", "--jobs", "0"], "", "jobs must be"),
    ],
)
def test_bad_input_names_its_cause(capsys, tmp_path, monkeypatch, words, content, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.jsonl").write_text(content, encoding="utf-8")
    status, _, err = run(capsys, *words)
    assert status == 2 and cause in err


def test_puzzles_lists_the_misses(capsys):
    out = run(capsys, "puzzles", "random")[1]
    solved = int(out.split("random solved ")[1].split()[0])
    assert (
        solved < 30
        and sum(line.split()[0].isdigit() for line in out.splitlines() if line.strip())
        == 95 - solved
    )


def test_a_review_finds_exactly_the_moves_that_changed_the_winner():
    moves = THROWN_AWAY.split()
    winners = [hexlab.solve(Board.from_moves(moves[:n], 5)).winner for n in range(len(moves) + 1)]
    mistakes = hexlab.review(Record(moves, size=5, black_name="Ada"), jobs=1)
    assert list(mistakes.number) == [n for n in range(1, 11) if winners[n] != winners[n - 1]]
    assert mistakes.proved.all() and set(mistakes.before) == {1} and set(mistakes.after) == {0}
    assert mistakes.player.iloc[-1] == "Ada"
    for number, better in zip(mistakes.number, mistakes.better, strict=True):
        board = Board.from_moves([*moves[: number - 1], better], 5)
        assert hexlab.solve(board).winner == winners[number - 1]


def test_after_a_change_of_sides_the_moves_go_to_the_other_player():
    record = Record(THROWN_AWAY.split(), size=5, black_name="Ada", white_name="Bo", swap_sides=True)
    assert hexlab.review([record], jobs=1).player.iloc[-1] == "Bo"


def test_a_run_is_summed_for_players_with_and_without_phases(capsys, tmp_path, no_report):
    settings = {"a": "random", "b": "phased", "size": 6, "games": 4, "jobs": 1, "swap": True}
    played = hexlab.sweep({"b.depth": [1, 2]}, **settings, openings="none", out=tmp_path / "run")
    status, out, _ = run(capsys, "review", tmp_path / "run", "-o", tmp_path / "review", "--jobs", 1)
    assert status == 0 and "Mistakes by phase" in out and "random, b.depth=2" in out
    assert {"mistakes.csv", "mistakes.png", "table.md"} < {
        f.name for f in (tmp_path / "review").iterdir()
    }
    rows = [
        json.loads(line)
        for line in run(capsys, "review", tmp_path / "run", "--json", "--jobs", 1)[1].splitlines()
    ]
    frame = hexlab.review(played, jobs=1)
    assert [(r["game"], r["number"]) for r in rows] == list(
        zip(frame.game, frame.number, strict=True)
    )
    assert set(frame.game) <= set(played.games.id) and frame.number.min() > 1
    assert {r["phase"] for r in rows if r["player"] == "random"} <= {None}
    assert run(capsys, "review", tmp_path / "run", "-o", tmp_path / "run")[0] == 2


def test_a_review_without_mistakes_has_a_header_and_no_command_takes_a_users_table(tmp_path):
    assert main(["review", "b2", "--size", "3", "--jobs", "1", "-o", str(tmp_path / "new")]) == 0
    assert "better" in pd.read_csv(tmp_path / "new/mistakes.csv").columns
    (tmp_path / "table.md").write_text("mine")
    assert main(["review", "b2", "--size", "3", "-o", str(tmp_path)]) == 2
    assert main(["match", "games=2", f"out={tmp_path}"]) == 2
    assert (tmp_path / "table.md").read_text() == "mine"
