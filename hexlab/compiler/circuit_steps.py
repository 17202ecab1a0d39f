"""How a custom circuit calls its parts, compiled and in Python. See `hooks`."""

from typing import Any

from numba import types

from hexlab.compiler.calls import call_part
from hexlab.compiler.hooks import CELLS_TYPE, Step, show
from hexlab.kernels.circuit.custom import CUSTOM_CIRCUIT, MAX_LINKS
from hexlab.kernels.layout import Struct
from hexlab.kernels.pointers import square
from hexlab.parts.answers import as_array, as_square
from hexlab.parts.part import Part
from hexlab.support.user_functions import Function


def _resistances(numbers: Any, circuit: Struct, stones: Any) -> None:
    show(circuit, stones, 0)
    answer = call_part(numbers, square(circuit.shown, circuit.size, True), circuit.colour)
    if answer.size != circuit.size**2:
        raise ValueError
    resistance = circuit.resistance[circuit.colour]
    for cell, value in enumerate(answer.flat):
        resistance[cell] = value


def _resistances_in_python(part: Part, function: Function, circuit: Struct, _: Any) -> None:
    answer = as_square(_ask(function, circuit), part, int(circuit["size"]))
    circuit["resistance"][circuit["colour"], : len(answer)] = answer


def _links(numbers: Any, circuit: Struct, stones: Any) -> None:
    show(circuit, stones, 0)
    answer = call_part(numbers, square(circuit.shown, circuit.size, True), circuit.colour)
    circuit.further_count = len(answer)
    if len(answer) > MAX_LINKS:
        raise ValueError
    for index in range(len(answer)):
        link = circuit.further[index]
        link[0], link[1], link[2] = answer[index]


def _links_in_python(part: Part, function: Function, circuit: Struct, _: Any) -> None:
    answer = as_array(_ask(function, circuit), part, _LINKS)
    if answer.size and (answer.ndim != 2 or answer.shape[1] != 3):
        raise part.fault(f"must return {_LINKS}, not an array of shape {answer.shape}")
    if len(answer) > MAX_LINKS:
        raise part.fault(f"returned {len(answer):,} links; the limit is {MAX_LINKS:,}")
    circuit["further_count"] = count = answer.size // 3
    circuit["further"][:count] = answer.reshape(count, 3)


def _ask(function: Function, circuit: Struct) -> Any:
    size = int(circuit["size"])
    return function(circuit["stones"][: size**2].reshape(size, size).copy(), int(circuit["colour"]))


_LINKS, _ARGUMENTS = "a list of (cell, cell, resistance)", (CELLS_TYPE, types.int64)
STEPS = {
    "cell_resistance": Step(
        _resistances,
        _resistances_in_python,
        CUSTOM_CIRCUIT,
        types.int8,
        _ARGUMENTS,
        "a square array",
    ),
    "links": Step(_links, _links_in_python, CUSTOM_CIRCUIT, types.int8, _ARGUMENTS, _LINKS),
}
