"""What a function's bytecode does and refers to. It has no comments, docstrings or line ends."""

import dis
from functools import lru_cache
from itertools import takewhile
from types import CodeType
from typing import NamedTuple

from hexlab.identity.layout import without_line_breaks
from hexlab.support.digests import digest


class Outline(NamedTuple):
    """It covers the functions and comprehensions inside the code too."""

    digest: str
    #: Each use of a global name, with the attributes that follow it: ("params", "SIGN").
    globals: list[tuple[str, ...]]
    #: The modules that it may import, with their leading dots.
    imports: list[str]


@lru_cache(maxsize=4096)
def outline(code: CodeType) -> Outline:
    return outline_as_compiled(without_line_breaks(code))


def outline_as_compiled(code: CodeType) -> Outline:
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    facts: list[object] = [code.co_varnames, code.co_argcount, code.co_exceptiontable.hex()]
    names, imports = [], []
    for number, step in enumerate(steps):
        # An index into the constants would shift when a docstring is added.
        if step.opcode in dis.hasconst:
            argument = code.co_consts[step.arg or 0]
        else:
            argument = step.argval if step.opcode in dis.hasname else step.arg
        if isinstance(argument, CodeType):
            inner = outline_as_compiled(argument)
            argument = inner.digest
            names += inner.globals
            imports += inner.imports
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            attributes = takewhile(_is_attribute, steps[number + 1 :])
            names.append((argument, *(each.argval for each in attributes)))
        elif step.opname == "IMPORT_NAME":
            level, taken = (each.argval for each in steps[number - 2 : number])
            module = "." * level + argument
            package = f"{module}." if argument else module
            imports += [module, *(package + name for name in taken or ())]
        is_set = isinstance(argument, frozenset)  # its order differs between processes
        facts.append([step.opname, sorted(map(ascii, argument)) if is_set else ascii(argument)])
    return Outline(digest(facts), list(dict.fromkeys(names)), imports)


def _is_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")
