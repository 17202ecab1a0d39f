import numpy as np

import hexlab
from hexlab import Board
from hexlab.reviewing import postmortem, solved


def test_solved_positions_count_only_where_a_move_wins(tmp_path, capsys):
    file = tmp_path / "solved.jsonl"
    file.write_text(
        '{"size": 3, "moves": ["b1", "a1", "b2", "c1"], "winning_moves": ["a3", "b3"]}\n'
        '{"size": 3, "moves": ["b1", "a1", "b2", "c1"], "winning_moves": ["c3"]}\n'
        '{"size": 3, "moves": ["b2"], "winning_moves": []}\n'
    )
    solved.main([str(file), "--seeds", "2"])
    assert "greedy 1.0 of 2 (1 to 1)" in " ".join(capsys.readouterr().out.split())


def test_the_worst_mistake_is_the_move_that_threw_the_win_away():
    moves = ["c3", "a1", "a5", "b1", "e5", "c1", "a4", "d1", "b5", "e1"]  # b5 fails to block
    boards = [Board.from_moves(moves[:count], 5) for count in range(len(moves) + 1)]
    phases = {1: "uct", 9: "alphabeta"}
    mistake = postmortem.worst_mistake(boards, phases, 2000, np.random.default_rng(0))
    assert (mistake.number, mistake.by_alphabeta, mistake.better_was_candidate) == (9, True, True)
    assert mistake.chance_before > 0.9 and mistake.chance_after == 0


def test_a_postmortem_covers_every_lost_game(tmp_path, no_report):
    settings = {"a": "uct", "b": "alphabeta", "size": 5, "games": 6, "jobs": 1, "out": tmp_path}
    summary = hexlab.sweep({"a.playouts": [1, 5]}, **settings).summary
    table = postmortem.postmortem(str(tmp_path), playouts=100)
    assert list(table.lost) == list(summary.games - summary.a_wins)
    assert list(table.by_alphabeta) == [0, 0]


def test_a_postmortem_takes_a_player_without_phases(tmp_path, no_report):
    summary = hexlab.match("random", "greedy", size=5, games=4, jobs=1, out=tmp_path).summary
    assert list(postmortem.postmortem(str(tmp_path), 100).lost) == list(4 - summary.a_wins)
