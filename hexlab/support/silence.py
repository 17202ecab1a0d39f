"""Which players are taking long to answer, so that a hang does not look like work.

Each thread notes whom it waits for. A worker does that in a mapped file, which costs almost
nothing, and which its owner can read even while the player's code blocks the whole worker.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from mmap import mmap
from pathlib import Path
from struct import Struct
from threading import get_ident
from time import time

from hexlab.support.guard import owners_folder

LONG_SECONDS = 10.0
#: The time at which the waiting began, or 0; and the player's label.
_NOTE = Struct("d800s")
_notes: dict[int, mmap | bytearray] = {}

#: A player's label, and the seconds for which it has not answered.
Silence = tuple[str, float]


@contextmanager
def waiting_for(label: str) -> Iterator[None]:
    note = _notes.get(get_ident()) or _notes.setdefault(get_ident(), _new_note())
    _NOTE.pack_into(note, 0, time(), label.encode(errors="replace"))
    try:
        yield
    finally:
        note[:8] = bytes(8)


@contextmanager
def not_waiting() -> Iterator[None]:
    """The time in this block is hexlab's own, such as compiling, and no player's silence."""
    note = _notes.get(get_ident(), bytearray(_NOTE.size))
    since, label = _NOTE.unpack(note)
    _NOTE.pack_into(note, 0, 0, label)
    try:
        yield
    finally:
        _NOTE.pack_into(note, 0, since and time(), label)


def silences(workers_folder: str | None = None) -> list[Silence]:
    """The long ones, in this process and in the workers that share that folder."""
    notes = [bytes(note) for note in list(_notes.values())]
    with suppress(OSError):  # the workers have just ended
        files = Path(workers_folder).glob("waiting-*") if workers_folder else ()
        notes += [file.read_bytes() for file in files]
    waits = (_NOTE.unpack(note) for note in notes if len(note) == _NOTE.size)
    return [
        (label.rstrip(b"\0").decode(errors="ignore"), time() - since)
        for since, label in waits
        if since and time() - since >= LONG_SECONDS
    ]


def _new_note() -> mmap:
    if not (folder := owners_folder()):
        return mmap(-1, _NOTE.size)
    with Path(folder, f"waiting-{os.getpid()}-{get_ident()}").open("w+b") as file:
        file.truncate(_NOTE.size)
        return mmap(file.fileno(), _NOTE.size)
