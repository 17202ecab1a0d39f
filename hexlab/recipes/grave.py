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
    # [colour - 1][node]: of the playouts through its parent, those in which the colour got its cell
    got = tree.statistic(), tree.statistic()
    won = tree.statistic(), tree.statistic()
    amaf_wins, amaf_visits = tree.statistic(), tree.statistic()  # as the node has borrowed them
    lender = np.empty(cells.size, np.int64)  # [move]: that child of the ancestor
    while search.goes_on():
        # 1. Select. IDEA: take the AMAF counts from the last node with enough visits.
        board, node = search.position(), 0
        while tree.expand(node, board):
            if node == 0 or visits[node] > enough:
                for child in tree.children(node):
                    lender[tree.move[child]] = child
            side = jit.opponent(tree.colour[node]) - 1
            side_won, side_got = won[side], got[side]
            for child in tree.children(node):
                twin = lender[tree.move[child]]
                amaf_wins[child], amaf_visits[child] = side_won[twin], side_got[twin]
            node = tree.best_child(node, blend, wins, visits, amaf_wins, amaf_visits, bias)
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break

        # 2. Play out.
        black_won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up. IDEA: count the result for both colours, since a descendant may need either.
        winner_got, winner_won, loser_got = got[winner - 1], won[winner - 1], got[2 - winner]
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            for child in tree.children(node):
                is_winners = board.flat[tree.move[child]] == winner
                winner_got[child] += is_winners
                winner_won[child] += is_winners
                loser_got[child] += not is_winners
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]
