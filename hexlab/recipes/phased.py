"""The phased player of Zhang, Ding, Duan, Luo and Gou (2019). § marks a section of their paper.

A score is ln(R_opponent / R_mover), where R is the resistance between a player's borders (§1.2).
This file is the plain twin of the built-in player `phased`, and has the same default settings.
"""

import math

import numba

from hexlab import jit

WIN = 1000.0  # This is more than any score of a game that is not over.
TIE = 1e-9  # Two scores that differ by less than this are equal.


@numba.njit
def phased(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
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
        return alphabeta(cells, mover, search, moves, cutoff, depth)
    search.report_phase("uct")
    return uct(search, moves, scores, mix, exploration)


@numba.njit
def alphabeta(
    board: jit.Cells, mover: int, search: jit.Search, moves: jit.Table, cutoff: float, depth: int
) -> int:
    """§2: search `depth` plies. With a time limit, search ever deeper until the time is up."""
    choice = moves[0]
    for plies in range(2, board.size) if search.is_timed() else range(max(depth, 2), depth + 1):
        best, best_move = -math.inf, -1
        for move in moves:
            board.flat[move] = mover
            beta = 2 * TIE - best  # With this margin, a move that ties gets its exact value.
            value = -negamax(board, jit.opponent(mover), search, cutoff, plies - 1, -math.inf, beta)
            board.flat[move] = jit.EMPTY
            if math.isnan(value):
                return choice
            if value > best + TIE or (value >= best - TIE and move < best_move):
                best, best_move = value, move
        choice = best_move
        search.report_depth(plies)
        if abs(best) >= WIN:
            break
    return choice


@numba.njit
def negamax(
    board: jit.Cells,
    mover: int,
    search: jit.Search,
    cutoff: float,
    depth: int,
    alpha: float,
    beta: float,
) -> float:
    """Return the position's value for the mover, or NaN if the time is up."""
    if search.is_timed() and not search.goes_on():
        return math.nan
    moves, scores = search.candidates(board, mover, cutoff)
    if depth == 1 or scores[0] == math.inf:
        return min(scores[0], WIN + depth)  # A nearer win is worth more.
    for move, score in zip(moves, scores):
        if alpha >= beta or (depth == 2 and score <= alpha):  # A reply only lowers the score.
            break
        board.flat[move] = mover
        value = -negamax(board, jit.opponent(mover), search, cutoff, depth - 1, -beta, -alpha)
        board.flat[move] = jit.EMPTY
        if math.isnan(value):
            return math.nan
        alpha = max(alpha, value)
    return alpha


@numba.njit
def uct(search: jit.Search, moves: jit.Table, scores: jit.Table, mix: float, c: float) -> int:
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
def mixed_ucb1(
    wins: float, visits: float, total: float, chance: float, mix: float, c: float
) -> float:
    """§1.2: mix the playouts' mean with the evaluation, which is given as a chance to win."""
    if visits == 0:
        return math.inf
    return (1 - mix) * wins / visits + mix * chance + c * math.sqrt(math.log(total) / visits)
