"""Time the solver, beside Benzene's if `mohex` is on the PATH: `python -m hexlab.bench.solver`."""

import argparse
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hexlab.config.players import load_player
from hexlab.game.board import Board
from hexlab.game.decision import as_decision
from hexlab.players.outside.process import EngineProcess
from hexlab.records.position_lists import read_positions
from hexlab.search.solving import solve

#: For each size, the range of moves after which a position takes the solvers about a second.
_STAGES = {8: (8, 13), 9: (16, 22), 11: (34, 44)}
_FRESH_A_SIZE = 12


def openings(size: int) -> list[Board]:
    """Play each of half the first moves. The others are the same, rotated by 180 degrees."""
    return [Board(size).play(move) for move in Board(size).legal_moves[: (size * size + 1) // 2]]


def fresh_positions(seed: int) -> Iterator[Board]:
    """Take positions from games of `rave`, without regard to how hard they are."""
    rng = np.random.default_rng(seed)
    for size, (fewest, most) in _STAGES.items():
        for _ in range(_FRESH_A_SIZE):
            board = Board.from_moves(rng.choice(Board(size).legal_moves, 2, replace=False), size)
            player, length = load_player("rave", playouts=1000), rng.integers(fewest, most)
            while len(board.moves) < length and not board.winning_cells(board.to_move):
                board = board.play(as_decision(player.choose(board, rng)).move)
            yield board


def by_benzene(engine: EngineProcess, board: Board, seconds: float) -> tuple[str | None, float]:
    plays = [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(board.moves)]
    deadline = time.monotonic() + 10 * seconds + 60
    for line in f"boardsize {board.size}", "clear_board", *plays, "dfpn-clear-tt":
        engine.ask(line, deadline)
    # Its limit is wall time, so it gets room to spare, and is judged by its CPU time.
    engine.ask(f"param_dfpn timelimit {3 * seconds}", deadline)
    before = engine.cpu_seconds()
    winner = engine.ask(f"dfpn-solve-state {board.to_move}", deadline).text.strip()
    used = engine.cpu_seconds() - before
    return winner if winner != "empty" and used <= seconds else None, min(used, seconds)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m hexlab.bench.solver", description=__doc__)
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--file", type=Path, help="positions as JSON lines")
    which.add_argument("--openings", type=int, metavar="SIZE", help="each distinct first move")
    which.add_argument("--fresh", type=int, metavar="SEED", help="new middle games")
    parser.add_argument("--time", type=float, default=30, help="CPU seconds per position")
    arguments = parser.parse_args(argv)
    if arguments.file:
        boards = [each.board for each in read_positions(arguments.file)]
    elif arguments.openings:
        boards = openings(arguments.openings)
    else:
        boards = list(fresh_positions(arguments.fresh))
    program = shutil.which("mohex")
    engine = EngineProcess([program, "--use-logfile=false", "--quiet"]) if program else None
    results: dict[str, list[tuple[str | None, float]]] = {"hexlab": [], "Benzene": []}
    for board in boards:
        found = solve(board, arguments.time)
        results["hexlab"].append((found.winner, found.seconds))
        if engine:
            results["Benzene"].append(by_benzene(engine, board, arguments.time))
    for name, rows in results.items():
        if rows:
            solved, total = sum(bool(winner) for winner, _ in rows), sum(used for _, used in rows)
            print(f"{name}: {solved} of {len(rows)} solved, in {total:.2f} s")
    if engine:
        engine.stop()
        pairs = zip(results["hexlab"], results["Benzene"], strict=True)
        print(f"{sum(bool(a and b and a != b) for (a, _), (b, _) in pairs)} disagreements")


if __name__ == "__main__":
    main()
