"""Record files on their way in from the page and out to it."""

import logging
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import Field

from hexlab.game.cells import Colour
from hexlab.records import encode_records, file_name, parse_records
from hexlab.web.game_state import Line, Message
from hexlab.web.library import of_records

_Text = Annotated[str, Field(max_length=1_000)]
_RECORDED_REASONS = {
    "resign": "resign",
    "timeout": "timeout",
    "forfeit": "forfeit",
    "illegal": "forfeit",
    "crash": "forfeit",
}


class SaveRequest(Message):
    """`winner` and `reason` are for a result that the board does not show."""

    line: Line
    format: Literal["sgf", "ccgc"]
    winner: Colour | None
    reason: _Text | None
    swap_sides: bool
    black: _Text
    white: _Text
    date: _Text
    place: _Text
    event: _Text


def save(request: SaveRequest) -> dict[str, Any]:
    connected = request.line.record().winner
    record = request.line.record(
        black_name=request.black,
        white_name=request.white,
        result=connected or request.winner,
        reason=None if connected else _RECORDED_REASONS.get(request.reason or ""),
        swap_sides=request.swap_sides,
        date=request.date,
        place=request.place,
        event=request.event,
    )
    with _warnings() as warnings:
        (content,) = encode_records([record], request.format)
    name = file_name(record, request.format)
    return {"name": name, "base64": b64encode(content).decode(), "warnings": warnings}


def upload(data: bytes, name: str, *, rows_from_top: bool) -> dict[str, Any]:
    """The file's games, whole: the server keeps nothing of it."""
    with _warnings() as warnings:
        records = parse_records(data, name, rows="top" if rows_from_top else "bottom")
    library = of_records(name, records)
    games = [library.game(index) for index in range(len(records))]
    return library.listing() | {"games": games, "warnings": warnings}


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """Divert to the page what this request would log to the terminal."""
    messages: list[str] = []
    thread = threading.get_ident()

    def divert(entry: logging.LogRecord) -> bool:
        if entry.thread == thread:
            messages.append(entry.getMessage())
        return entry.thread != thread

    log = logging.getLogger("hexlab")
    log.addFilter(divert)
    try:
        yield messages
    finally:
        log.removeFilter(divert)
