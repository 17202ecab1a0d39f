"""Writing tables, plots and pages into a folder, without replacing a file of the user's."""

import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from hexlab.errors import HexlabError
from hexlab.support.files import replace_file, writing
from hexlab.support.yaml_files import read_yaml, to_yaml

#: Lists the files that hexlab has written into the folder, with the digests of their content.
LEDGER = ".written.json"
_SUFFIXES = (".csv", ".md", ".tex", ".png", ".pdf", ".html")


class Outputs:
    """A file that hexlab did not write, or that has been edited since, is left as it is.

    With `owns_all`, a folder without a ledger is one that an earlier hexlab filled.
    """

    def __init__(self, folder: Path, *, owns_all: bool = False) -> None:
        self.folder = folder
        self._ledger: dict[str, list[str]] = {}
        self._written: set[str] = set()
        if owns_all and not (folder / LEDGER).exists():
            derived = (each for each in folder.iterdir() if each.suffix in _SUFFIXES)
            self._ledger = {each.name: [_digest_of(each) or ""] for each in derived}
        with suppress(OSError, ValueError, TypeError):
            self._ledger = dict(json.loads((folder / LEDGER).read_bytes()))

    def check_free(self, *names: str) -> None:
        """Refuse the folder, before any work, if it has a user's file of one of these names."""
        for name in names:
            if (self.folder / name).exists() and name not in self._ledger:
                raise HexlabError(
                    f"{self.folder} has a {name} that hexlab did not write; choose another folder"
                )

    def write(self, name: str, content: bytes | str) -> None:
        """Write a file. If it is open in another program, only warn."""
        data, path = content.encode() if isinstance(content, str) else content, self.folder / name
        log = logging.getLogger("hexlab")
        self._written.add(name)
        if not self._may_replace(path, data):
            beside = path.with_suffix(f".new{path.suffix}")
            kept = f"{path} was edited or was not written by hexlab, so it is kept"
            if not self._may_replace(beside, data):
                log.warning(kept)
                return
            log.warning(f"{kept}; the new one is {beside.name}")
            path = beside
        with writing(path):
            self.folder.mkdir(parents=True, exist_ok=True)
            # The ledger goes first and keeps the last digest too, so that a kill does no harm.
            self._ledger[path.name] = [_digest(data), *filter(None, [_digest_of(path)])]
            replace_file(self.folder / LEDGER, json.dumps(self._ledger, indent=1).encode())
            try:
                replace_file(path, data)
            except PermissionError:
                log.warning(
                    f"cannot replace {path}, which may be open in another program. "
                    "Close it, and give the same command again."
                )

    def remove_outdated(self, names: Iterable[str]) -> None:
        """Delete those of these files that an earlier report wrote and this one did not."""
        for name in set(names) - self._written:
            if _digest_of(self.folder / name) in self._ledger.get(name, ()):
                with suppress(OSError):  # It may be open in another program.
                    (self.folder / name).unlink()

    def write_settings(self, name: str, settings: dict[str, Any]) -> None:
        """Write a YAML file, unless it has these settings already. It may have notes too."""
        path, text = self.folder / name, to_yaml(settings, self.folder)
        with suppress(HexlabError):  # it is missing, or the user has broken it
            stored = to_yaml(read_yaml(path), self.folder)
            if stored == text and f"{path.stem}.new.yaml" not in self._ledger:
                return
            # An earlier hexlab did not list this file. Without notes, it would look like this.
            self._ledger.setdefault(name, [_digest(stored.encode())])
        self.write(name, text)

    def _may_replace(self, path: Path, data: bytes) -> bool:
        if path.is_dir():
            return False
        found = _digest_of(path)  # None also for a file that another program has locked
        return found in (None, _digest(data)) or found in self._ledger.get(path.name, ())


def _digest_of(path: Path) -> str | None:
    with suppress(OSError):
        return _digest(path.read_bytes())
    return None


def _digest(content: bytes) -> str:
    """Hash the content without regard to line ends, which Git changes on Windows."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]
