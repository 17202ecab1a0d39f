"""How often each built-in player finds a winning move in solved positions."""

import argparse
import json
from pathlib import Path

import numpy as np

from hexlab.config.players import load_player
from hexlab.game.board import Board
from hexlab.game.decision import as_decision

PLAYERS = ("random", "greedy", "uct", "alphabeta", "phased", "phased_plus", "rave", "zero")


def winning_moves_found(name: str, won: list[tuple[Board, list[str]]], seed: int) -> int:
    rng, found = np.random.default_rng(seed), 0
    for board, winning_moves in won:
        answer = load_player(name).choose(board, rng)
        found += as_decision(answer).move in winning_moves
    return found


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m hexlab.bench.solved", description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines with size, moves and winning_moves")
    parser.add_argument("--seeds", type=int, default=5, help="how often each position is tried")
    arguments = parser.parse_args(argv)
    rows = map(json.loads, arguments.file.read_text(encoding="utf-8").splitlines())
    won = [
        (Board.from_moves(row["moves"], row["size"]), row["winning_moves"])
        for row in rows
        if row["winning_moves"]
    ]
    for name in PLAYERS:
        found = [winning_moves_found(name, won, seed) for seed in range(arguments.seeds)]
        print(f"{name:12} {np.mean(found):5.1f} of {len(won)} ({min(found)} to {max(found)})")
