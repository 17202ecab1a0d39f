"""A check of the rule that a search gives to `best_child`."""

import math
import operator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from numba.core import ir
from numba.core.compiler import run_frontend

#: Next to a larger number, a 64-bit float cannot tell apart priors that differ by 0.001.
_LARGEST_OFFSET = 1e12
_ADDITIONS = operator.add, operator.sub, operator.iadd, operator.isub
HUGE_OFFSET = (
    "the rule of best_child adds a number to a constant above 1e12, and that number is lost. "
    "To rank the untried moves, return 1e6 + prior"
)


@lru_cache(maxsize=256)
def has_huge_offset(rule: Any) -> bool:
    """Tell whether the function has a sum such as `math.inf + prior` or `1e30 - distance`."""
    with suppress(Exception):  # Numba cannot read every plain Python function
        code = run_frontend(rule)
        for block in code.blocks.values():
            for step in block.find_exprs():
                if step.op in ("binop", "inplace_binop") and step.fn in _ADDITIONS:
                    sizes = (_size(_constant(code, each)) for each in (step.lhs, step.rhs))
                    if max(sizes) > _LARGEST_OFFSET:
                        return True
    return False


def _constant(code: Any, variable: Any) -> Any:
    """Find the variable's value if it is a constant, a global or an attribute of one."""
    with suppress(KeyError):  # it is assigned more than once
        source = code.get_definition(variable)
        if isinstance(source, ir.Const | ir.Global | ir.FreeVar):
            return source.value
        if isinstance(source, ir.Expr) and source.op == "getattr":
            return getattr(_constant(code, source.value), source.attr, None)
        if isinstance(source, ir.Expr) and source.op == "unary":
            return _constant(code, source.value)
    return None


def _size(value: object) -> float:
    return math.fabs(value) if isinstance(value, int | float) else 0.0
