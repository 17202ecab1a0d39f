"""Searches and parts with tables, as a user would write them."""

import math

import numba
import numpy as np

from hexlab import jit

ROOT_OF_TWO = np.sqrt(2)
ONE_NUMBER, BY_MOVE = np.zeros(1, np.int64), np.zeros(4096)


@numba.njit
def flat(cells, mover, search, bonus=0.0):
    """Flat Monte Carlo. `bonus` favours the early cells."""
    means = np.zeros(cells.size)
    visits = np.zeros(cells.size)
    while search.goes_on():
        board = search.position()
        move = search.empty_cells(board).take()
        board.flat[move] = mover
        won = jit.random_playout(board, 3 - mover, search.seed()) == (mover == 1)
        visits[move] += 1
        means[move] += (won - means[move]) / visits[move]
    best, best_value = -1, -math.inf
    for move in range(cells.size):
        if cells.flat[move] == 0:
            search.report(move, visits[move], means[move])
            if means[move] - bonus * move > best_value:
                best, best_value = move, means[move] - bonus * move
    search.report_depth(1)
    return best


@numba.njit
def counting(cells, mover, search, turns=ONE_NUMBER, weights=BY_MOVE):
    """Plays the heaviest empty cell, and reports as its depth how often it has moved."""
    turns[0] += 1
    search.report_depth(turns[0])
    while search.goes_on():
        weights[search.random(cells.size)] += search.uniform()
    best = -1
    for move in range(cells.size):
        if cells.flat[move] == 0 and (best < 0 or weights[move] > weights[best]):
            best = move
    return best


@numba.njit
def ratio(wins, visits):
    return wins / visits


@numba.njit
def drawn(wins):
    return np.random.beta(1 + wins, 1)


@numba.njit
def below(cells, row):
    return cells[row + 1, 0]


@numba.njit
def unruly(cells, mover, search, act: int = 0, stones=0):
    """It misbehaves once the board has that many stones."""
    search.goes_on()
    first, taken = 0, -1
    for move in range(cells.size):
        first, taken = (move, taken) if cells.flat[move] == 0 else (first, move)
        stones -= cells.flat[move] != 0
    act = act if stones <= 0 else 0
    tree = search.tree()
    if act == 1:
        return taken
    if act == 2:
        return below(cells, len(cells) - 1)
    if act == 3:
        return tree.best_child(0, ratio, tree.wins, tree.visits)
    if act == 4:
        return tree.best_child(1, ratio, tree.wins, tree.visits)
    if act == 5:
        search.report(first, value=1.5)
    if act == 6:
        return first // (act - 6)
    while act == 7:
        search.tree()
    while act == 8:
        tree.statistic()
    if act == 9:
        return search.random(0)
    if act == 10:
        return cells.size
    while act == 12:
        search.report_depth(0)
    if act == 13:
        child = tree.children(0).start
        tree.expand(child, cells)  # without the child's move
        for each in tree.children(child):
            tree.visits[each] = tree.move[each] == tree.move[child]
        search.report_tree(tree)
        return tree.move[child]
    if act == 14:
        search.report_depth(search.last_move())
        return tree.move[tree.best_child(0, drawn, tree.wins)]
    if act == 15:
        return tree.move[tree.best_child(0, drawn, np.zeros(4096))]
    if act == 16:
        return cells.flat[tree.move[0]]
    node = 0
    while act == 11 and tree.expand(node, cells):
        node += 1
    search.report_depth(node)
    return first


@numba.njit
def ignores_the_budget(cells, mover, search):
    while cells[0, 0] < 3:
        mover += 1
    return mover


@numba.njit
def misspelt(cells, mover, search):
    while search.goes_on():
        search.randomly(3)
    return 0


@numba.njit
def undefined(wins):
    return wins + exploration  # noqa: F821


@numba.njit
def with_a_faulty_rule(cells, mover, search):
    tree = search.tree()
    return tree.best_child(0, undefined, tree.wins) if search.goes_on() else 0


@numba.njit
def gives_a_pair(cells, mover, search):
    return search.goes_on(), 0


@numba.njit
def note(move, seen=BY_MOVE):
    seen[move] += 1


@numba.njit
def writes_in_a_helpers_default(cells, mover, search):
    note(int(search.goes_on()))
    return 0


@numba.njit
def calls_plain_python(cells, mover, search):
    return not_jitted(cells, mover, search.goes_on())


@numba.njit
def forgets_the_seed(cells, mover, search):
    return jit.random_playout(cells, search.goes_on())


def not_jitted(cells, mover, search):
    return 0


@numba.njit
def has_time(cells, mover, search, time=5):
    return search.goes_on()


@numba.njit
def huge(prior):
    return math.inf + prior


@numba.njit
def loses_the_prior(cells, mover, search):
    tree = search.tree()
    return tree.best_child(0, huge, tree.wins) if search.goes_on() else 0


@numba.njit
def counting_playout(cells, mover, seed, calls=ONE_NUMBER):
    calls[0] += 1
    return jit.random_playout(cells, mover, seed + calls[0])


@numba.njit
def no_reply(cells, mover, row, column, seed):
    return -1


@numba.njit
def textbook(cells, mover, search, c=ROOT_OF_TWO):
    search.report_depth(int(1000 * c))
    return int(search.goes_on())
