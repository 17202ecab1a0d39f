"""The phased player of Zhang, Ding, Duan, Luo and Gou (2019). § marks a section of their paper.

A score is ln(R_opponent / R_mover), where R is the resistance between a player's borders (§1.2).
This file is the plain twin of the built-in player `phased`, and has the same default settings.

Settings:
    threshold: Alpha-beta searches if there are fewer candidates than this.
    cutoff: A candidate gains at least this fraction of the best move's gain.
    depth: The depth of alpha-beta, in plies. It is ignored if `time` is set.
    mix: The weight of the evaluation against the mean result, at the root of UCT.
    exploration: The exploration constant of UCB1.
"""

import math

import numba

from hexlab import jit
from hexlab.jit import Cells, Search, Table

WIN = 1000.0  # This is more than any score of a game that is not over.
TIE = 1e-9  # Two scores that differ by less than this are equal.


@numba.njit
def phased(
    cells: Cells,
    mover: int,
    search: Search,
    threshold: int = 30,
    cutoff: float = 0.25,
    depth: int = 3,
    mix: float = 0.25,
    exploration: float = 0.35,
) -> int:
    # §1.1: the candidates are the moves that gain at least `cutoff` times the best move's gain.
    moves, scores = search.candidates(cells, mover, cutoff)
    if len(moves) == 1:
        search.report_phase("forced")
        return moves[0]
    # §2: alpha-beta chooses among few candidates, and UCT chooses among many.
    if len(moves) < threshold:
        search.report_phase("alphabeta")
        return deepen(cells, mover, search, cutoff, depth)
    search.report_phase("uct")
    return uct(search, moves, scores, mix, exploration)


@numba.njit
def deepen(board: Cells, mover: int, search: Search, cutoff: float, depth: int) -> int:
    """Search `depth` plies. With a time limit, search ever deeper until the time is up."""
    choice = -1
    for plies in range(1, board.size) if search.is_timed() else range(depth, depth + 1):
        value, move = alphabeta(board, mover, search, cutoff, plies, -math.inf, math.inf)
        if math.isnan(value):
            break
        choice = move
        search.report_depth(plies)
        if abs(value) >= WIN:
            break
    return choice


@numba.njit
def alphabeta(
    board: Cells, mover: int, search: Search, cutoff: float, depth: int, alpha: float, beta: float
) -> tuple[float, int]:
    """§2: return the mover's value if it is above `alpha`, and the move. NaN means out of time."""
    if search.is_timed() and not search.goes_on():
        return math.nan, -1
    moves, scores = search.candidates(board, mover, cutoff)
    if depth <= 1 or scores[0] == math.inf:
        return min(scores[0], WIN + depth), moves[0]  # A nearer win is worth more.
    choice, opponent = -1, jit.opponent(mover)
    for move, score in zip(moves, scores):
        if alpha >= beta or (depth == 2 and score < alpha - TIE):  # A reply only lowers the score.
            break
        board.flat[move] = mover
        value = -alphabeta(board, opponent, search, cutoff, depth - 1, -beta, 2 * TIE - alpha)[0]
        board.flat[move] = jit.EMPTY
        if math.isnan(value):
            return math.nan, -1
        if value > alpha + TIE or (value >= alpha - TIE and move < choice):  # Ties go by row order.
            alpha, choice = value, move
    return alpha, choice


@numba.njit
def uct(search: Search, moves: Table, scores: Table, mix: float, c: float) -> int:
    """§2: UCT with random playouts. The root has only the candidates."""
    tree = search.tree(moves=moves)
    wins, visits, chance, slope = tree.wins, tree.visits, tree.statistic(), search.slope()
    for child in tree.children(0):
        score = scores[moves == tree.move[child]][0]
        chance[child] = 1 / (1 + math.exp(slope * (scores[0] - score)))
    while search.goes_on():
        board, node = search.position(), 0
        while tree.expand(node, board):
            share = mix if node == 0 else 0.0
            node = tree.best_child(node, mixed_ucb1, wins, visits, visits[node], chance, share, c)
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break
        black_won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        winner = jit.BLACK if black_won else jit.WHITE
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            node = tree.parent[node]
    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]


@numba.njit
def mixed_ucb1(wins: float, visits: float, total: float, h: float, mix: float, c: float) -> float:
    """§1.2: mix the playouts' mean with h, which is the evaluation as a chance to win."""
    if visits == 0:
        return math.inf
    return (1 - mix) * wins / visits + mix * h + c * math.sqrt(math.log(total) / visits)
