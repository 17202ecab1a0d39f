"""How the tree of parts calls each kind of part, compiled and in Python. See `hooks`."""

import math
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types

from hexlab.compiler.calls import call_part
from hexlab.compiler.hooks import CELLS_TYPE, Step, show
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Stones, Struct, signed, unsigned
from hexlab.kernels.pointers import square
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
from hexlab.parts.part import STATISTICS, Part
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


def _scoring_step(number: Any, explores: bool) -> Function:
    """Make the step of a selection rule that works in that type of float."""
    is_32_bit, lowest = number is np.float32, np.finfo(number).min

    def score_moves(numbers: Any, tree: Struct, rows: Any) -> None:
        block, start, open_moves = tree.block, tree.row_start, np.float32(tree.open_moves)
        means, variances, visits = start[MEAN], start[VARIANCE], start[VISITS]
        priors, amaf_means, amaf_visits = start[PRIOR], start[AMAF_MEAN], start[AMAF_VISITS]
        parent_visits = number(tree.parent_visits)
        # With a constant 0, the compiler can drop the logarithm of an exploration term.
        exploration = number(tree.exploration) if explores else number(0)
        for slot in range(tree.first, tree.last):
            at = block + slot
            answer = call_part(
                numbers,
                number(rows[at + means]),
                number(rows[at + variances]),
                number(rows[at + visits]),
                parent_visits,
                number(rows[at + priors]),
                number(rows[at + amaf_means]),
                number(rows[at + amaf_visits]),
                exploration,
            )
            score = number(1.0 * answer)
            score = lowest if score < lowest else score  # an open move is still better than none
            score = score if rows[at] < open_moves else number(-math.inf)
            if is_32_bit:
                tree.scores_32[unsigned(slot)] = score
            else:
                tree.scores[unsigned(slot)] = score

    score_moves.__qualname__ = f"score_moves_{number.__name__}_{explores}"
    return score_moves


def scores_of(tree: Struct) -> Any:
    return tree["scores_32" if tree["is_32_bit"] else "scores"]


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
    if part.is_32_bit:
        columns = [list(map(np.float32, each)) for each in columns]
    names, slots = part.arguments, (at - tree["block"]).tolist()
    return {
        slot: dict(zip(names, values, strict=True))
        for slot, *values in zip(slots, *columns, strict=True)
    }


def _score_moves_in_python(part: Part, function: Function, tree: Struct, rows: Any) -> None:
    scores = scores_of(tree)
    lowest = float(np.finfo(scores.dtype).min)
    scores[tree["first"] : tree["last"]] = -math.inf
    for slot, statistics in statistics_of(part, tree, rows).items():
        score = function(**statistics)
        scores[slot] = max(score if type(score) is float else as_number(score, part), lowest)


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
            index = unsigned(below(bits, count))
            last = unsigned(free[index])
        elif 0 <= answer < size * size and tree.cells[unsigned(answer)] == EMPTY:
            last, index = unsigned(answer), unsigned(place[unsigned(answer)])
        else:
            tree.answer = answer
            break
        count -= 1
        moved = free[unsigned(count)]
        free[index], place[moved] = moved, index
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


@cache
def selection_step(*, is_32_bit: bool, explores: bool) -> Step:
    number = np.float32 if is_32_bit else np.float64
    arguments = [from_dtype(np.dtype(number))] * len(STATISTICS)
    return _step(_scoring_step(number, explores), _score_moves_in_python, "a number", *arguments)


_INT, _READ_ONLY = types.int64, CELLS_TYPE.copy(readonly=True)
STEPS = {
    "prior": _step(_weigh_moves, _weigh_moves_in_python, "a square array", CELLS_TYPE, _INT),
    "reply": _step(
        _play_replies, _play_replies_in_python, "a whole number", _READ_ONLY, *[_INT] * 4
    ),
    "playout": _step(_play_out, _play_out_in_python, "a number", CELLS_TYPE, _INT, _INT),
}
