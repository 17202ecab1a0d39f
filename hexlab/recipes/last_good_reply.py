"""UCT with Last-Good-Reply playouts that forget (Baier and Drake, 2010).

A playout repeats the answer that last won after the same move, and forgets one that lost.

Settings:
    exploration: The exploration constant of UCB1.
"""

import math

import numba
import numpy as np

from hexlab import jit

NONE = -1
#: [colour, the opponent's move]: the answer. It is a table, so each game starts with a fresh copy.
NO_REPLIES = np.full((3, 19 * 19), NONE)


@numba.njit
def ucb1(wins: float, visits: float, parent_visits: float, exploration: float) -> float:
    if visits == 0:
        return math.inf
    return (wins + exploration * math.sqrt(math.log(parent_visits) * visits)) / visits


@numba.njit
def last_good_reply(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
    exploration: float = 0.35,
    replies: jit.Table = NO_REPLIES,
) -> int:
    tree = search.tree()
    wins, visits = tree.wins, tree.visits
    moves = np.empty(cells.size, np.int64)  # those of one playout, from the root on
    while search.goes_on():
        # 1. Select.
        board, node, count = search.position(), 0, 0
        while tree.expand(node, board):
            node = tree.best_child(node, ucb1, wins, visits, visits[node], exploration)
            board.flat[tree.move[node]] = tree.colour[node]
            moves[count] = tree.move[node]
            count += 1
            if visits[node] == 0:
                break

        # 2. Play out. IDEA: play the stored reply if its cell is empty, and else at random.
        colour, move = jit.opponent(tree.colour[node]), moves[count - 1]
        empty = search.empty_cells(board)
        while empty.count():
            move = empty.take(replies[colour, move])
            board.flat[move] = colour
            moves[count] = move
            count += 1
            colour = jit.opponent(colour)
        winner = jit.winner(board)

        # 3. Back up. IDEA: store the winner's replies, and forget those that the loser played.
        for index in range(1, count):
            before, move = moves[index - 1], moves[index]
            colour = board.flat[move]
            if colour == winner:
                replies[colour, before] = move
            elif replies[colour, before] == move:
                replies[colour, before] = NONE
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]
