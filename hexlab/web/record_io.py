"""Record files on their way in from the page and out to it."""

import logging
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from hexlab.game.cells import Colour, opponent
from hexlab.records import file_name
from hexlab.records.formats import encode_trees
from hexlab.records.record import Variation
from hexlab.web.game_state import Line, Message
from hexlab.web.library import of_file
from hexlab.web.messages import told

_Text = Annotated[str, Field(max_length=1_000)]
_Property = Annotated[str, Field(pattern="^[A-Z]+$")]
_RECORDED_REASONS = {
    "resign": "resign",
    "timeout": "timeout",
    "forfeit": "forfeit",
    "illegal": "forfeit",
    "crash": "forfeit",
}


class SavedLine(Message):
    """`winner` is a colour on the board, for a result that the board need not show."""

    line: Line
    winner: Colour | None
    reason: _Text | None
    swap_sides: bool
    comments: dict[int, str] = Field(default_factory=dict)
    extras: dict[int, list[tuple[_Property, str]]] = Field(default_factory=dict)

    def variation(self, unless_declared: Colour | None = None, **header: str) -> Variation:
        winner = self.winner or unless_declared
        record = self.line.record(
            result=winner and (opponent(winner) if self.swap_sides else winner),
            reason=_RECORDED_REASONS.get(self.reason or "") if self.winner else None,
            swap_sides=self.swap_sides,
            **header,
        )
        return Variation(record, self.comments, self.extras)


class SaveRequest(SavedLine):
    """The main line, with the header. One that is `as_recorded` gets no result that it lacked."""

    format: Literal["sgf", "ccgc"]
    black: _Text
    white: _Text
    date: _Text
    place: _Text
    event: _Text
    variations: tuple[SavedLine, ...] = ()
    as_recorded: bool = False
    #: What the opened file had that no record can hold.
    simplified: tuple[_Text, ...] = ()


def save(request: SaveRequest) -> dict[str, Any]:
    main = request.variation(
        None if request.as_recorded else request.line.record().winner,
        black_name=request.black,
        white_name=request.white,
        date=request.date,
        place=request.place,
        event=request.event,
    )
    main = main._replace(simplified=request.simplified)
    if request.format == "ccgc":  # the result is all that an operator has to hand in
        main = main._replace(record=replace(main.record, reason=None))
    with _warnings() as warnings:
        tree = [main, *(each.variation() for each in request.variations)]
        (content,) = encode_trees([tree], request.format)
    name = file_name(main.record, request.format)
    return {"name": name, "base64": b64encode(content).decode(), "warnings": warnings}


def upload(data: bytes, name: str, *, rows_from_top: bool, size: int) -> dict[str, Any]:
    """The file's games, whole: the server keeps nothing of it. `size` is for a move list."""
    with _warnings() as warnings:
        library = of_file(name, data, name, "top" if rows_from_top else "bottom", size)
    games = [library.game(index) for index in range(len(library.rows))]
    return library.listing() | {"games": games, "warnings": warnings}


@contextmanager
def _warnings() -> Iterator[list[dict[str, Any]]]:
    """Divert to the page what this request would log to the terminal."""
    messages: list[dict[str, Any]] = []
    thread = threading.get_ident()

    def divert(entry: logging.LogRecord) -> bool:
        if entry.thread == thread:
            messages.append(told(entry.msg))
        return entry.thread != thread

    log = logging.getLogger("hexlab")
    log.addFilter(divert)
    try:
        yield messages
    finally:
        log.removeFilter(divert)
