"""Making a worker play exactly the players that were fingerprinted.

A worker imports the user's modules afresh, so it misses what a script has set in them. It therefore
compares each named value with the snapshot, and takes the snapshot's value where they differ.
"""

import inspect
import io
import pickle
import sys
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import cloudpickle

from hexlab.errors import HexlabError
from hexlab.identity.compiled import drop_stale_code
from hexlab.identity.fingerprint import Fingerprint, fingerprint
from hexlab.identity.modules import is_users_module, package_of
from hexlab.identity.reading import Place, read
from hexlab.identity.source import SOURCE

_MISSING = object()
_IMMUTABLE = int, float, str, bytes, tuple, type(None)
#: A larger value that no script has set, such as a model, is only compared and is not sent.
_MOST_SENT_BYTES = 4 * 10**6


class _Sent(NamedTuple):
    """One value, with all the places that hold this very object."""

    places: dict[Place, str]  # with its digest at each
    own_packages: frozenset[str]
    #: None if the value cannot be pickled. The worker's own import must then give the same.
    pickled: bytes | None


@dataclass(frozen=True)
class Snapshot:
    values: tuple[_Sent, ...]
    source: str = SOURCE

    @property
    def digests(self) -> list[tuple[Place, str]]:
        return sorted(each for sent in self.values for each in sent.places.items())


def take_snapshot(players: Fingerprint, *, is_as_imported: bool) -> Snapshot:
    """With `is_as_imported`, no script has run that could have replaced a value of a module."""
    values: dict[object, _Sent] = {}
    waiting, imported_late = [(players, is_as_imported)], set[str]()
    for found, may_import in waiting:  # it grows meanwhile
        # A value comes after the code that uses it. Going backwards names the value at fault.
        for place, value in reversed(found.values.items()):
            key = place if isinstance(value, _IMMUTABLE) else id(value)
            if key not in values:
                pickled = _pickled(place, value, may_import=may_import or inspect.isroutine(value))
                is_too_large = is_as_imported and len(pickled or b"") > _MOST_SENT_BYTES
                values[key] = _Sent({}, found.own_packages, None if is_too_large else pickled)
            if place.module != "__main__":  # a script's own code travels with the player
                values[key].places[place] = found.named[place].digest
        # A script may have set values in a module that a function imports only when it runs.
        for name in set() if is_as_imported else found.late_imports - imported_late:
            if name in sys.modules and is_users_module(name, found.own_packages):
                imported_late.add(name)
                waiting.append((fingerprint(sys.modules[name]), True))
    return Snapshot(tuple(sent for sent in values.values() if sent.places))


def install(snapshot: Snapshot) -> None:
    """Import the player's modules and set their values. Call it before unpickling the player."""
    if snapshot.source != SOURCE:
        raise HexlabError("hexlab's source on a worker differs from the source that began this run")
    if dispatchers := sys.modules.get("numba.core.dispatcher"):
        dispatchers.Dispatcher._memo.clear()  # or Numba would reuse an earlier run's function
    present = (sent for sent in snapshot.values if all(map(_can_import, sent.places)))
    functions = set()
    for sent in sorted(present, key=_depth, reverse=True):  # members come before their classes
        functions.update(read(_made_equal(sent), min(sent.places), sent.own_packages).remembering)
    drop_stale_code(functions)


def _can_import(place: Place) -> bool:
    return place.module in sys.modules or find_spec(package_of(place.module)) is not None


def _depth(sent: _Sent) -> int:
    return max(place.path.count(".") for place in sent.places)


def _made_equal(sent: _Sent) -> object:
    """The value at the places, after it has been set to the sent one if it was different."""
    try:
        own = []
        for place in sent.places:
            import_module(place.module)
            own.append(vars(place.owner()).get(place.name, _MISSING))
        is_one = all(each is own[0] for each in own)
        if is_one and read(own[0], place, sent.own_packages).digest == sent.places[place]:
            return own[0]
        value = own[0] if sent.pickled is None else pickle.loads(sent.pickled)
        # A class is pickled by its name, which gives the worker's own class again.
        if sent.pickled is None or (is_one and value is own[0]):
            raise ValueError(
                "importing its module gives another value. If the file has been edited, restart "
                "Python. If the value is random, seed it or create it in prepare()"
            )
        for place in sent.places:
            setattr(place.owner(), place.name, value)
    except Exception as error:
        raise HexlabError(f"{place} cannot be sent to a worker: {error}") from error
    return value


def _pickled(place: Place, value: object, *, may_import: bool) -> bytes | None:
    file = io.BytesIO()
    try:
        _Pickler(file).dump(value)
    except Exception as error:  # a class's own `__reduce__` can raise anything
        if may_import:
            return None
        raise HexlabError(
            f"{place} cannot be sent to a worker: {error}.\n"
            "Create it in prepare() or in a function with @functools.cache, or give jobs=1."
        ) from error
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a module's functions as code, since the file may have been edited since its import."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and _is_of_users_module(value):
            names = "__defaults__", "__kwdefaults__", "__qualname__"
            state = vars(value), {name: getattr(value, name) for name in names}
            return (
                _function,
                (value.__code__, value.__globals__["__name__"], value.__closure__),
                state,
            )
        if isinstance(value, staticmethod | classmethod):
            return type(value), (value.__func__,)
        return super().reducer_override(value)


def _is_of_users_module(function: FunctionType) -> bool:
    name = function.__globals__.get("__name__", "")
    is_imported = getattr(sys.modules.get(name), "__dict__", None) is function.__globals__
    return is_imported and name != "__main__" and is_users_module(name)


def _function(code: CodeType, module: str, closure: Any) -> FunctionType:
    return FunctionType(code, vars(import_module(module)), closure=closure)
