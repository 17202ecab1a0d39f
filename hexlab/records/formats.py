"""Turn bytes into records and back, in any of the formats."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from charset_normalizer.utils import iana_name

from hexlab.errors import HexlabError, coded
from hexlab.records import ccgc, links, move_lists, sgf, sgf_writing
from hexlab.records.ccgc import Rows
from hexlab.records.record import Record, Variation, excerpt
from hexlab.support.text import ENCODINGS, decode, read_bytes

Format = Literal["sgf", "ccgc"]

MAX_BYTES = 100_000_000
MAX_GAMES = 200_000

_FIRST_GAME = re.compile(r"(?P<sgf>\(\s*+;)|(?P<ccgc>[{｛]\s*+[\[［])")
_SGF_CHARSET = re.compile(rb"(?<![A-Z])CA\[(?!UTF|GB)([-\w]{1,16})\]", re.I)
_WIDE_CHARACTER = re.compile(rb"[\x80-\xff]{2}|CA\[GB", re.I)
_log = logging.getLogger("hexlab")


def read_records(
    path: str | PathLike[str], *, rows: Rows = "bottom", size: int = 11
) -> list[Record]:
    """Read all games of a record file, and return them as a list.

    Args:
        path: The file. A link or a list of moves, such as "a2 f6", may be given in its place.
        rows: Where a championship record has its row 1: "bottom" or "top".
        size: The board size of a list of moves.
    """
    return parse_records(*content_of(path), rows=rows, size=size)


def content_of(path: str | PathLike[str]) -> tuple[bytes, str]:
    """Return the bytes of a file, a link or a move list, and its name for messages."""
    text = os.fspath(path)
    if not os.path.exists(text):  # noqa: PTH110
        if format_of(text) in ("link", "moves"):
            return text.encode(), excerpt(text)
        if isinstance(path, str) and re.search(r"[\s,]", text) and Path(text).name == text:
            raise HexlabError(
                f"cannot read {excerpt(text)}: it is not a file, a link or moves such as 'a2 f6'"
            )
    return read_bytes(Path(path), max_bytes=MAX_BYTES), text


def format_of(text: str) -> Format | Literal["link", "moves"] | None:
    if first_game := _FIRST_GAME.search(text):
        return "sgf" if first_game["sgf"] else "ccgc"
    return "link" if links.LINK.search(text) else "moves" if move_lists.is_move_list(text) else None


def format_of_file(data: bytes, source: str) -> str | None:
    return format_of(decode(data, source, _encodings(data)))


def parse_records(
    data: bytes, source: str, *, rows: Rows = "bottom", size: int = 11
) -> list[Record]:
    """Return the games, of which there is at least one. `source` names the data in messages."""
    return [tree[0].record for tree in parse_trees(data, source, rows, size, variations=False)]


def parse_trees(
    data: bytes, source: str, rows: Rows = "bottom", size: int = 11, *, variations: bool = True
) -> list[list[Variation]]:
    """Return the lines of each game, the main line first."""
    if rows not in ("bottom", "top"):
        raise HexlabError(f"rows must be 'bottom' or 'top', not {rows!r}")
    text = decode(data, source, _encodings(data))
    found = format_of(text)
    if not found:
        code, fault = ("noGame", "holds no game") if text.strip() else ("emptyFile", "is empty")
        expected = (
            "expected SGF, which starts with '(;', a championship record, "
            "which starts with '{{[HEX]', a HexWorld or TRMPH link, or moves such as 'a2 f6'"
        )
        raise HexlabError(coded(code, f"{{source}} {fault}: {expected}", source=source))
    readers: dict[str, Callable[[], Iterable[list[Variation]]]] = {
        "sgf": lambda: sgf.parse(text, variations=variations),
        "ccgc": lambda: ([game] for game in ccgc.parse(text, rows)),
        "link": lambda: links.parse(text, variations=variations),
        "moves": lambda: _as_trees(move_lists.parse(text, size)),
    }
    trees: list[list[Variation]] = []
    try:
        for tree in readers[found]():
            if len(trees) == MAX_GAMES:
                raise HexlabError(f"past the limit of {MAX_GAMES:,} games in a file")
            trees.append(tree)
    except HexlabError as error:
        raise type(error)(_in_game(source, len(trees) + 1, error)) from None
    if found == "ccgc":
        _warn_if_upside_down([tree[0].record for tree in trees], source, rows)
    return trees


def _in_game(source: str, number: int, cause: object) -> str:
    english = "{source}, game {number}: {cause}"
    return coded("inGame", english, source=source, number=number, cause=cause)


def _as_trees(records: Iterable[Record]) -> Iterator[list[Variation]]:
    return ([Variation(record, {})] for record in records)


def _encodings(data: bytes) -> tuple[str, ...]:
    """SGF may name its character set, and the specification's default is Latin-1."""
    if charset := _SGF_CHARSET.search(data[:1000]):
        return iana_name(charset[1].decode(), strict=False), *ENCODINGS
    if not data.lstrip().startswith(b"("):
        return ENCODINGS
    # As GB18030, a lone Latin-1 letter would swallow the bracket after it.
    return (*ENCODINGS, "latin_1") if _WIDE_CHARACTER.search(data) else ("utf_8", "latin_1")


