"""How a player's code travels to another process."""

import io
import pickle
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import cloudpickle

from hexlab.identity.fingerprint import Fingerprint
from hexlab.identity.module_space import ModuleSpace
from hexlab.identity.reading import place_of
from hexlab.identity.snapshot import Snapshot, install, take_snapshot
from hexlab.identity.sources import Source
from hexlab.support.digests import digest
from hexlab.support.user_functions import is_jitted


@dataclass(frozen=True, eq=False)
class Bundle:
    """All that a process needs to import a player's modules as they were fingerprinted."""

    #: A digest of the other fields. A process holds only one bundle with the same token.
    token: str
    path: tuple[str, ...]
    folder: Path | None
    sources: dict[str, Source]
    snapshot: Snapshot

    def __reduce__(self) -> tuple[Any, ...]:
        return _only_bundle, (self.token, self.path, self.folder, self.sources, self.snapshot)


_bundles: WeakValueDictionary[str, Bundle] = WeakValueDictionary()
#: The bundles that have been imported in this process, by their token and their user.
_spaces: dict[tuple[str, str], ModuleSpace] = {}


def _only_bundle(token: str, *fields: Any) -> Bundle:
    return _bundles.get(token) or _bundles.setdefault(token, Bundle(token, *fields))


class Packed(NamedTuple):
    """A value that holds the user's code. Nothing of that is imported until it is unpacked."""

    bundle: Bundle
    pickled: bytes

    def unpack(self, user: str) -> tuple[ModuleSpace, Any]:
        """Return the value and its modules. Each `user` gets modules of its own."""
        bundle = self.bundle
        if not (space := _spaces.get((bundle.token, user))):
            space = ModuleSpace(bundle.path, bundle.folder, bundle.sources)
            with space.running():
                install(bundle.snapshot)
            _spaces[bundle.token, user] = space
        with space.running():
            return space, pickle.loads(self.pickled)


def forget_unpacked_modules() -> None:
    _spaces.clear()


class Packer:
    """It packs values that hold the code of one fingerprint.

    With `is_as_imported`, no script has run that could have replaced a value of a module.
    """

    def __init__(self, space: ModuleSpace, found: Fingerprint, *, is_as_imported: bool) -> None:
        self._space, self._found, self._is_as_imported = space, found, is_as_imported

    @cached_property
    def bundle(self) -> Bundle:
        """It is made only when needed, since a script's values may not all be picklable."""
        space = self._space
        with space.entered():
            snapshot = take_snapshot(self._found, is_as_imported=self._is_as_imported)
            path = tuple(sys.path)
        sources = dict(space.sources.by_name)
        facts = path, space.folder, sorted(sources.items()), self._found.digest, snapshot.digests
        token = digest(repr(facts))
        return _only_bundle(token, path, space.folder, sources, snapshot)

    def pack(self, value: object) -> Packed:
        with self._space.entered():
            _CodePickler(file := io.BytesIO()).dump(value)
        return Packed(self.bundle, file.getvalue())


class _CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a module's jitted function by its name. Numba would send all that it refers to."""

    def reducer_override(self, value: Any) -> Any:
        place = place_of(value) if is_jitted(value) else None
        if place and place.module != "__main__":
            return place.path
        return super().reducer_override(value)


def dumps_without(task: object, sent: Collection[Bundle]) -> bytes:
    """Pickle a task for a process that has been sent these bundles, and still holds them."""

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, Bundle) and value in sent:
                return _only_bundle, (value.token,)
            return super().reducer_override(value)

    Pickler(file := io.BytesIO()).dump(task)
    return file.getvalue()
