"""The secret that lets a page use the server. Other accounts on the machine cannot read it."""

import html
import os
import secrets
import sys
from pathlib import Path

from platformdirs import user_state_path

from hexlab.support.files import writing


def own_token() -> str:
    """It is kept between starts, so that an open tab goes on working."""
    file = user_state_path("hexlab") / "board-token"
    with writing(file):
        if not (file.is_file() and file.read_text(encoding="ascii").strip()):
            _write_private(file, secrets.token_hex(16))
        return file.read_text(encoding="ascii").strip()


def private_link(address: str) -> str:
    """What to start a browser with. On Linux, every account can read a program's arguments."""
    if sys.platform != "linux":
        return address
    file = user_state_path("hexlab") / "board.html"
    with writing(file):
        _write_private(file, f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">')
    return file.as_uri()


def _write_private(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as private:
        private.write(text.encode())
