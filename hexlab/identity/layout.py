"""A function's bytecode as it would be without line breaks.

Python optimises some instructions only within one line. So breaking a line changes the bytecode,
and must still not change the fingerprint.
"""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

#: By file, the text from which hexlab has last imported it. The file may have been edited since.
imported_texts: dict[str, str] = {}


def without_line_breaks(code: CodeType) -> CodeType:
    """Return the code itself if its source is unknown, or no longer compiles to this code."""
    linecache.checkcache(file := code.co_filename)
    for text in imported_texts.get(file, ""), "".join(linecache.getlines(file)):
        # A notebook compiles each statement of a cell on its own.
        for by_statement in False, True:
            if found := _twins(text, by_statement).get(code):
                return found
    return code


@lru_cache(maxsize=64)
def _twins(text: str, by_statement: bool) -> dict[CodeType, CodeType]:
    """Map each function of the text to its twin on one line."""
    try:
        with warnings.catch_warnings(action="ignore"):  # the import has shown them
            tree = ast.parse(text)
            as_written = list(_functions(tree, by_statement))
            # Each node keeps a column of its own, or Python would merge two equal lambdas.
            for column, node in enumerate(ast.walk(tree)):
                place = {"lineno": 1, "end_lineno": 1, "col_offset": column}
                vars(node).update(place, end_col_offset=column)
            return dict(zip(as_written, _functions(tree, by_statement), strict=True))
    except (SyntaxError, ValueError):
        return {}


def _functions(tree: ast.Module, by_statement: bool) -> Iterator[CodeType]:
    modules = [ast.Module([each], []) for each in tree.body] if by_statement else [tree]
    for module in modules:
        yield from _inner(compile(module, "", "exec", dont_inherit=True))


def _inner(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inner(constant)
