"""Plain lists of moves, such as `a2 f6 g5` or `1. a2 swap 2. f6`."""

import re
import unicodedata
from collections.abc import Iterator

from hexlab.errors import IllegalMoveError, coded
from hexlab.records.main_line import MainLine
from hexlab.records.record import Record

_MOVE = re.compile(r"[a-z][0-9]{1,2}(?![0-9])|swap(?:-pieces|-sides)?|pass|resign")
_NUMBER = re.compile(r"(?<![a-z0-9])[0-9]{1,3}+[.):]*+")
_BETWEEN = re.compile(r"""[\s,;、"'\[\]\ufeff\u200b]*+""")


def is_move_list(text: str) -> bool:
    """Whether it has moves, and nothing else but their numbers, separators and comments."""
    has_moves = False
    for line in _lines(text):
        rest, moves = _MOVE.subn(" ", _NUMBER.sub(" ", line))
        if not _BETWEEN.fullmatch(rest):
            return False
        has_moves |= moves > 0
    return has_moves


def parse(text: str, size: int) -> Iterator[Record]:
    """A game a line. Lines that are numbered on, or that all hold one move, are one game."""
    lines = [line for line in _lines(text) if _MOVE.search(line)]
    games: list[list[str]] = []
    is_column = all(len(_MOVE.findall(line)) == 1 for line in lines)
    for line in lines:
        number = re.match(r"\s*([0-9]+)", line)
        is_list_of_games = len(_MOVE.findall(line)) > 2 and len(_NUMBER.findall(line)) == 1
        goes_on = is_column or (number and int(number[1]) > 1 and not is_list_of_games)
        if not (games and goes_on):
            games.append([])
        games[-1] += _MOVE.findall(line)
    return (_record(moves, size) for moves in games)


def _lines(text: str) -> Iterator[str]:
    return (unicodedata.normalize("NFKC", e).partition("#")[0].lower() for e in text.splitlines())


def _record(moves: list[str], size: int) -> Record:
    line = MainLine(size)
    for move in moves:
        if move.startswith("swap"):
            line.swap(line.next_in_turn, moves_the_stones=move != "swap-sides")
        else:
            line.play(line.next_in_turn, move)
    try:
        return line.record(result=line.winner_by_giving_up, reason=line.given_up and "resign")
    except IllegalMoveError as error:
        if " is off the " not in str(error):
            raise
        english = "{cause}; give a list's size with --size"
        raise IllegalMoveError(coded("needsSize", english, cause=error)) from None
