"""`games.jsonl` has a line for each finished game, and `crashes.jsonl` one for each crash."""

import logging
import lzma
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from hexlab.errors import HexlabError
from hexlab.study.game import Crash, Game
from hexlab.support.files import patiently

MAX_LINE_BYTES = 4_000_000
_LINE_ENDS = (b"\n", b"\r")
_GAME, _CRASH = TypeAdapter(Game), TypeAdapter(Crash)

Entry = TypeVar("Entry", Game, Crash)


def encode(entry: Game | Crash) -> bytes:
    if isinstance(entry, Crash):
        return _CRASH.dump_json(entry) + b"\n"
    return _GAME.dump_json(entry, exclude_defaults=True) + b"\n"


def decode(line: bytes) -> Game:
    return _GAME.validate_json(line)


def append(path: Path, lines: bytes) -> None:
    with patiently(lambda: path.open("ab")) as file:
        file.write(lines)


class Journal(Generic[Entry]):
    """A file that is only ever appended to. A kill can leave its last line half-written."""

    def __init__(self, path: Path, kind: type[Entry]) -> None:
        self.path: Path = path
        self._adapter: TypeAdapter[Entry] = _GAME if kind is Game else _CRASH  # type: ignore[assignment]
        self._start = b'{"id":' if kind is Game else b'{"game":'
        self._half_written: tuple[int, bytes] | None = None
        self._lacks_line_end = False

    def __iter__(self) -> Iterator[Entry]:
        """Read the file afresh. A damaged line is an error, and so is a repeated game."""
        start, seen, lines = 0, set[str](), self._lines()
        for number, line in enumerate(lines, start=1):
            try:
                text = line.removeprefix(BOM_UTF8)
                entry = self._adapter.validate_json(text) if text.strip() else None
            except ValidationError as error:
                # A line without an end may be one that a run is writing just now.
                is_last = not line.endswith(_LINE_ENDS) or all(map(bytes.isspace, lines))
                if not (is_last and self._is_half_written(line, error)):
                    raise self._damaged(number, _cause(error)) from None
                if not self._half_written:
                    message = f"{self.path}: line {number} is half-written, so it is ignored"
                    logging.getLogger("hexlab").warning(message)
                self._half_written = start, line
                return
            start, self._lacks_line_end = start + len(line), not line.endswith(_LINE_ENDS)
            if isinstance(entry, Game):
                if entry.id in seen:
                    raise self._damaged(number, f"it repeats game {entry.id}")
                seen.add(entry.id)
            if entry:
                yield entry

    def mend(self) -> None:
        """After a reading, make the file ready to be appended to. No byte is lost."""
        if self._half_written:
            start, line = self._half_written
            append(self.path.with_name(f"{self.path.name}.cut"), line.rstrip(b"\r\n") + b"\n")
            os.truncate(self.path, start)
        elif self._lacks_line_end:
            append(self.path, b"\n")
        self._half_written, self._lacks_line_end = None, False

    def _lines(self) -> Iterator[bytes]:
        try:
            # Latin-1 keeps every byte, and text mode ends a line at CR, LF or both.
            opened = lzma.open if self.path.suffix == ".xz" else open
            with opened(self.path, "rt", encoding="latin-1", newline="") as file:
                while line := file.readline(MAX_LINE_BYTES):
                    yield line.encode("latin-1")
        except FileNotFoundError:
            return
        except (OSError, EOFError, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or error
            raise HexlabError(f"cannot read {self.path}: {cause}") from error

    def _is_half_written(self, line: bytes, error: ValidationError) -> bool:
        """Whether it is the start of one entry. After a power cut, zeros may stand for the rest."""
        written = line.removeprefix(BOM_UTF8).rstrip(b"\0\r\n")
        starts_well = self._start.startswith(written[: len(self._start)])
        is_one = written.count(self._start) <= 1
        return starts_well and is_one and _cause(error) == "not JSON" and len(line) < MAX_LINE_BYTES

    def _damaged(self, number: int, cause: str) -> HexlabError:
        return HexlabError(
            f"{self.path}: line {number} is damaged ({cause}).\n"
            "Delete that line, and the run's command plays any missing game again."
        )


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return "not JSON"
    return ": ".join([*map(str, first["loc"][:1]), first["msg"]])
