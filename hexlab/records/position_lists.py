"""Positions as JSON lines: each has `moves`, and may have `size` and `winning_moves`."""

from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import SWAP
from hexlab.records.record import Record
from hexlab.support.text import read_text

MAX_BYTES = 20_000_000


class _Line(BaseModel):
    moves: list[str] | str
    size: int | None = None
    winning_moves: list[str] | str | None = None


class ListedPosition(NamedTuple):
    line: int
    board: Board
    winning_moves: tuple[str, ...] | None


def read_positions(path: Path, size: int = 11) -> list[ListedPosition]:
    """`size` is for the lines that have none."""
    positions = []
    for number, text in enumerate(read_text(path, max_bytes=MAX_BYTES).splitlines(), 1):
        try:
            if text.strip():
                positions.append(_position(number, _Line.model_validate_json(text), size))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
            raise HexlabError(f"{path}, line {number}: {cause}") from None
        except HexlabError as error:
            raise type(error)(f"{path}, line {number}: {error}") from None
    if not positions:
        raise HexlabError(f"{path} holds no position")
    return positions


def _position(number: int, line: _Line, size: int) -> ListedPosition:
    record = Record(_words(line.moves), size=size if line.size is None else line.size)
    board = Board.from_moves(record.moves, record.size, SWAP in record.moves)
    if line.winning_moves is None:
        return ListedPosition(number, board, None)
    wins = tuple(board.play(move).moves[-1] for move in _words(line.winning_moves))
    return ListedPosition(number, board, wins)


def _words(moves: list[str] | str) -> tuple[str, ...]:
    return tuple(moves.replace(",", " ").split() if isinstance(moves, str) else moves)
