"""Numbers as people mean them, and the values of `options` as they were typed.

An engine must get `0010` or `off` unchanged, while a Python class wants a number or a switch. A
file's reader does not yet know which of them it serves. So it keeps the typed text behind a mark.
"""

import re
from typing import Any, cast

import yaml

from hexlab.support.nested import map_text

TYPED = "\ue000"  # a character for private use
_TEXT, _INT, _FLOAT = (f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float"))
_EXPONENT = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?[eE][-+]?[0-9]+$")
_DIGITS = re.compile(r"[-+]?[0-9]+$")


class Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, value in node.value:
            name = str(key.value)
            if name.rpartition(".")[2] == "command":
                _keep_as_text(value)
            elif is_option(name):
                _mark(value)
            if name in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{name} is given twice", problem_mark=key.start_mark
                )
            seen.add(name)
        return super().construct_mapping(node, deep)


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def is_option(key: str) -> bool:
    return "options" in key.split(".")


def marked(word: str) -> str:
    """The word, with the mark if its value would be written in another way."""
    value = _value(word)
    return word if isinstance(value, str) or _is_usual(word, value) else TYPED + word


def with_typed_text(settings: Any) -> Any:
    return map_text(settings, lambda text: text[1:] if text.startswith(TYPED) else text)


def with_values(settings: Any) -> Any:
    return map_text(settings, lambda text: _value(text[1:]) if text.startswith(TYPED) else text)


def for_a_table(text: str) -> Any:
    """A marked number can be plotted. A word such as `off` or `0010` is shown as it was typed."""
    value = with_values(text)
    is_plain = (
        isinstance(value, float) or _EXPONENT.match(text[1:]) or text[1:] in ("true", "false")
    )
    return value if is_plain else with_typed_text(text)


def number_with_exponent(word: str) -> int | float | None:
    """1e4 is the whole number 10,000. None for a word of another form."""
    if not _EXPONENT.match(word):
        return None
    number = float(word)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _value(word: str) -> Any:
    return yaml.load(word, Loader)


def _is_usual(word: str, value: object) -> bool:
    return type(value) in (int, float) and word == str(value)


def _keep_as_text(node: yaml.Node) -> None:
    """An engine's arguments are passed as typed. YAML would make 1.1 of 1.10, and 90 of 1:30."""
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        if isinstance(item, yaml.ScalarNode):
            item.tag = _TEXT
        _keep_as_text(item)


def _mark(node: yaml.Node) -> None:
    if isinstance(node, yaml.MappingNode):
        for _, item in node.value:
            _mark(item)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _mark(item)
    elif node.tag != _TEXT and not node.tag.endswith("null") and marked(node.value) != node.value:
        node.tag, node.value = _TEXT, TYPED + node.value


def _read_int(loader: Loader, node: yaml.ScalarNode) -> int:
    """YAML takes 010 for an octal 8."""
    return int(node.value) if _DIGITS.match(node.value) else loader.construct_yaml_int(node)


def _read_float(loader: Loader, node: yaml.ScalarNode) -> int | float:
    number = number_with_exponent(node.value)
    return loader.construct_yaml_float(node) if number is None else number


def _write_text(dumper: Dumper, text: str) -> yaml.ScalarNode:
    if not text.startswith(TYPED):
        return dumper.represent_str(text)
    return cast(yaml.ScalarNode, yaml.compose(text[1:], Loader))


def _write_float(dumper: Dumper, number: float) -> yaml.ScalarNode:
    """It keeps Python's own form, in which an engine gets it."""
    is_exponent = _EXPONENT.match(str(number))
    return yaml.ScalarNode(_FLOAT, str(number)) if is_exponent else dumper.represent_float(number)


Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
Loader.add_constructor(_INT, _read_int)
Loader.add_constructor(_FLOAT, _read_float)
Dumper.add_representer(str, _write_text)
Dumper.add_representer(float, _write_float)
for _tag, _pattern in (_FLOAT, _EXPONENT), (_INT, _DIGITS):
    yaml.add_implicit_resolver(_tag, _pattern, list("-+0123456789"), Loader=Loader, Dumper=Dumper)
