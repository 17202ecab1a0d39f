"""The commands of HexGui's Analyze window. Each takes the position and gives its reply."""

from collections.abc import Callable

from hexlab.errors import HexlabError
from hexlab.evaluation import resistance
from hexlab.game.board import Board
from hexlab.reviewing.facts import facts_of
from hexlab.search import solving

SOLVE_SECONDS = 10.0
MENU = """\
string/Evaluation/hexlab-evaluate
pspairs/Evaluation After Each Move/hexlab-evaluate-moves %m
pspairs/Candidates/hexlab-candidates %m
string/Solve/hexlab-solve %m
plist/Winning Moves/hexlab-winning-moves %m
plist/Must Play/hexlab-must-play %m
string/Connections/hexlab-connections %m
pspairs/Inferior Cells/hexlab-inferior %m
param/Game Parameters/param_game"""


def evaluate(board: Board) -> str:
    black, white = resistance.resistances(board)
    return f"E {resistance.evaluate(board):.6g} R_black {black:.6g} R_white {white:.6g}"


def evaluate_moves(board: Board) -> str:
    after = resistance.evaluate_moves(board)
    return " ".join(f"{cell} {value:.3f}" for cell, value in after.items())


def candidates(board: Board, cutoff: float) -> str:
    listed = resistance.candidates(board, cutoff)
    return " ".join(f"{each.move} {each.weight:.2f}" for each in listed)


def solve(board: Board, seconds: float) -> str:
    found = solving.solve(board, seconds, progress=False)
    return " ".join(filter(None, [found.winner or "unknown", found.move]))


def winner(board: Board, seconds: float) -> str:
    """Answer HexGui's Solve button with the winner alone."""
    return solve(board, seconds).partition(" ")[0]


def winning_moves(board: Board, seconds: float) -> str:
    moves = solving.solve(board, seconds, all_moves=True, progress=False).winning_moves
    if moves is None:
        raise HexlabError(f"unknown: not solved in {seconds:g} s")
    return " ".join(moves)


def must_play(board: Board) -> str:
    cells = facts_of(board).must_play
    return " ".join(board.legal_moves if cells is None else cells)


def connections(board: Board) -> str:
    own = (each for each in facts_of(board).connections if each.colour == board.to_move)
    return "".join(f"\n{' '.join(each.ends)}: {' '.join(each.carrier)}" for each in own)


def inferior(board: Board) -> str:
    facts = facts_of(board)
    marks = {"x": facts.dead, "B": facts.captured["black"], "W": facts.captured["white"]}
    marks["-"] = facts.inferior
    return " ".join(f"{cell} {mark}" for mark, cells in marks.items() for cell in cells)


#: Those that take only a colour to move, and those that take a time limit too.
BY_COLOUR: dict[str, Callable[[Board], str]] = {
    "hexlab-connections": connections,
    "hexlab-evaluate-moves": evaluate_moves,
    "hexlab-inferior": inferior,
    "hexlab-must-play": must_play,
}
TIMED: dict[str, Callable[[Board, float], str]] = {
    "dfpn-solve-state": winner,
    "hexlab-solve": solve,
    "hexlab-winning-moves": winning_moves,
}
