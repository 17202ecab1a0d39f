"""YAML as Hydra reads it (`1e-3` is a number, a date is text), with limits and plain errors."""

import re
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from hexlab.errors import HexlabError
from hexlab.text import read_text

MAX_BYTES, MAX_DEPTH, MAX_VALUES = 1_000_000, 20, 100_000


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, value in node.value:
            if str(key.value).rpartition(".")[2] == "command":
                _keep_as_text(value)
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value} is given twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _keep_as_text(node: yaml.Node) -> None:
    """An engine's arguments are passed as typed. YAML would make 1.1 of 1.10, and 90 of 1:30."""
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        if isinstance(item, yaml.ScalarNode):
            item.tag = "tag:yaml.org,2002:str"
        _keep_as_text(item)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
yaml.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"[-+]?[0-9]+(\.[0-9]*)?[eE][-+]?[0-9]+$"),
    list("-+0123456789"),
    Loader=_Loader,
    Dumper=_Dumper,
)


def read_yaml(path: Path) -> dict[str, Any]:
    """A file of `key: value` lines."""
    return deepcopy(_parsed(read_text(path, max_bytes=MAX_BYTES), path))


@lru_cache(maxsize=256)  # a large study reads its players' files very often
def _parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        _check_extent(text)
        content = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise HexlabError(f"{path}{line}: broken YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise HexlabError(f"{path}: broken YAML: {str(error).splitlines()[0]}") from error
    if not isinstance(content, dict):
        cause = "the file is empty" if content is None else "mind the space after each colon"
        raise HexlabError(f"{path}: expected settings as `key: value` lines; {cause}")
    return {str(key): value for key, value in content.items()}


def to_yaml(settings: dict[str, Any]) -> str:
    return yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def _check_extent(text: str) -> None:
    """Count what aliases would expand to, without expanding them."""
    values = 0
    opened: list[tuple[str | None, int]] = []
    anchored: dict[str | None, int] = {}
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            anchored[event.anchor] = MAX_VALUES  # an alias inside its own anchor never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchored[anchor] = values - start
        values += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MAX_DEPTH or values > MAX_VALUES:
            raise ValueError(f"past the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values")
