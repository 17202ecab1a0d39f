"""Recipes for fresh players that can be sent to another process."""

import sys
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import cloudpickle

from hexlab.players.protocol import Player


@dataclass(frozen=True)
class FromClass:
    """`folder` holds the user's modules; a worker on the same machine imports them from there."""

    cls: type
    settings: dict[str, Any]
    folder: Path | None = None

    def __call__(self) -> Player:
        return cast(Player, self.cls(**deepcopy(self.settings)))


@dataclass(frozen=True)
class FromObject:
    """Each game gets its own copy of the object as it was handed in."""

    pickled: bytes

    def __call__(self) -> Player:
        return cast(Player, cloudpickle.loads(self.pickled))


def modules_in(folder: Path) -> dict[str, Path]:
    """The loaded modules that were imported from `folder`, by name."""
    found = {}
    for name, module in list(sys.modules.items()):
        known = getattr(module, "__dict__", {})
        file = known.get("__file__") or _namespace_folder(known)
        top = name.partition(".")[0]
        if file and top not in ("hexlab", "__main__") and str(file).startswith(str(folder / top)):
            found[name] = Path(file)
    return found


def _namespace_folder(module: dict[str, Any]) -> str | None:
    """A folder without `__init__.py` is a package too."""
    with suppress(KeyError, TypeError):
        return next(iter(module["__path__"]), None)
    return None
