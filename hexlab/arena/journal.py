"""`games.jsonl`: one line for each finished game, and the only source of results."""

import logging
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from hexlab.arena.study import Condition, Opening, Pairing
from hexlab.errors import HexlabError
from hexlab.game.cells import Colour
from hexlab.game.position import Position, position_after

MAX_LINE_BYTES = 4_000_000
_LINE_ENDS = (b"\n", b"\r")

log = logging.getLogger("hexlab")


class MoveNotes(TypedDict, total=False):
    """`seconds` is always there, the others only if the player reported them."""

    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    phase: str | None
    candidates: int | None
    playouts: int | None
    depth: int | None
    value: float | None
    score: float | None
    proved: bool
    #: The mover's wall seconds after the move, in a game with a clock.
    clock: float
    #: These two only with `keep=search`.
    line: list[str]
    visits: dict[str, int]


class Elapsed(TypedDict):
    """Seconds in all of a side's moves, by two clocks that are not charged."""

    wall: float
    process: float


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a game was played, if it is shown in another pairing than its own."""

    run: str
    id: str
    #: A fingerprint of its players, rules, opening and random numbers.
    identity: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    """`moves[i]` is Black's for even i, a swap included, and `decisions[i]` goes with it.

    `reason` is "connected", or the loser's "resign", "illegal", "timeout" or "crash", which
    `detail` explains. `elapsed` is kept for players whose time hexlab may not see in full.
    """

    id: str
    condition: Condition
    pair: int
    opening: Opening
    size: int
    swap: bool
    black: str
    white: str
    a_colour: Colour
    winner: Colour
    reason: str
    detail: str | None = None
    moves: tuple[str, ...]
    decisions: tuple[MoveNotes | None, ...]
    elapsed: dict[Colour, Elapsed] | None = None
    origin: Origin | None = None

    def __post_init__(self) -> None:
        if len(self.moves) != len(self.decisions):
            raise ValueError("moves and decisions differ in number")
        if self.id != game_id(self.pairing, self.pair, self.a_colour):
            raise ValueError("id does not agree with pair and a_colour")

    @property
    def pairing(self) -> str:
        """The `key` of the game's pairing."""
        return self.id.partition("-")[0]

    @property
    def shown_id(self) -> str:
        return self.origin.id if self.origin else self.id

    def relabelled(self, pairing: Pairing) -> "Game":
        a, b = pairing.a.label, pairing.b.label
        black, white = (a, b) if self.a_colour == "black" else (b, a)
        if (black, white, pairing.condition) == (self.black, self.white, self.condition):
            return self
        return replace(self, black=black, white=white, condition=pairing.condition)

    @property
    def a_won(self) -> bool:
        return self.winner == self.a_colour

    @property
    def start(self) -> Position:
        """The position after the opening."""
        return position_after(self.opening, self.size)

    @property
    def course(self) -> str:
        """The moves after the opening."""
        return " ".join(self.moves[len(self.opening) :])


_GAME = TypeAdapter(Game)


def game_id(pairing_key: str, pair: int, a_colour: Colour) -> str:
    return f"{pairing_key}-{pair}-{a_colour}"


def encode(game: Game) -> bytes:
    return _GAME.dump_json(game, exclude_defaults=True) + b"\n"


def decode(line: bytes) -> Game:
    return _GAME.validate_json(line.removeprefix(BOM_UTF8))


def read_games(path: Path, *, mend: bool = False) -> Iterator[Game]:
    """The games in the order in which they ended, one at a time; none if there is no file yet.

    A damaged or repeated line is an error. A half-written last line is left out with a warning.
    `mend` moves it to a file of its own, so that the journal can be appended to.
    """
    if not path.exists():
        return
    seen: set[str] = set()
    try:
        # Latin-1 keeps every byte, and text mode ends a line at CR, LF or both.
        with path.open(encoding="latin-1", newline="") as file:
            lines = (
                each.encode("latin-1") for each in iter(lambda: file.readline(MAX_LINE_BYTES), "")
            )
            start, line = 0, b"\n"
            for number, line in enumerate(lines, start=1):
                try:
                    game = None if line.isspace() else decode(line)
                except ValidationError as error:
                    # A line without an end may be one that a run is writing just now.
                    is_last = not line.endswith(_LINE_ENDS) or all(map(bytes.isspace, lines))
                    if not (is_last and _is_half_written(line, error)):
                        raise _damaged(path, number, _cause(error)) from None
                    log.warning(f"{path}: line {number} is half-written and does not count")
                    if mend:
                        _cut_off(path, start, line)
                    return
                start += len(line)
                if game and game.id in seen:
                    raise _damaged(path, number, f"it repeats game {game.id}")
                if game:
                    seen.add(game.id)
                    yield game
        if mend and not line.endswith(_LINE_ENDS):
            append(path, b"\n")
    except OSError as error:
        raise HexlabError(f"cannot open {path}: {error.strerror}") from error


def _is_half_written(line: bytes, error: ValidationError) -> bool:
    """Whether it is the start of one game. After a power cut, zeros may stand for the rest."""
    written = line.removeprefix(BOM_UTF8).rstrip(b"\0\r\n")
    is_one_game = b'{"id":'.startswith(written[:6]) and written.count(b'{"id":') <= 1
    return (
        error.errors()[0]["type"] == "json_invalid" and is_one_game and len(line) < MAX_LINE_BYTES
    )


def _cut_off(path: Path, start: int, line: bytes) -> None:
    append(path.with_name(f"{path.name}.cut"), line.rstrip(b"\r\n") + b"\n")
    os.truncate(path, start)


def append(path: Path, lines: bytes) -> None:
    with path.open("ab") as file:
        file.write(lines)


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return "not JSON"
    return ": ".join([*map(str, first["loc"][:1]), first["msg"]])


def _damaged(path: Path, number: int, cause: str) -> HexlabError:
    return HexlabError(
        f"{path}: line {number} is damaged ({cause}).\n"
        "Delete that line, and the run's command plays any missing game again."
    )
