"""The language of verdicts, tables, plots and pages. `zh.toml` translates the English words."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, reduce
from pathlib import Path
from string import Formatter

from hexlab.study.study import Language

_HAN, _MARK = "[\u4e00-\u9fff]", "[，。；：、（）]"
_current: ContextVar[Language] = ContextVar("language", default="en")


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def current_language() -> Language:
    return _current.get()


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("zh.toml").read_text(encoding="utf-8"))


def tr(english: str, /, **values: object) -> str:
    """The words in the current language, with each `{name}` filled in."""
    if _current.get() != "zh":
        return english.format(**values) if values else english
    words = _catalogue()["words"].get(english, english)
    return _filled(words, values) if values else words


def _filled(template: str, values: dict[str, object]) -> str:
    pieces = (
        piece
        for literal, name, _, _ in Formatter().parse(template)
        for piece in (literal, str(values[name]) if name else "")
    )
    return reduce(_joined, pieces)


def _joined(left: str, right: str) -> str:
    """Chinese has a space beside a Latin word or a number, and none between its own characters."""
    ends = left.rstrip(" ")[-1:] + right.lstrip(" ")[:1]
    if re.fullmatch(f"{_HAN}{_HAN}|{_MARK}.|.{_MARK}", ends):
        return left.rstrip(" ") + right.lstrip(" ")
    is_mixed = re.fullmatch(f"{_HAN}[a-zA-Z0-9]|[a-zA-Z0-9]{_HAN}", left[-1:] + right[:1])
    return f"{left} {right}" if is_mixed else left + right
