"""The language of verdicts, tables, plots and pages. `zh.toml` translates the English words."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from hexlab.study.study import Language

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
    words = _catalogue()["words"].get(english, english) if _current.get() == "zh" else english
    return words.format(**values) if values else words


def tr_stored(sentence: str) -> str:
    """Translate a sentence that was filled in earlier, such as a caveat of a stored study."""
    for english, words in _catalogue()["stored"].items() if _current.get() == "zh" else ():
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.*)", re.escape(english))
        if found := re.fullmatch(pattern, sentence):
            return words.format(**found.groupdict())
    return sentence
