"""What went wrong in a user's jitted function, and in which of the user's lines."""

import dis
import linecache
import re
from pathlib import Path
from typing import Any

from hexlab.compiler.bounds import is_users_file, users_code_in
from hexlab.compiler.lowering import take_place_of_failure
from hexlab.parts.part import Part
from hexlab.support.paths import short_path
from hexlab.support.user_functions import is_jitted, name_of

_PLACE = re.compile(r'File "(.*)", line (\d+)')
#: Numba starts with these lines before it comes to the cause.
_PREAMBLE = "Failed in ", "- Resolution failure"
#: If a function of hexlab's refuses its arguments, the cause follows further down.
_HEXLABS = re.compile(
    r"Function\(<(intrinsic |function ((Tree|Search|EmptyCells)\.|best_of|choose_))"
)


def with_users_line(error: Exception, part: Part) -> Exception:
    """Name the function and its line in an error, since compiled code leaves no traceback."""
    line = _users_line(take_place_of_failure() or "")
    if isinstance(error, IndexError) and is_jitted(part.function):
        hint = ". The root, node 0, has no move" if ".move[" in line else ""
        return part.fault(f"used an index past the end of an array{hint}{line}")
    if part.kind == "search":
        return part.fault(f"raised {type(error).__name__}: {error}{line}")
    error.add_note(f"This was raised in the {part.kind} {name_of(part.function)}.{line}")
    return error


def why_not_compiled(error: Exception, function: Any) -> str:
    """Numba's own message fills a screen. This keeps what failed, and where."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    causes = [_first_statement(each) for each in text.split("raised a specific error:")]
    cause = next((each for each in causes if not _HEXLABS.search(each)), causes[0]) or repr(error)
    if "setitem(readonly array" in cause:
        cause = (
            "it writes to a read-only array. To keep values between calls, "
            "make the array the default value of a parameter."
        )
    if plain := re.match(r"Untyped global name '(\w+)'.*<class 'function'>", cause):
        cause = f"{plain[1]} needs the decorator @numba.njit too"
    if unbound := re.search(r'Cannot bind .*due to "TypeError: (.*)"', text):
        cause = unbound[1]
    if undefined := re.match(r"NameError: name '(\w+)'", cause):
        text = _first_use(undefined[1], function) + text  # Numba does not say where it is
    return cause[:300] + _users_line(text)


def _first_statement(text: str) -> str:
    lines = (line.strip().removeprefix("TypingError: ") for line in text.splitlines())
    told = [line for line in lines if line and not line.startswith(_PREAMBLE)] or [""]
    return " ".join(told[:2]) if told[0].endswith(":") else told[0]


def _first_use(name: str, function: Any) -> str:
    for code in users_code_in(function):
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval == name and step.positions:
                return f'File "{code.co_filename}", line {step.positions.lineno}\n'
    return ""


def _users_line(text: str) -> str:
    """The first of the user's lines that the text names, with its code, on a line of its own."""
    linecache.checkcache()
    for file, number in _PLACE.findall(text):
        path = Path(file).resolve()
        if is_users_file(str(path)) and number != "0" and file != "<string>":
            # A worker does not have the text of a notebook's cell.
            code = linecache.getline(file, int(number)).strip()
            return f"\n{short_path(path)}, line {number}: {code}".removesuffix(": ")
    return ""
