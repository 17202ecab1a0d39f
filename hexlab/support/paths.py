"""Paths as they are stored. A stored path must not name the user, nor break when the project moves.

In a YAML file, `${here}` stands for the file's own folder and `${home}` for the home folder.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path

HERE, HOME = "${here}", "${home}"
#: The folders of an absolute path. Between quotes they may have spaces.
_FOLDERS = re.compile(
    r"""(?<=["'])(?:/|[A-Za-z]:[/\\]|\\\\)[^"'\n]*[/\\]"""
    r"""|(?<![^\s=(\[])(?:/|[A-Za-z]:[/\\])[^\s"']*\w[/\\]"""
)
_MARK = re.compile(r"(?<!\\)\$\{(here|home)\}((?:/\.\.(?=/|$))*)")


def absolute(path: str | os.PathLike[str], folder: Path | None = None) -> Path:
    """Expand `~`, and start a relative path from `folder`. Links are not followed."""
    return Path(os.path.abspath(Path(folder or "", os.path.expanduser(path))))  # noqa: PTH100, PTH111


def looks_like_path(text: str) -> bool:
    """Whether it has a slash or an ending. A bare word may be a file's name by chance."""
    return bool(re.search(r"[/\\]|\.[a-zA-Z]\w*$", text))


def short_path(path: Path, start: Path | None = None) -> str:
    """The path from `start`, which is the current folder by default, or else from `~`."""
    start, home = absolute(start or ""), absolute("~")
    shared = next((each for each in (start, *start.parents) if path.is_relative_to(each)), None)
    if shared != start and path.is_relative_to(home) and not (shared and home in shared.parents):
        return Path("~", path.relative_to(home)).as_posix()
    if shared is None or shared == shared.parent:  # another drive, or a folder of the system
        return path.as_posix()
    return Path(os.path.relpath(path, start)).as_posix()


def with_short_paths(text: str) -> str:
    """The text, with the paths in it written from the current folder."""
    return _rewritten(text, short_path)


def without_long_paths(message: str) -> str:
    """A message that names neither the current folder nor the home folder."""
    return _inside(message, short_path).replace(f" .{os.sep}", " ").removeprefix(f".{os.sep}")


def without_absolute_paths(message: str) -> str:
    """A message to publish. A path outside the current and the home folder keeps its last part."""
    return _FOLDERS.sub(".../", without_long_paths(message))


def with_marks(text: str, folder: Path) -> str:
    """The text as a YAML file in `folder` stores it."""

    def marked(path: Path) -> str:
        short = short_path(path, folder)
        if short.partition("/")[0] == "~":
            return HOME + short[1:]
        return short if Path(short).is_absolute() else f"{HERE}/{short}"

    return _rewritten(text, marked)


def without_marks(text: str, folder: Path) -> str:
    """The text that `with_marks` was given."""

    def path(mark: re.Match[str]) -> str:
        return str(absolute(f".{mark[2]}", folder if mark[1] == "here" else absolute("~")))

    return _MARK.sub(path, text)


def _rewritten(text: str, written: Callable[[Path], str]) -> str:
    """Rewrite text that is a path, or else the folders that start a path inside the text."""
    if os.path.isabs(text) and "\n" not in text:  # noqa: PTH117
        short = written(path := absolute(text))
        return text if short == path.as_posix() else short
    return _inside(text, written)


def _inside(text: str, written: Callable[[Path], str]) -> str:
    for folder in absolute(""), absolute("~"):
        if folder != folder.parent:
            parts = re.split(rf"(?<![\w/.]){re.escape(str(folder))}(?=[/\\])", text)
            text = written(folder).join(parts)
    return text
