"""The run folders under one folder, from which a new run may take the games that it needs."""

import logging
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from hexlab.errors import HexlabError
from hexlab.store.folder import FORMAT_VERSION, JOURNAL, MANIFEST, read_manifest
from hexlab.store.places import is_reference
from hexlab.support.paths import without_long_paths

MAX_DEPTH = 4  # of the folders that are searched


class OtherRuns:
    def __init__(self, root: Path, *, without: str | None = None) -> None:
        """Folders whose name starts with `without` have been looked at already."""
        self._root, self._without = root, without

    @cached_property
    def catalogue(self) -> dict[Path, dict[str, int]]:
        """For each folder, the number of games that it plans for each pairing's key."""
        found = {}
        for path in run_folders(self._root):
            if self._without and path.relative_to(self._root).as_posix().startswith(self._without):
                continue
            try:
                manifest = read_manifest(path)
                if manifest["format_version"] == FORMAT_VERSION:
                    rows = [*manifest["study"]["retired"], *manifest["study"]["pairings"]]
                    found[path] = dict(sorted((row["key"], int(row["games"])) for row in rows))
            except HexlabError as error:
                tell_of_skipped(error)
            except (LookupError, TypeError, ValueError):
                tell_of_skipped(f"{path / MANIFEST} is damaged")
        return found


def tell_of_skipped(cause: object) -> None:
    first_line = str(cause).partition("\n")[0].removesuffix(".")
    logging.getLogger("hexlab").warning(f"{without_long_paths(first_line)}; that folder is skipped")


def run_folders(root: Path, *, with_reference: bool = False) -> Iterator[Path]:
    """The folders that hold a run, or a part of one, in the order of their names."""
    for parent, folders, files in os.walk(root):
        path = Path(parent)
        if path.name == "reference" and is_reference(path) and not with_reference:
            folders.clear()
            continue
        is_deep = len(path.relative_to(root).parts) >= MAX_DEPTH
        folders[:] = sorted(name for name in folders if not (is_deep or name.startswith(".")))
        if MANIFEST in files or JOURNAL in files:
            yield path
