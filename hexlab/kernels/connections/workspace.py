"""What an H-search keeps for each pair of ends, and how much of it. `hsearch` has the rules."""

from functools import cache
from typing import NamedTuple

import numpy as np

from hexlab.kernels.cell_sets import (
    packed,
    set_type,
    width_for,
)
from hexlab.kernels.compilation import new_struct
from hexlab.kernels.connections.graph import touching
from hexlab.kernels.connections.templates import MOST_TEMPLATES, placed_templates
from hexlab.kernels.layout import BLACK, WHITE, Struct, struct_layout

FULLS, SEMIS = 32, 62  # the most that a pair can keep
THREATS = 64  # semi connections between the borders
OR_STACK = 256


class Effort(NamedTuple):
    fulls: int  # these two: the most that a pair of ends keeps
    semis: int
    near: int  # the largest carrier between two empty cells
    or_steps: int  # each time that a pair's semi connections are combined
    captures: bool
    templates: bool = True


THOROUGH = Effort(FULLS, SEMIS, near=6, or_steps=60, captures=True)
IN_A_TREE = Effort(fulls=4, semis=12, near=2, or_steps=6, captures=False)
QUICK = Effort(fulls=2, semis=6, near=2, or_steps=2, captures=False)


@cache
def search_layout(width: int) -> np.dtype[np.void]:
    cells, pairs = set_type(width), min(width * width // 2, 2**15)
    pair = struct_layout(
        common=(cells, 1),  # the cells that are in all of its semi connections
        ends=(np.int16, 2),
        fulls=np.int16,
        semis=np.int16,
        new=np.int64,  # a bit for each full connection that is yet to be combined
        new_semis=np.int64,
        is_waiting=np.int64,
        full=(cells, FULLS),
        semi=(cells, SEMIS),
    )
    queue = struct_layout(pairs=(np.uint16, 2**15), head=np.int64, tail=np.int64)
    return struct_layout(
        pair=(pair, pairs),
        threat=(cells, THREATS),
        must_play=(cells, 1),  # the opponent's moves that touch every threat
        empty=(cells, 1),
        touching=(cells, width),
        border=(cells, (3, 2)),  # [colour]: the cells along each border
        template=(cells, (3, MOST_TEMPLATES)),
        reached=(cells, width),  # [end]: the ends to which it has a full connection
        linked=(cells, width),  # those of them that need no carrier
        captures=(cells, width),  # [cell]: what a stone here captures
        template_end=(np.int16, (3, MOST_TEMPLATES, 2)),  # its border and its cell
        end_at=(np.int16, width),  # [cell]: itself if it is empty, or its group
        pair_of=(np.uint16, (width, width)),  # 0 for none
        for_and=queue,  # the pairs with new full connections
        for_or=queue,  # those with new semi connections, and no cell common to all
        avoided=(cells, OR_STACK),
        allowed=(cells, OR_STACK),
        usable=(np.int64, OR_STACK),
        pairs=np.int64,
        area=np.int64,
        templates=np.int64,
        threats=np.int64,
        key=np.int64,  # of the first threat
        most_fulls=np.int64,
        most_semis=np.int64,
        near=np.int64,
        or_steps=np.int64,
        wants_one_threat=np.int64,
        uses_captures=np.int64,
    )


def new_search(size: int, effort: Effort) -> Struct:
    width, area = width_for(size), size * size
    search = new_struct(search_layout(width))
    search["area"], search["uses_captures"], search["near"] = area, effort.captures, effort.near
    search["most_fulls"], search["most_semis"] = effort.fulls, effort.semis
    search["or_steps"] = effort.or_steps
    search["touching"][:area] = [packed(touching(cell, size), width) for cell in range(area)]
    grid = np.arange(area).reshape(size, size)
    for colour, lines in (BLACK, grid), (WHITE, grid.T):
        search["border"][colour] = [packed(lines[each].tolist(), width) for each in (0, -1)]
        for index, (border, cell, carrier) in enumerate(
            placed_templates(lines) if effort.templates else ()
        ):
            search["template_end"][colour, index] = border, cell
            search["template"][colour, index] = packed(carrier, width)
            search["templates"] = index + 1
    return search
