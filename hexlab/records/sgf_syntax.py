"""SGF's brackets and escapes, with no knowledge of Hex."""

import re
from collections.abc import Iterator

from hexlab.errors import HexlabError, coded
from hexlab.records.record import cut_off, excerpt

MAX_NESTING = 1000
MAX_GAME_LENGTH = 200_000  # values and parentheses, variations included

#: A name and one value. A property with several values gives several of these.
Property = tuple[str, str]
#: These stand around a variation among a game's properties.
_OPEN, _CLOSE = ("(", ""), (")", "")

_STONES_AND_TURNS = {"B", "W", "AB", "AW", "AE", "PL"}

# Two escapes are hidden as lone surrogates, which decoded text never holds, so that a value
# simply ends at the next bracket.
_BACKSLASH, _BRACKET = "\ud800", "\ud801"

_GAME_OR_DEBRIS = re.compile(r"\(\s*+(?:;|\Z)|[\[\]]")
_TOKEN = re.compile(r"[\s;]*+(?:([A-Za-z]*+)\s*+\[([^\]]*+)\]|([()]))")
_LOWER_CASE = re.compile("[a-z]")
_CUT_OFF = re.compile(r"[\s;]*+[A-Za-z]*+\s*+(?:\[[^\]]*+)?\Z")
# Little Golem does not escape names, so a name runs on to the bracket that SGF can follow.
_NAME = re.compile(r"([^\r\n]{0,200}?)\](?=\s{0,80}+(?:[;)\[]|\(\s{0,80};|[A-Za-z]{1,20}\[))")


def games(text: str) -> Iterator[list[Property]]:
    """Each game's properties, for `main_line` or `all_lines`. A caption between games is fine."""
    text = text.replace("\\\\", _BACKSLASH).replace("\\]", _BRACKET)
    position = 0
    while start := _GAME_OR_DEBRIS.search(text, position):
        if not start[0].startswith("("):
            raise HexlabError(f"{_quote(text, start.start())} stands outside a game's '(;' and ')'")
        properties, position = _game(text, start.end())
        yield properties


def main_line(game: list[Property]) -> list[Property]:
    return game[: game.index(_CLOSE)]


def all_lines(game: list[Property]) -> Iterator[list[Property]]:
    """The properties from the start to the end of each variation, the main line first."""
    path: list[Property] = []
    forks, is_leaf = [0], True
    for each in game:
        if each == _OPEN:
            forks.append(len(path))
        elif each == _CLOSE:
            if is_leaf:
                yield path[:]
            del path[forks.pop() :]
        else:
            path.append(each)
        is_leaf = each != _CLOSE


def _game(text: str, position: int) -> tuple[list[Property], int]:
    properties: list[Property] = []
    notes: list[Property] = []  # they go last in their node, after the move that they are about
    depth, name = 1, ""
    for _ in range(MAX_GAME_LENGTH):
        token = _TOKEN.match(text, position)
        if not token:
            raise _unreadable(text, position, properties)
        written_name, value, parenthesis = token.groups()
        position = token.end()
        if notes and (parenthesis or ";" in text[token.start() : token.start(1)]):
            properties += notes
            notes = []
        if parenthesis == "(":
            properties.append(_OPEN)
            depth += 1
            if depth > MAX_NESTING:
                raise HexlabError(f"variations are nested past the limit of {MAX_NESTING:,}")
        elif parenthesis == ")":
            properties.append(_CLOSE)
            depth -= 1
            if depth == 0:
                return properties, position
        else:
            if not written_name and (not name or name in ("B", "W")):
                raise HexlabError(f"{_quote(text, token.start())} lacks a property's name")
            # Up to FF[3], lower-case letters in a name were decoration: `Black` is `B`.
            name = _LOWER_CASE.sub("", written_name) or written_name.upper() or name
            if name in ("PB", "PW") and (whole := _NAME.match(text, token.start(2))):
                value, position = whole[1], whole.end()
            (properties if name in _STONES_AND_TURNS else notes).append((name, value))
    raise HexlabError(f"past the limit of {MAX_GAME_LENGTH:,} values and parentheses in a game")


def _unreadable(text: str, position: int, properties: list[Property]) -> HexlabError:
    moves = sum(name in ("B", "W") for name, _ in main_line([*properties, _CLOSE]))
    if _CUT_OFF.match(text, position):
        return cut_off(moves)
    english = "cannot read {text} after move {number}"
    return HexlabError(coded("unreadable", english, text=_quote(text, position), number=moves))


def _quote(text: str, start: int) -> str:
    return excerpt(unescape(text[start : start + 80]).lstrip())


def unescape(value: str, line_break: str = " ") -> str:
    """The text of a value from `games`. Only a comment keeps its line breaks, as SGF says."""
    value = re.sub(r"\r\n?|\n\r?", "\n", value).replace("\\\n", "").replace("\\", "")
    return value.replace("\n", line_break).replace(_BACKSLASH, "\\").replace(_BRACKET, "]")


def escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace("]", "\\]")
