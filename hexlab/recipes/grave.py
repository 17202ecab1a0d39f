"""Generalised rapid action value estimation, GRAVE (Cazenave, 2015).

A move's AMAF ("all moves as first") mean counts each playout in which that player got the cell.
A node with few visits borrows these means from its nearest ancestor with enough visits.
"""

import numba
import numpy as np

from hexlab import jit


@numba.njit
def blend(wins: float, visits: float, amaf_wins: float, amaf_visits: float, bias: float) -> float:
    """The AMAF mean decides at first, and fades as the move's own visits grow."""
    if amaf_visits == 0:
        return 1.0 if visits == 0 else wins / visits
    share = amaf_visits / (amaf_visits + visits + bias * amaf_visits * visits)
    return (1 - share) * wins / max(visits, 1) + share * amaf_wins / amaf_visits


@numba.njit
def grave(
    cells: jit.Cells, mover: int, search: jit.Search, enough: int = 50, bias: float = 0.001
) -> int:
    tree = search.tree()
    wins, visits = tree.wins, tree.visits
    # AMAF counts: how often a colour got a child's cell in the parent's playouts, and then won.
    black_visits, black_wins = tree.statistic(), tree.statistic()
    white_visits, white_wins = tree.statistic(), tree.statistic()
    # [colour, move]: the same counts, as they are borrowed on the way down.
    borrowed_visits, borrowed_wins = np.zeros((3, cells.size)), np.zeros((3, cells.size))
    while search.goes_on():
        # 1. Select. IDEA: use the AMAF counts of the last node that has enough visits.
        board, node = search.position(), 0
        while tree.expand(node, board):
            if node == 0 or visits[node] > enough:
                for child in tree.children(node):
                    move = tree.move[child]
                    borrowed_visits[jit.BLACK, move] = black_visits[child]
                    borrowed_wins[jit.BLACK, move] = black_wins[child]
                    borrowed_visits[jit.WHITE, move] = white_visits[child]
                    borrowed_wins[jit.WHITE, move] = white_wins[child]
            colour = jit.opponent(tree.colour[node])
            amaf_wins = tree.by_move(borrowed_wins[colour])
            amaf_visits = tree.by_move(borrowed_visits[colour])
            node = tree.best_child(node, blend, wins, visits, amaf_wins, amaf_visits, bias)
            board.flat[tree.move[node]] = colour
            if visits[node] == 0:
                break

        # 2. Play out.
        black_won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up. IDEA: count the result for both colours, since a descendant may need either.
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            for child in tree.children(node):
                is_black = board.flat[tree.move[child]] == jit.BLACK
                black_visits[child] += is_black
                black_wins[child] += is_black * black_won
                white_visits[child] += 1 - is_black
                white_wins[child] += (1 - is_black) * (1 - black_won)
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]
