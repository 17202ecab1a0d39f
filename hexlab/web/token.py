"""The secret that lets a page use the server. Other accounts on the machine cannot read it."""

import html
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_state_path

from hexlab.support.files import writing


def own_token() -> str:
    """It is kept between starts, so that an open tab keeps working."""
    file = user_state_path("hexlab") / "board-token"
    with writing(file):
        if not (file.is_file() and file.read_text(encoding="ascii").strip()):
            _write_private(file, secrets.token_hex(16))
        return file.read_text(encoding="ascii").strip()


@contextmanager
def private_link(address: str) -> Iterator[str]:
    """What to start a browser with. On Linux, every account can read a program's arguments.

    There it is a file that leads to the address. It lies in the home folder and is not hidden,
    since Ubuntu's snap browsers can read no other place.
    """
    if sys.platform != "linux":
        yield address
        return
    file = Path.home() / f"hexlab-board-{secrets.token_hex(4)}.html"
    with writing(file):
        _write_private(file, f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">')
    try:
        yield file.as_uri()
    finally:
        file.unlink(missing_ok=True)


def _write_private(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as private:
        private.write(text.encode())
