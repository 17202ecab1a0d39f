"""An index past the end of an array stops a part, wherever in the user's code it is."""

import numba
import numpy as np
import pytest
from numba.extending import register_jitable

import hexlab
from hexlab import Board, HexlabError, load_player
from hexlab.compiler import hooks


@numba.njit
def reads_flat(cells, mover):
    return cells.flat[cells.size]


@numba.njit
def writes_flat(cells, mover):
    values = np.ones(cells.shape).T.flat
    values[cells.size + mover] = 0.5
    return 0.0


@register_jitable
def below(cells, row):
    return cells[row + 1, 0]


@numba.njit
def in_a_helper(cells, mover):
    return below(cells, len(cells) - 1)


@numba.njit(parallel=True)
def in_parallel(cells, mover, more=1):
    total = 0.0
    for row in numba.prange(len(cells) + more):
        total += cells[row, 1] == 1
    return total + cells.flat[cells.size - 1] * 0


@pytest.mark.parametrize("function", [reads_flat, writes_flat, in_a_helper, in_parallel])
def test_it_stops_with_the_functions_name(function):
    with pytest.raises(HexlabError, match=f"{function.__name__} used an index past the end"):
        load_player("greedy", evaluation=function).choose(Board(3), None)


def test_a_parallel_part_is_loaded_from_the_cache(monkeypatch):
    for _ in range(2):
        monkeypatch.setattr(hooks, "_compiled_steps", {})
        player = load_player("greedy", evaluation={"_target_": in_parallel, "more": 0})
        assert player.choose(Board(3), None).move == "b1"
    ((_, step),) = hooks._compiled_steps.values()
    assert step.cache_hits


def test_a_faulty_rule_is_shown_by_its_name():
    with pytest.raises(HexlabError, match=r"^a\.selection='[\w.]*reads_flat': "):
        hexlab.match({"player": "uct", "selection": reads_flat})
