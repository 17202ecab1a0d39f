"""UCT with the Move-Average Sampling Technique (Finnsson and Björnsson, 2008).

A playout prefers the moves whose mean result over all playouts of the game is high.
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
    return wins / visits + exploration * math.sqrt(math.log(parent_visits) / visits)


@numba.njit
def play_out(board: jit.Cells, colour: int, weights: jit.Table, search: jit.Search) -> None:
    """IDEA: the chance of each empty cell is in proportion to its weight for the mover."""
    empty = search.empty_cells(board)
    while empty.count():
        total = 0.0
        for move in empty.moves():
            total += weights[colour, move]
        rest = search.uniform() * total
        for move in empty.moves():
            rest -= weights[colour, move]
            if rest < 0:
                break
        board.flat[empty.take(move)] = colour
        colour = jit.opponent(colour)


@numba.njit
def mast(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
    exploration: float = 0.35,
    temperature: float = 0.1,
    won: jit.Table = WON,
    played: jit.Table = PLAYED,
) -> int:
    tree = search.tree()
    wins, visits = tree.wins, tree.visits
    weights = np.exp(won / played / temperature)
    while search.goes_on():
        # 1. Select.
        board, node = search.position(), 0
        while tree.expand(node, board):
            node = tree.best_child(node, ucb1, wins, visits, visits[node], exploration)
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break

        # 2. Play out.
        play_out(board, jit.opponent(tree.colour[node]), weights, search)
        winner = jit.winner(board)

        # 3. Back up. IDEA: each move of the playout counts, wherever it was played.
        for move in range(cells.size):
            if cells.flat[move] == jit.EMPTY:
                at = board.flat[move], move
                won[at] += board.flat[move] == winner
                played[at] += 1
                weights[at] = math.exp(won[at] / played[at] / temperature)
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]
