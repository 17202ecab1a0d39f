"""Where `a` went wrong in the games that it lost, with `rave` as the judge."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from pandas import DataFrame

from hexlab.analysis.run import load_run
from hexlab.config.catalogue import compose_player
from hexlab.config.players import load_player
from hexlab.evaluation.resistance import candidates
from hexlab.game.board import Board
from hexlab.players.rave import Rave
from hexlab.search.limit import Limit


class Verdict(NamedTuple):
    move: str
    chance: float  # of a win for the side to move


class Mistake(NamedTuple):
    number: int
    by_alphabeta: bool
    chance_before: float
    chance_after: float
    better_was_candidate: bool  # at the default cutoff


def judge(board: Board, playouts: int, rng: np.random.Generator) -> Verdict:
    if wins := board.winning_cells(board.to_move):
        return Verdict(wins[0], 1.0)
    rave = cast(Rave, load_player("rave", playouts=playouts))
    decision = rave.parts.search(board, Limit(playouts=playouts), rng)
    most_visited = max(decision.candidates, key=lambda each: each.visits or 0)
    return Verdict(decision.move, most_visited.value or 0.0)


def worst_mistake(
    boards: Sequence[Board], phases: dict[int, str], playouts: int, rng: np.random.Generator
) -> Mistake:
    """Of the moves that `phases` has by number, the one that cost the most. None may have won."""
    cutoff = compose_player("phased")["cutoff"]
    mistakes = []
    for number, phase in phases.items():
        board = boards[number - 1]
        before, after = judge(board, playouts, rng), judge(boards[number], playouts, rng)
        listed = [each.move for each in candidates(board, cutoff)]
        chance_after = (
            before.chance if before.move == boards[number].moves[-1] else 1 - after.chance
        )
        mistakes.append(
            Mistake(
                number, phase == "alphabeta", before.chance, chance_after, before.move in listed
            )
        )
    return max(mistakes, key=lambda each: each.chance_before - each.chance_after)


def postmortem(folder: str, playouts: int) -> DataFrame:
    """For each condition, the number of lost games and the mean of their worst mistakes."""
    run, rng, rows = load_run(folder), np.random.default_rng(0), []
    moves = run.moves.dropna(subset="seconds").groupby(["id", "colour"])
    for game in run.games.query("not a_won and reason == 'connected'").to_dict("records"):
        boards = [Board(game["size"], game["swap"])]
        for move in game["moves"]:
            boards.append(boards[-1].play(move))
        own = moves.get_group((game["id"], game["a_colour"]))
        phases = dict(zip(own.number, own.phase, strict=True))
        condition = ", ".join(str(game[key]) for key in run.study.swept)
        rows.append(
            {"condition": condition} | worst_mistake(boards, phases, playouts, rng)._asdict()
        )
    groups = DataFrame(rows, columns=["condition", *Mistake._fields]).groupby(
        "condition", sort=False
    )
    return groups.mean().assign(lost=groups.size())


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m hexlab.bench.postmortem", description=__doc__)
    parser.add_argument("folder", metavar="RUN_DIR", help="a run folder")
    parser.add_argument("--playouts", type=int, default=2000, help="the judge's, a position")
    arguments = parser.parse_args(argv)
    print(postmortem(arguments.folder, arguments.playouts).round(2).to_string())
