"""The files and folders that a player's settings name. All but its `_outputs_` are inputs."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from hexlab.errors import HexlabError
from hexlab.support.digests import digest, file_digest
from hexlab.support.nested import map_text
from hexlab.support.paths import absolute, looks_like_path, short_path

OUTPUTS = "_outputs_"
MAX_FILES, MAX_BYTES = 10_000, 2 * 10**9  # in a folder that a setting names
#: It stands in place of the digest of a named path whose content does not count.
NOT_COUNTED = "-"
#: It is stored in place of a name that came from the environment.
HIDDEN = "a hidden path"
_LONGEST_PATH = 1000

#: From a path and the player's outputs to the digest of the path's content.
ContentReader = Callable[[Path, tuple[str, ...]], str]


class NamedPath(NamedTuple):
    #: The last part of the path, which may be stored.
    name: str
    #: Where it may be found.
    places: tuple[Path, ...]


@dataclass(frozen=True)
class NamedFiles:
    """What the settings named when the study was planned."""

    #: The digest of each path that a word may name. It is empty where nothing exists.
    contents: dict[Path, str] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()
    #: The words that are paths: each names something that exists, or has a slash or an ending.
    paths: dict[str, NamedPath] = field(default_factory=dict)

    def first_changed(self) -> Path | None:
        counted = ((path, was) for path, was in self.contents.items() if was != NOT_COUNTED)
        return next((path for path, was in counted if content_of(path, self.outputs) != was), None)

    def digests(self) -> dict[str, str]:
        """A digest for the name of each path, without the folders that lead to it."""
        found: dict[str, str] = {}
        for name, places in self.paths.values():
            content = next(filter(None, map(self.contents.get, places)), "")
            is_new = found.setdefault(name, content) == content
            found[name] = content if is_new else digest([found[name], content])
        return found

    def without_folders(self, settings: dict[str, Any]) -> Any:
        """The settings in a form that is the same from any current folder."""
        names = {
            word: name
            for word, (name, places) in self.paths.items()
            if Path(word).is_absolute() or any(map(self.contents.get, places))
        }

        def shortened(text: str) -> str:
            if getattr(text, "secrets", None):  # it must keep the mark that hides them
                return text
            for word, name in names.items():
                text = text.replace(word, name)
            return text

        return map_text(settings, shortened)


def named_files(
    texts: Sequence[str],
    starts: Sequence[Path | None],
    outputs: tuple[str, ...],
    read_content: ContentReader,
    secret_words: Collection[str],
) -> NamedFiles:
    """A relative path is looked for in each folder of `starts`, where None is the current one."""
    contents, paths = dict[Path, str](), {}
    for text in texts:
        if 0 < len(text) < _LONGEST_PATH and "\0" not in text:
            places = tuple(dict.fromkeys(absolute(text, start) for start in starts))
            contents |= {path: read_content(path, outputs) for path in places}
            if any(map(contents.get, places)) or looks_like_path(text):
                name = HIDDEN if text in secret_words else places[0].name
                paths[text] = NamedPath(name, places)
    return NamedFiles(contents, outputs, paths)


def content_of(path: Path, outputs: tuple[str, ...]) -> str:
    """The digest of a file, or of all files in a folder. It is empty if there are none."""
    # The current folder holds the results too, so it always changes.
    if _is_output(path, outputs) or Path.cwd().is_relative_to(path):
        return NOT_COUNTED
    if not os.path.isdir(path):  # noqa: PTH112 (Path raises for a name that is too long)
        return file_digest(path)
    files = {each.relative_to(path).as_posix(): file_digest(each) for each in _files(path, outputs)}
    return digest(files) if files else ""


def _is_output(path: Path, outputs: tuple[str, ...]) -> bool:
    return any(path.match(each) or path == absolute(each) for each in outputs)


def _files(folder: Path, outputs: tuple[str, ...]) -> list[Path]:
    files, size = [], 0
    for file in _walk(folder, outputs):
        files.append(file)
        size += file.stat().st_size
        if len(files) > MAX_FILES or size > MAX_BYTES:
            raise HexlabError(
                f"{short_path(folder)} has more than {MAX_FILES:,} files or 2 GB, which is past "
                f"the limit for a player's input.\nName a smaller folder, or list it in {OUTPUTS}."
            )
    return files


def _walk(folder: Path, outputs: tuple[str, ...]) -> Iterator[Path]:
    """Run folders, hidden files and Python's caches are left out."""

    def counts(path: Path) -> bool:
        return not (path.name.startswith((".", "__pycache__")) or _is_output(path, outputs))

    seen = set()  # a link may lead back
    for parent, folders, names in os.walk(folder, followlinks=True):
        if {"run.json", "games.jsonl"} <= set(names) or os.path.realpath(parent) in seen:
            folders.clear()
            continue
        seen.add(os.path.realpath(parent))
        folders[:] = sorted(name for name in folders if counts(Path(parent, name)))
        files = (Path(parent, name) for name in names)
        yield from (file for file in files if counts(file) and file.is_file())
