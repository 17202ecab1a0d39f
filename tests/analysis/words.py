"""The English words that the source hands to the translator."""

import ast
import re
from pathlib import Path

import hexlab

PACKAGE = Path(hexlab.__file__).parent


def english_words():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", None)
            if name == "tr" and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value
            elif name == "counted":
                yield f"{{count}} {node.args[1].value}s"
    for file in PACKAGE.glob("report/templates/*.html"):
        yield from re.findall(r'\btr\("([^"]+)"', file.read_text("utf-8"))
