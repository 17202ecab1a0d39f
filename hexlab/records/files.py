"""Name record files and write them, never over another file unless asked."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from hexlab.errors import HexlabError
from hexlab.records import ccgc
from hexlab.records.description import printable
from hexlab.records.formats import Format, encode_trees
from hexlab.records.record import Record, Variation

_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*]')
# Five fields of this many bytes keep a name under every file system's 255.
_FIELD_BYTES = 42


def file_name(record: Record, to: Format) -> str:
    """The championship's name for the game's file, or its like for SGF, safe on Windows."""
    first, second, result, when_and_where, event = map(_safe, ccgc.header_fields(record))
    if to == "ccgc":
        parts = ["HEX", f"{first} vs {second}", result, when_and_where, event]
    else:
        black, white = _safe(record.black_name) or "Black", _safe(record.white_name) or "White"
        parts = ["HEX", f"{black} vs {white}", when_and_where, event]
    return "-".join(filter(None, parts)) + (".txt" if to == "ccgc" else ".sgf")


def _safe(text: str) -> str:
    short = _NOT_ON_WINDOWS.sub("_", printable(text)).encode()[:_FIELD_BYTES]
    return short.decode(errors="ignore").strip()


def write_records(
    records: Iterable[Record],
    path: str | PathLike[str],
    *,
    to: Format = "sgf",
    force: bool = False,
) -> list[Path]:
    """Write games to one file or to a folder, and return the paths of the files.

    Args:
        records: The games.
        path: Where to write. A path that is a folder, ends in a slash or has no extension gets a
            file for each game.
        to: "sgf", or "ccgc" for the format of the Chinese computer games championship.
        force: Whether to overwrite files that exist.
    """
    return write_trees([[Variation(each, {})] for each in records], path, to=to, force=force)


def write_trees(
    trees: list[list[Variation]], path: str | PathLike[str], *, to: Format, force: bool
) -> list[Path]:
    """Like `write_records`, for games with their variations and notes."""
    games, target = [tree[0].record for tree in trees], Path(path)
    if not games:
        raise HexlabError("there are no games to write")
    contents = encode_trees(trees, to)
    is_folder = os.fspath(path).endswith(("/", os.sep)) or not (target.suffix or target.is_file())
    if is_folder or target.is_dir():
        present = () if force else (file.name for file in target.glob("*"))
        names = _unique((file_name(game, to) for game in games), present)
        files = {target / name: content for name, content in zip(names, contents, strict=True)}
    elif to == "ccgc" and len(games) > 1:
        raise HexlabError(
            f"a championship file holds one game, and there are {len(games):,}: "
            f"name a folder instead of {target}"
        )
    else:
        files = {target: b"".join(contents)}
    for file, content in files.items():
        write_file(file, content, force=force)
    return list(files)


def _unique(names: Iterable[str], present: Iterable[str]) -> Iterator[str]:
    """Number the repeats. Windows and macOS ignore case."""
    taken = {name.casefold() for name in present}
    copies: Counter[str] = Counter()
    for name in names:
        stem, _, extension = name.rpartition(".")
        while name.casefold() in taken:
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1}).{extension}"
        taken.add(name.casefold())
        yield name


def write_file(path: Path, content: bytes, *, force: bool) -> None:
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        with path.open("wb" if force else "xb") as file:
            file.write(content)
    except FileExistsError:
        raise HexlabError(f"{path} exists; use --force to overwrite it") from None
    except OSError as error:
        raise HexlabError(f"cannot write {path}: {error.strerror}") from error
