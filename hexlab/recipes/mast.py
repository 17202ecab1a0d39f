"""UCT with the Move-Average Sampling Technique (Finnsson and Björnsson, 2008).

A playout prefers the moves whose mean result over all playouts of the game is high.

Settings:
    exploration: The exploration constant of UCB1.
    temperature: A lower value makes the playouts prefer the best moves more strongly.
    refresh: The weights of the moves are computed again after this many playouts.
"""

import math

import numba
import numpy as np

from hexlab import jit

#: [colour, move]. They are tables: in each game, every move starts with 1 win in 2 playouts.
WON, PLAYED = np.full((3, 19 * 19), 1.0), np.full((3, 19 * 19), 2.0)


@numba.njit
def ucb1(wins: float, visits: float, parent_visits: float, exploration: float) -> float:
    if visits == 0:
        return math.inf
    return (wins + exploration * math.sqrt(math.log(parent_visits) * visits)) / visits


@numba.njit
def mast(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
    exploration: float = 0.35,
    temperature: float = 0.1,
    refresh: int = 16,
    won: jit.Table = WON,
    played: jit.Table = PLAYED,
) -> int:
    tree = search.tree()
    wins, visits = tree.wins, tree.visits
    playable, weights = np.flatnonzero(cells == jit.EMPTY), np.zeros((3, cells.size))
    while search.goes_on():
        # 1. Select.
        board, node = search.position(), 0
        while tree.expand(node, board):
            node = tree.best_child(node, ucb1, wins, visits, visits[node], exploration)
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break

        # 2. Play out. IDEA: draw each move in proportion to exp(its mean / temperature).
        if visits[0] % refresh == 0:
            for colour in jit.BLACK, jit.WHITE:
                for move in range(cells.size):
                    mean = won[colour, move] / played[colour, move]
                    weights[colour, move] = math.exp((mean - 1) / temperature)
        colour = jit.opponent(tree.colour[node])
        black_won = jit.weighted_playout(board, colour, search.seed(), weights)
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up. IDEA: each move of the playout counts, wherever it was played.
        for cell in playable:
            owner = board.flat[cell]
            won[owner, cell] += owner == winner
            played[owner, cell] += 1
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]