def _warn_if_upside_down(records: list[Record], source: str, rows: Rows) -> None:
    other = "top" if rows == "bottom" else "bottom"
    for number, record in enumerate(records, 1):
        if ccgc.looks_upside_down(record):
            english = (
                "{source}, game {number}: its last move ends the game only if row 1 is at the "
                "{rows}; to read it so, use --rows {rows}"
            )
            _log.warning(coded("otherRows", english, source=source, number=number, rows=other))
            return


def encode_records(records: Sequence[Record], to: Format) -> list[bytes]:
    """Return a file's content for each game. Refuse a game that the format cannot hold."""
    return encode_trees(list(_as_trees(records)), to)


def encode_trees(trees: Sequence[Sequence[Variation]], to: Format) -> list[bytes]:
    """Encode games with their variations and notes, and warn of anything that is lost."""
    lost = [each for tree in trees for line in tree for each in line.simplified]
    if to == "ccgc":
        _check_for_championship([tree[0].record for tree in trees])
        lost += [each for tree in trees for each in ccgc.left_out(tree)]
    elif to == "sgf":
        lost += sgf_writing.left_out(trees)
    else:
        raise HexlabError(f"the format must be 'sgf' or 'ccgc', not {to!r}")
    if lost:
        things = list(dict.fromkeys(lost))
        _log.warning(coded("leftOut", "left out of the new file: {things}", things=things))
    return [sgf_writing.encode(tree) if to == "sgf" else ccgc.encode(tree[0]) for tree in trees]


def _check_for_championship(records: list[Record]) -> None:
    for number, record in enumerate(records, 1):
        if obstacle := ccgc.obstacle(record):
            game = f"game {number}" if len(records) > 1 else "this game"
            english = "the championship format cannot hold {game}: it has {obstacle}; use SGF"
            raise HexlabError(coded("cannotHold", english, game=game, obstacle=obstacle))
    texts = (getattr(record, field) for record in records for field in ccgc.TEXT_FIELDS)
    for text in dict.fromkeys(texts):
        if (fitted := ccgc.fitted(text)) != " ".join(text.split()):
            english = (
                "{text!r} is written as {fitted!r}: "
                "the championship format has only GB2312 characters, and no brackets"
            )
            _log.warning(coded("writtenAs", english, text=text, fitted=fitted))
    for date in dict.fromkeys(each.date for each in records if not ccgc.keeps_date(each.date)):
        english = (
            "the date {date!r} will be read back as part of the place: "
            "write it like 2026-05-01 09:30"
        )
        _log.warning(coded("badDate", english, date=date))
