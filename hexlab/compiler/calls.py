"""A user's jitted function as compiled code calls it: with its settings and its tables.

Numbers, and the addresses of the tables, are passed at run time. So a sweep compiles only once.
Numbers past the first `NUMBERS` are compiled in.
"""

from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types

from hexlab.compiler.bounds import with_bounds_checks
from hexlab.identity.compiled import code_key
from hexlab.kernels.callbacks import NUMBERS
from hexlab.kernels.pointers import array_at
from hexlab.kernels.simd import instruction
from hexlab.parts.part import ALL_KINDS, Part

NUMBERS_TYPE = types.UniTuple(types.float64, NUMBERS)


def call_part(numbers: Any, *arguments: Any) -> Any:
    """Compiled code gets the part in place of this function."""
    raise NotImplementedError


def numbers_of(part: Part) -> list[float]:
    """What is passed at run time. An address has fewer than 53 bits, so a float holds it."""
    keywords = part.keywords
    passed = (keywords[name] for name in _passed_at_run_time(part))
    return [each.ctypes.data if isinstance(each, np.ndarray) else each for each in passed]


def _passed_at_run_time(part: Part) -> list[str]:
    numeric = (name for name, value in part.settings.items() if isinstance(value, int | float))
    exact = [name for name in numeric if abs(part.settings[name]) < 2**53]
    return list(dict.fromkeys([*part.tables, *exact]))[:NUMBERS]


@dataclass(frozen=True)
class Call:
    """The source of `call_part` for one part, and the values that this source names."""

    part: Part
    source: str
    names: dict[str, Any]
    #: All that the compiled code depends on, but for the function.
    context: str

    @classmethod
    def of(cls, part: Part) -> "Call":
        passed, settings, names, facts = _passed_at_run_time(part), [], {}, []
        for name, value in part.keywords.items():
            number = f"numbers[{passed.index(name)}]" if name in passed else None
            if name in part.tables:
                names[f"table_{name}"] = array_at(value.dtype, value.shape)
                settings.append(f"{name}=table_{name}(int({number}))")
                facts.append((value.dtype, value.shape))
            elif number:
                kind = next(each for each in (bool, int, float) if isinstance(value, each))
                settings.append(f"{name}={kind.__name__}({number})")
            else:
                names[f"frozen_{name}"] = _frozen(value)
                settings.append(f"{name}=frozen_{name}")
                facts.append(value)
        by_name = part.kind == "selection"
        arguments = [f"{name}={name}" if by_name else name for name in part.arguments]
        source = (
            f"def call_part(numbers, {', '.join(ALL_KINDS[part.kind].arguments)}):\n"
            f"    return function({', '.join([*arguments, *settings])})"
        )
        return cls(part, source, names, source + repr(facts))

    def key(self, *context: str) -> str | None:
        """It is asked for each time, since a notebook may have changed a global value."""
        return code_key(self.part.function, self.context, *context)

    def jitted(self, key: str | None) -> tuple[Any, Any]:
        """The function with checks on its indices, and `call_part` around it."""
        # A rule runs on vectors, where a division by zero gives infinity or NaN, and no exception.
        options = {"error_model": "numpy"} if self.part.kind == "selection" else {}
        function = with_bounds_checks(self.part.function, key or "", forceinline=True, **options)
        scope = self.names | {"function": function, "__name__": __name__}
        exec(self.source, scope)  # it holds only the names of parameters
        return function, inlined_copy(scope["call_part"], key)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def copy_with(function: Any, key: str | None, **names: Any) -> FunctionType:
    """The function with other globals. Its name keeps it apart from other compiled copies."""
    copy = FunctionType(
        function.__code__, function.__globals__ | names, closure=function.__closure__
    )
    copy.__qualname__ = f"{function.__name__}_{key}"
    return copy


def inlined_copy(function: Any, key: str | None, **names: Any) -> Any:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return numba.njit(copy_with(function, key, **names), error_model="numpy", **options)


@instruction
def as_tuple(_: Any, array: Any) -> Any:
    """The numbers as a tuple, so that the compiler knows that they stay the same in a loop."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        return builder.load(
            builder.bitcast(data, context.get_value_type(NUMBERS_TYPE).as_pointer())
        )

    return NUMBERS_TYPE(array), emit
