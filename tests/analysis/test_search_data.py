"""What the searches think, from the journal to the DataFrame and the exported arrays."""

import subprocess
import sys

import numpy as np
import pytest

import hexlab
from hexlab import Board, Decision
from hexlab.cli.main import main

SMALL = {"size": 5, "games": 4, "jobs": 1, "swap": True, "a.playouts": 200}


@pytest.mark.parametrize("keep", ["moves", "search"])
def test_moves_and_arrays_agree_with_the_games(keep, tmp_path, no_report):
    run = hexlab.match("uct", "alphabeta", keep=keep, out=tmp_path / "run", **SMALL)
    assert main(["export", str(tmp_path / "run"), str(tmp_path / "new/data.npz")]) == 0
    arrays = np.load(tmp_path / "new/data.npz")
    moves = run.moves.query("seconds >= 0 and move != 'swap-pieces'")
    games, names = run.games.set_index("id"), Board(5).legal_moves
    assert len(arrays["cells"]) == len(moves) and ("visits" in moves) == (keep == "search")
    assert moves.query("player == 'alphabeta'").score.notna().all()
    assert moves.groupby("id").proved.last().all()
    np.testing.assert_allclose(arrays["value"], moves.value, atol=1e-6)
    for row, move in enumerate(moves.itertuples()):
        board = Board.from_moves(games.moves[move.id][: move.number - 1], 5, swap=True)
        assert (arrays["cells"][row] == board.cells).all()
        assert arrays["mover"][row] == (1 if move.colour == "black" else 2)
        assert names[arrays["move"][row]] == move.move
        assert arrays["won"][row] == (games.winner[move.id] == move.colour)
        visits = getattr(move, "visits", None) or {move.move: 200}
        assert arrays["policy"][row].ravel() == pytest.approx(
            [visits.get(n, 0) / 200 for n in names]
        )
        assert keep == "moves" or move.line[0] == move.move


def test_an_export_overwrites_nothing_and_asks_for_a_size(tmp_path, capsys, no_report):
    hexlab.sweep({"size": [3, 4]}, a="random", b="random", games=2, jobs=1, out=tmp_path / "run")
    command = ["export", str(tmp_path / "run"), str(tmp_path / "data.npz")]
    assert [main([*command, *more]) for more in ([], ["--size", "4"], ["--size", "3"])] == [2, 0, 2]
    errors = capsys.readouterr().err
    assert "pick one with --size" in errors and "use --force" in errors
    assert np.load(tmp_path / "data.npz")["cells"].shape[1:] == (4, 4)


class Booked:
    def __init__(self, until=2):
        self.until = until

    def choose(self, board, rng):
        phase = "book" if len(board.moves) < self.until else "_$guess$"
        return Decision(rng.choice(board.legal_moves), phase=phase)


def test_tables_and_plots_show_a_players_own_phases(tmp_path):
    settings = {"a": Booked, "b": "random", "size": 4, "games": 2, "jobs": 1, "openings": "none"}
    summary = hexlab.sweep({"a.until": [0, 99]}, out=tmp_path, **settings).summary
    assert list(summary.a_book_share) == [0, 1] and list(summary.a_uct_share) == [0, 0]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "book" in page and "moves in each phase" in page


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_an_export_that_has_no_room_says_so(tmp_path, no_report):
    hexlab.match(
        "random", "random", size=7, games=20, jobs=1, openings="none", out=tmp_path / "run"
    )
    code = (
        "import resource, sys; from hexlab.cli.main import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)); sys.exit(main())"
    )
    command = [sys.executable, "-B", "-c", code, "export", "run", "data.npz"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "cannot write to data.npz" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["run"]
