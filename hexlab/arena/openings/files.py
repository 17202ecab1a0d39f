"""A user's file of openings: a line of moves or a link for each, or game records."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.records import parse_records
from hexlab.records.formats import format_of
from hexlab.records.links import LINK, SITE
from hexlab.study.pairing import Opening
from hexlab.support.text import decode, read_bytes

MAX_FILE_BYTES = 10_000_000
_COMMENT = re.compile(rf"({SITE}#)|#.*", re.I)  # the # of a link starts none


def read_openings(source: str, size: int, swap: bool) -> list[Opening]:
    data = read_bytes(Path(source).expanduser(), max_bytes=MAX_FILE_BYTES)
    text = decode(data, source)
    lines = [_COMMENT.sub(r"\1", line) for line in unicodedata.normalize("NFKC", text).splitlines()]
    is_record = format_of("\n".join(lines)) in ("sgf", "ccgc")
    listed = _from_records(data, source, size) if is_record else _from_lines(lines, source, size)
    openings = []
    for place, moves in listed:
        try:
            board = Board.from_moves(moves, size, swap)
        except HexlabError as error:
            raise HexlabError(f"{source}, {place}: {error}") from error
        if board.winner:
            raise HexlabError(f"{source}, {place}: {board.winner} has already won")
        openings.append(board.moves)
    if not openings:
        raise HexlabError(f"{source} has no openings; write one opening per line, such as `a2 f6`")
    return openings


def _from_lines(lines: list[str], source: str, size: int) -> Iterator[tuple[str, Opening]]:
    for number, line in enumerate(lines, start=1):
        if LINK.search(line):
            linked = _from_records(line.encode(), f"{source}, line {number}", size)
            yield from ((f"line {number}", moves) for _, moves in linked)
        elif moves := re.findall(r"[a-zA-Z][0-9]+|[^\s,;、\"\ufeff\u200b]+", line):
            yield f"line {number}", tuple(moves)


def _from_records(data: bytes, source: str, size: int) -> Iterator[tuple[str, Opening]]:
    for number, record in enumerate(parse_records(data, source), start=1):
        if record.size != size:
            raise HexlabError(f"{source}, game {number}: its size is {record.size}, not {size}")
        if not record.alternates:
            raise HexlabError(
                f"{source}, game {number}: an opening must have no set-up stones, "
                "and its moves must alternate from Black"
            )
        yield f"game {number}", record.moves
