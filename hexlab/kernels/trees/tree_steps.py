"""How the tree of parts calls each kind of part, compiled and in Python. See `hooks`."""

import math
import sys
from typing import Any

import numpy as np
from numba import types

from hexlab.kernels.hooks import CELLS_TYPE, Step, show, square
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Stones, Struct, signed, unsigned
from hexlab.kernels.own_calls import call_part
from hexlab.kernels.rng import below
from hexlab.kernels.trees.parts_tree import (
    AMAF_MEAN,
    AMAF_VISITS,
    MEAN,
    PRIOR,
    TREE,
    VARIANCE,
    VISITS,
)
from hexlab.parts.answers import as_cell, as_number, as_square
from hexlab.parts.part import Part
from hexlab.support.user_functions import Function, plain_python

#: The statistics that have a row in a block.
ROW_OF = {
    "mean": MEAN,
    "variance": VARIANCE,
    "visits": VISITS,
    "prior": PRIOR,
    "amaf_mean": AMAF_MEAN,
    "amaf_visits": AMAF_VISITS,
}
_LOWEST = -sys.float_info.max  # an open move is still better than none


def _score_moves(numbers: Any, tree: Struct, rows: Any) -> None:
    block, start, open_moves = tree.block, tree.row_start, tree.open_moves
    means, variances, visits = start[MEAN], start[VARIANCE], start[VISITS]
    priors, amaf_means, amaf_visits = start[PRIOR], start[AMAF_MEAN], start[AMAF_VISITS]
    parent_visits, exploration = tree.parent_visits, tree.exploration
    for slot in range(tree.first, tree.last):
        at = block + slot
        score = call_part(
            numbers,
            np.float64(rows[at + means]),
            np.float64(rows[at + variances]),
            np.float64(rows[at + visits]),
            parent_visits,
            np.float64(rows[at + priors]),
            np.float64(rows[at + amaf_means]),
            np.float64(rows[at + amaf_visits]),
            exploration,
        )
        score = _LOWEST if score < _LOWEST else 1.0 * score
        tree.scores[unsigned(slot)] = score if rows[at] < open_moves else -math.inf


def statistics_of(part: Part, tree: Struct, rows: Any) -> dict[int, dict[str, float]]:
    """For each open slot that the rule is being asked about, its arguments."""
    at = tree["block"] + np.arange(tree["first"], tree["last"])
    at = at[rows[at] < tree["open_moves"]]
    columns = [
        rows[at + tree["row_start"][ROW_OF[name]]].tolist()
        if name in ROW_OF
        else [float(tree[name])] * len(at)
        for name in part.arguments
    ]
    names, slots = part.arguments, (at - tree["block"]).tolist()
    return {
        slot: dict(zip(names, values, strict=True))
        for slot, *values in zip(slots, *columns, strict=True)
    }


def _score_moves_in_python(part: Part, function: Function, tree: Struct, rows: Any) -> None:
    scores = tree["scores"]
    scores[tree["first"] : tree["last"]] = -math.inf
    for slot, statistics in statistics_of(part, tree, rows).items():
        score = function(**statistics)
        scores[slot] = max(score if type(score) is float else as_number(score, part), _LOWEST)


def _weigh_moves(numbers: Any, tree: Struct, rows: Any) -> None:
    show(tree, tree.cells, 0)
    weights = call_part(numbers, square(tree.shown, tree.size, True), tree.to_move)
    if weights.size != tree.size * tree.size:
        raise ValueError
    for cell, weight in enumerate(weights.flat):
        tree.weights[cell] = weight


def _weigh_moves_in_python(part: Part, function: Function, tree: Struct, rows: Any) -> None:
    weights = as_square(function(_shown(tree), int(tree["to_move"])), part, int(tree["size"]))
    tree["weights"][: len(weights)] = weights


def _play_replies(numbers: Any, tree: Struct, rows: Any) -> None:
    """Fill the board with the part's replies, and with random moves where it has none."""
    size, mover, last, count = tree.size, tree.to_move, unsigned(tree.last_cell), tree.free_count
    cells, free, place = square(tree.cells, size, False), tree.free, tree.place
    while count:
        tree.free_count, tree.last_cell, tree.to_move = count, last, mover  # for a second try
        bits = tree.draws[unsigned(count - 1)]
        row, column = signed(tree.cell_row[last]), signed(tree.cell_column[last])
        answer = call_part(numbers, cells, mover, row, column, bits >> 32 & 0x7FFFFFFF) | 0
        if answer == -1:
            last = unsigned(free[unsigned(below(bits, count))])
        elif 0 <= answer < size * size and tree.cells[unsigned(answer)] == EMPTY:
            last = unsigned(answer)
        else:
            tree.answer = answer
            break
        count -= 1
        moved = free[unsigned(count)]
        free[place[last]], place[moved] = moved, place[last]
        tree.cells[last], mover = mover, BLACK + WHITE - mover
    tree.free_count = count


def _play_replies_in_python(part: Part, function: Function, tree: Struct, rows: Any) -> None:
    size, mover, last = int(tree["size"]), int(tree["to_move"]), int(tree["last_cell"])
    stones, free = tree["cells"], tree["free"][: tree["free_count"]].tolist()
    cells = stones[: size * size].reshape(size, size)
    cells.flags.writeable = False
    for bits in reversed(tree["draws"][: len(free)].tolist()):
        answer = as_cell(function(cells, mover, *divmod(last, size), bits >> 32 & 0x7FFFFFFF), part)
        if answer != -1 and answer not in free:
            tree["answer"] = answer
            break
        place = plain_python(below)(bits, len(free)) if answer == -1 else free.index(answer)
        last, free[place] = free[place], free[-1]
        free.pop()
        stones[last], mover = mover, BLACK + WHITE - mover
    tree["free_count"], tree["last_cell"] = len(free), last


def _play_out(numbers: Any, tree: Struct, rows: Any) -> None:
    show(tree, tree.cells, 0)
    cells = square(tree.shown, tree.size, True)
    tree.result = call_part(numbers, cells, tree.to_move, tree.part_seed)


def _play_out_in_python(part: Part, function: Function, tree: Struct, rows: Any) -> None:
    result = function(_shown(tree), int(tree["to_move"]), int(tree["part_seed"]))
    tree["result"] = as_number(result, part)


def _shown(tree: Struct) -> Stones:
    size, shown = int(tree["size"]), tree["shown"]
    shown[:] = tree["cells"]
    return shown[: size * size].reshape(size, size)  # type: ignore[no-any-return]


def _step(compiled: Function, plain: Function, returns: str, *arguments: Any) -> Step:
    return Step(compiled, plain, TREE, types.float32, arguments, returns)


_INT, _READ_ONLY = types.int64, CELLS_TYPE.copy(readonly=True)
STEPS = {
    "selection": _step(_score_moves, _score_moves_in_python, "a number", *[types.float64] * 8),
    "prior": _step(_weigh_moves, _weigh_moves_in_python, "a square array", CELLS_TYPE, _INT),
    "reply": _step(
        _play_replies, _play_replies_in_python, "a whole number", _READ_ONLY, *[_INT] * 4
    ),
    "playout": _step(_play_out, _play_out_in_python, "a number", CELLS_TYPE, _INT, _INT),
}
