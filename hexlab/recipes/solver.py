"""MCTS-Solver (Winands, Björnsson and Saito, 2008).

Proved wins and losses are passed up the tree. The search wastes no playout on a move that is
proved to lose, and it ends once the root is proved.

Settings:
    exploration: The exploration constant of UCB1.
"""

import math

import numba

from hexlab import jit

#: What is proved about a node, for the player who made its move.
LOST, OPEN, WON = -1, 0, 1


@numba.njit
def ucb1(proof: float, wins: float, visits: float, parent_visits: float, c: float) -> float:
    if proof == LOST:  # IDEA: never choose a move that is proved to lose.
        return -math.inf
    if visits == 0:
        return math.inf
    return (wins + c * math.sqrt(math.log(parent_visits) * visits)) / visits


@numba.njit
def proof_of(tree: jit.Tree, proof: jit.Table, node: int) -> int:
    """IDEA: a move loses if one answer wins, and it wins if all answers lose."""
    best_answer = LOST
    for child in tree.children(node):
        best_answer = max(best_answer, int(proof[child]))
    return -best_answer


@numba.njit
def secure_child(proof: float, wins: float, visits: float) -> float:
    """IDEA: play a proved win, or else the open move whose mean has the highest lower bound."""
    return 10 * proof + (wins / visits - 0.5 / math.sqrt(visits) if visits else -1)


@numba.njit
def solver(cells: jit.Cells, mover: int, search: jit.Search, exploration: float = 0.35) -> int:
    tree = search.tree()
    wins, visits, proof = tree.wins, tree.visits, tree.statistic(OPEN)
    while proof[0] == OPEN and search.goes_on():
        # 1. Select. IDEA: a new node is proved lost if the opponent can win at once.
        board, node = search.position(), 0
        while tree.expand(node, board):
            node = tree.best_child(node, ucb1, proof, wins, visits, visits[node], exploration)
            board.flat[tree.move[node]] = tree.colour[node]
            if visits[node] == 0:
                break
        colour = jit.opponent(tree.colour[node])
        winning_move = jit.winning_move(board, colour)
        if winning_move >= 0:
            proof[node] = LOST
            board.flat[winning_move] = colour

        # 2. Play out.
        black_won = jit.random_playout(board, colour, search.seed())
        winner = jit.BLACK if black_won else jit.WHITE

        # 3. Back up. IDEA: a new proof may prove the parent too.
        while node >= 0:
            visits[node] += 1
            wins[node] += tree.colour[node] == winner
            if node > 0 and proof[node] != OPEN:
                proof[tree.parent[node]] = proof_of(tree, proof, tree.parent[node])
            node = tree.parent[node]

    search.report_tree(tree)
    for child in tree.children(0):
        if proof[child] != OPEN:
            search.report(tree.move[child], value=1.0 if proof[child] == WON else 0.0, proved=True)
    return tree.move[tree.best_child(0, secure_child, proof, wins, visits)]
