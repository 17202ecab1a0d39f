"""YAML as Hydra reads it (`1e-3` is a number, a date is text), with limits and plain errors."""

import re
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import yaml

from hexlab.errors import HexlabError
from hexlab.support.nested import map_text
from hexlab.support.paths import with_marks, without_marks
from hexlab.support.text import read_text
from hexlab.support.yaml_scalars import Dumper, Loader

MAX_BYTES, MAX_DEPTH, MAX_VALUES = 1_000_000, 20, 100_000

_WINDOWS_PATH = re.compile(r'"([A-Za-z]:|\.\.?|~)\\[^\\]')
#: What people type by mistake, and what to tell them.
_NO_BREAK = "the line has a no-break space; type a plain space in its place"
_SLIPS = {
    re.compile(r"^ *(- )?([\w.+]+:?|-)? *[\u00a0\u202f]"): _NO_BREAK,
    re.compile(r"^\s*(- )?[\w.+]+\s*："): "the colon is a full-width one (：); type `key: value`",
    re.compile(r"^\s*[A-Za-z_][\w.+]*:[^\s/\\]"): "put a space after the colon, as in `games: 20`",
    re.compile(r"^\s*[A-Za-z_][\w.+]*\s*="): "in a file, write `key: value` and not `key=value`",
    re.compile(r"^[^'\"]*\t"): "the line has a tab; YAML takes only spaces",
    re.compile(r"^ *\u3000"): "the line starts with a full-width space; use plain spaces",
    _WINDOWS_PATH: "a backslash is special in double quotes; put the path in single quotes",
}


def read_yaml(path: Path) -> dict[str, Any]:
    """A file of `key: value` lines, with `${here}` and `${home}` written out."""
    content = _parsed(read_text(path, max_bytes=MAX_BYTES), path)
    return dict(map_text(content, partial(without_marks, folder=path.parent)))


@lru_cache(maxsize=256)  # a large study reads its players' files very often
def _parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        _check_extent(text)
        content = yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # The parser often notices a slip only on a later line, and then blames that one.
        for number, typed in enumerate(text.splitlines()[:line], start=1):
            _check_line(typed, number, path)
        raise HexlabError(f"{path}, line {line}: broken YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise HexlabError(f"{path}: broken YAML: {str(error).splitlines()[0]}") from error
    _check_words(text, path)
    if not isinstance(content, dict):
        cause = "the file is empty" if content is None else "write settings as `key: value` lines"
        raise HexlabError(f"{path}: {cause}")
    return {str(key): value for key, value in content.items()}


def _check_words(text: str, path: Path) -> None:
    """Refuse the slips that are valid YAML, but mean something else."""
    for token in yaml.scan(text, Loader):
        start, end = token.start_mark, token.end_mark
        if not (isinstance(token, yaml.ScalarToken) and start and end):
            continue
        typed, line = text[start.index : end.index], start.line + 1
        starts_line = not text[start.index - start.column : start.index].strip()
        if token.style == '"' and _WINDOWS_PATH.search(typed):
            raise HexlabError(f"{path}, line {line}: {_SLIPS[_WINDOWS_PATH]}")
        if token.plain and re.search(r"^[\u00a0\u202f]|[:,][\u00a0\u202f]|[\u00a0\u202f]$", typed):
            raise HexlabError(f"{path}, line {line}: {_NO_BREAK}")
        if token.plain and starts_line:
            _check_line(typed.partition("\n")[0], line, path)


def _check_line(line: str, number: int, path: Path) -> None:
    without_comment = re.sub(r"(^|\s)#.*", "", line)
    for pattern, cause in _SLIPS.items():
        if pattern.search(without_comment):
            raise HexlabError(f"{path}, line {number}: {cause}")


def to_yaml(settings: dict[str, Any], folder: Path | None = None) -> str:
    """Write the settings as YAML. If the file will lie in `folder`, paths start from there."""
    if folder:
        settings = map_text(settings, partial(with_marks, folder=folder))
    return yaml.dump(settings, Dumper=Dumper, sort_keys=False, allow_unicode=True)


def _check_extent(text: str) -> None:
    """Count what aliases would expand to, without expanding them."""
    values = 0
    opened: list[tuple[str | None, int]] = []
    anchored: dict[str | None, int] = {}
    for event in yaml.parse(text, Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            anchored[event.anchor] = MAX_VALUES  # an alias inside its own anchor never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchored[anchor] = values - start
        values += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MAX_DEPTH or values > MAX_VALUES:
            raise ValueError(f"past the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values")
