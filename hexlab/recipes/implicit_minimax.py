"""UCT with implicit minimax backups (Lanctot, Winands, Pepels and Sturtevant, 2014).

Each node also keeps the minimax of an evaluation, here the circuit's. Selection mixes that with
the mean result of the playouts.

Settings:
    exploration: The exploration constant of UCB1.
    mix: The weight of the minimax value against the mean result.
    slope: The factor that turns a score into the log-odds of a win. It was fitted on 11x11.
"""

import math

import numba

from hexlab import jit

#: This is more than any move scores once it has been tried.
UNTRIED = 100


@numba.njit
def mixed_ucb1(
    minimax: float, wins: float, visits: float, parent_visits: float, mix: float, c: float
) -> float:
    """IDEA: mix the two values. Untried moves come first, in the order of their evaluation."""
    if visits == 0:
        return UNTRIED + minimax
    value = (1 - mix) * wins / visits + mix * minimax
    return value + c * math.sqrt(math.log(parent_visits) / visits)


@numba.njit
def itself(value: float) -> float:
    return value


@numba.njit
def implicit_minimax(
    cells: jit.Cells,
    mover: int,
    search: jit.Search,
    exploration: float = 0.35,
    mix: float = 0.4,
    slope: float = 0.7,
) -> int:
    tree = search.tree()
    wins, visits = tree.wins, tree.visits
    minimax = tree.statistic(math.nan)  # the chance to win of the player who made the node's move
    while search.goes_on():
        # 1. Select. IDEA: new children start with their evaluation, as a chance from 0 to 1.
        board, node = search.position(), 0
        while tree.expand(node, board):
            if math.isnan(minimax[tree.children(node).start]):
                scores = search.evaluate_moves(board, jit.opponent(tree.colour[node]))
                for child in tree.children(node):
                    minimax[child] = 1 / (1 + math.exp(-slope * scores[tree.move[child]]))
            node = tree.best_child(
                node, mixed_ucb1, minimax, wins, visits, visits[node], mix, exploration
            )
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break

        # 2. Play out.
        black_won = jit.random_playout(board, jit.opponent(tree.colour[node]), search.seed())
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up. IDEA: a move's value is 1 minus that of the opponent's best answer.
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            if len(tree.children(node)):
                minimax[node] = 1 - minimax[tree.best_child(node, itself, minimax)]
            node = tree.parent[node]

    search.report_tree(tree)
    return tree.move[tree.most_visited(0)]
