"""`crashes.jsonl`: a line for each crash. A game that is played again could hide a loss."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from hexlab.errors import HexlabError
from hexlab.text import read_bytes

_MAX_BYTES = 1_000_000_000


@dataclass(frozen=True, slots=True)
class Crash:
    """`side` is None if a worker died, since nobody saw whose move it was."""

    game: Annotated[str, Field(pattern=r"^\w+-[0-9]+-(black|white)$")]
    side: Literal["a", "b"] | None
    detail: str

    @property
    def pairing(self) -> str:
        return self.game.partition("-")[0]

    @property
    def pair(self) -> int:
        return int(self.game.split("-")[1])

    def encode(self) -> bytes:
        return _CRASH.dump_json(self) + b"\n"


_CRASH = TypeAdapter(Crash)


def read_crashes(path: Path) -> list[Crash]:
    """A half-written last line is left out: its game has no result either."""
    content = read_bytes(path, max_bytes=_MAX_BYTES) if path.exists() else b""
    lines = content.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
    crashes = []
    for number, line in enumerate(lines, start=1):
        try:
            crashes += [_CRASH.validate_json(line)] if line.strip() else []
        except ValidationError:
            if line.endswith((b"\n", b"\r")):
                raise HexlabError(f"{path}: line {number} is damaged") from None
    return crashes
