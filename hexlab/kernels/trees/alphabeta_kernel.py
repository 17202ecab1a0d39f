"""Alpha-beta over the candidates, which are found afresh at every node, by any evaluation.

A value is the evaluation for the mover at the leaf, or WIN less the plies to the winning move.
A value of NaN says that the search was stopped: its time is up, or an error has occurred.
"""

import math

import numpy as np

from hexlab.kernels.callbacks import HOOK, call_hook
from hexlab.kernels.compilation import SQUARE, entry_point, inlined, kernel
from hexlab.kernels.evaluations import ASK, NEVER_HURTS, QUERY, moves_at
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, TIE, WHITE, Struct, signed, struct_layout
from hexlab.kernels.moves import MOVE
from hexlab.kernels.trees.transpositions import (
    NO_MOVE,
    TABLE,
    entry_for,
    holds,
    make_room,
    read_moves,
    remember,
)
from hexlab.kernels.zobrist import key_after, key_of

WIN = 1e12
#: What a search has shown about a position against all moves, and not only the candidates.
LOST, OPEN, WON = -1, 0, 1
#: So many positions are read from the table in the time that one takes to evaluate.
_HITS_PER_EVALUATION = 64

SEARCH = struct_layout(
    lines=(np.int16, (CELLS, CELLS)),  # [ply]: the best moves from there on, and then NO_MOVE
    killers=(np.int16, CELLS),  # [ply]: the cell that last caused a cutoff
    clock=HOOK,  # Python looks at the time, and sets `allowed`
    allowed=np.float64,  # the evaluations until the next look; 0 stops the search
    width=np.int64,
    nodes=np.int64,
    root_key=np.int64,
    root_mover=np.int64,
)


@entry_point(SEARCH, QUERY, TABLE, SQUARE, int)
def set_root(search: Struct, query: Struct, table: Struct, stones: Struct, mover: int) -> None:
    query.size, search.root_mover, search.root_key = len(stones), mover, key_of(stones, mover)
    for cell, stone in enumerate(stones.flat):
        query.stones[cell], search.killers[cell] = stone, NO_MOVE
    search.allowed, search.nodes, query.find.is_done = 0, 0, True
    make_room(table)


@entry_point(SEARCH, QUERY, TABLE, [MOVE], [MOVE], bool, int)
def search_root(
    search: Struct,
    query: Struct,
    table: Struct,
    stack: Struct,
    moves: Struct,
    others_lose: bool,
    depth: int,
) -> tuple[float, bool]:
    """Return the root's value, and whether it is proved. The best move goes to the front.

    Among moves of equal value, the best is the first in row order.
    """
    mover, line, best = search.root_mover, search.lines[0], -math.inf
    is_won, is_lost = False, others_lose
    for index in range(len(moves)):
        cell = moves[index].cell
        # The window starts just below the best value, so that a tie gets its exact value.
        alpha = best - max(2 * TIE, abs(best) * 1e-15)
        key, opponent = key_after(search.root_key, cell, mover), BLACK + WHITE - mover
        query.stones[cell] = mover
        reply, proof = _negamax(
            search, query, table, stack, key, opponent, signed(1), depth - 1, -math.inf, -alpha
        )
        query.stones[cell] = EMPTY
        if math.isnan(reply):
            return math.nan, False
        if -reply > best + TIE or (-reply >= best - TIE and cell < line[0]):
            _join(line, cell, search.lines[1])
            is_won = proof == LOST
        best, is_lost = max(best, -reply), is_lost and proof == WON
    _bring_forward(moves, len(moves), line[0])
    return best, is_won or is_lost


@kernel
def _negamax(
    search: Struct,
    query: Struct,
    table: Struct,
    stack: Struct,
    key: int,
    mover: int,
    ply: int,
    depth: int,
    alpha: float,
    beta: float,
) -> tuple[float, int]:
    """Return the value of `query.stones` for the mover, and whether it is LOST, OPEN or WON."""
    moves, line = stack[ply * CELLS :], search.lines[ply]
    count, is_lost, earlier_best = _candidates(search, query, table, key, mover, moves)
    if count == 0:
        return math.nan, OPEN
    line[0], line[1] = moves[0].cell, NO_MOVE
    if moves[0].score == math.inf:
        return WIN - (ply + 1), WON
    if depth == 1:
        return moves[0].score, OPEN

    _bring_forward(moves, count, search.killers[ply])
    _bring_forward(moves, count, earlier_best)
    best, is_won = -math.inf, False
    for index in range(count):
        cell, score = moves[index].cell, moves[index].score
        if depth == 2 and score <= alpha and _reply_only_lowers(query, key, cell, mover):
            best, is_lost = max(best, score), False
            continue
        after, opponent = key_after(key, cell, mover), BLACK + WHITE - mover
        query.stones[cell] = mover
        reply, proof = _negamax(
            search, query, table, stack, after, opponent, ply + 1, depth - 1, -beta, -alpha
        )
        query.stones[cell] = EMPTY
        if math.isnan(reply):
            return math.nan, OPEN
        is_won, is_lost = is_won or proof == LOST, is_lost and proof == WON
        if -reply > best:
            best, alpha = -reply, max(alpha, -reply)
            _join(line, cell, search.lines[ply + 1])
        if best >= beta:
            search.killers[ply], is_lost = cell, is_lost and index == count - 1
            break
    if holds(table, key):
        entry_for(table, key).best = line[0]
    return best, WON if is_won else LOST if is_lost else OPEN


@kernel
def _candidates(
    search: Struct, query: Struct, table: Struct, key: int, mover: int, moves: Struct
) -> tuple[int, bool, int]:
    """Write the moves to search, and count them. A count of 0 stops the search.

    It also returns whether all other moves lose, and the best move of an earlier search.
    """
    if search.allowed <= 0 and not (call_hook(search.clock, search, moves) and search.allowed):
        return 0, False, NO_MOVE
    search.nodes += 1
    if holds(table, key):
        search.allowed -= 1 / _HITS_PER_EVALUATION
        read_moves(table, key, moves)
        entry = entry_for(table, key)
        return signed(entry.count), entry.others_lose > 0, signed(entry.best)
    search.allowed -= 1
    query.mover = mover
    if not call_hook(query.find, query, moves):
        return 0, False, NO_MOVE
    count, found = min(query.count, search.width), moves_at(query.moves)
    for index in range(count):
        moves[index] = found[index]
    others_lose = query.others_lose > 0 and count == query.count
    remember(table, key, moves, count, others_lose)
    return count, others_lose, NO_MOVE


@inlined
def _reply_only_lowers(query: Struct, key: int, cell: int, mover: int) -> bool:
    """Tell whether the move's score is an upper bound for its value after the opponent's reply.

    If the check fails, the search goes on to the position whose evaluation fails in the same way.
    """
    if query.a_stone != ASK:
        return bool(query.a_stone == NEVER_HURTS)
    query.key, query.last_move, query.mover = key, cell, mover
    return call_hook(query.check, query, query.stones) and query.reply_only_lowers > 0


@inlined
def _bring_forward(moves: Struct, count: int, cell: int) -> None:
    for index in range(1, count):
        if moves[index].cell == cell:
            score = moves[index].score
            for place in range(index, 0, -1):
                moves[place] = moves[place - 1]
            moves[0].cell, moves[0].score = cell, score
            break


@inlined
def _join(line: Struct, cell: int, rest: Struct) -> None:
    """Make the line the cell, followed by the rest."""
    line[0], length = cell, 0
    while line[length] != NO_MOVE:
        line[length + 1] = rest[length]
        length += 1
