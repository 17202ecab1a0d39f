"""Making a worker play exactly the players that were fingerprinted.

A worker imports the user's modules afresh, so it misses what a script has set in them. It therefore
compares each named value with the snapshot, and takes the snapshot's value where they differ.
"""

import inspect
import io
import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from types import CodeType, FunctionType
from typing import Any, NamedTuple
from uuid import uuid4

import cloudpickle

from hexlab.errors import HexlabError
from hexlab.identity.compiled import drop_stale_code
from hexlab.identity.fingerprint import Fingerprint
from hexlab.identity.modules import is_users_module, package_of
from hexlab.identity.reading import Place, read
from hexlab.identity.source import SOURCE

_MISSING = object()


class _Sent(NamedTuple):
    digest: str
    own_packages: frozenset[str]
    #: None if the value cannot be pickled. The worker's own import must then give the same.
    pickled: bytes | None


@dataclass(frozen=True)
class Snapshot:
    values: dict[Place, _Sent] = field(default_factory=dict)
    source: str = SOURCE
    token: str = field(default_factory=lambda: uuid4().hex)

    @property
    def modules(self) -> set[str]:
        return {place.module for place in self.values}


#: The snapshot that this process has installed last.
installed: Snapshot | None = None


def take_snapshot(fingerprints: Iterable[Fingerprint], *, is_as_imported: bool) -> Snapshot:
    """With `is_as_imported`, no script has run that could have replaced a value of a module."""
    values: dict[Place, _Sent] = {}
    for found in fingerprints:
        # A value comes after the code that uses it. Going backwards names the value at fault.
        for place, value in reversed(found.values.items()):
            if place not in values:
                may_import = is_as_imported or inspect.isroutine(value)
                pickled = _pickled(place, value, may_import=may_import)
                values[place] = _Sent(found.named[place].digest, found.own_packages, pickled)
    # The code of a script or a notebook travels with each task.
    return Snapshot({place: each for place, each in values.items() if place.module != "__main__"})


def install(snapshot: Snapshot) -> None:
    """To be called in a worker, before it unpickles a player."""
    global installed
    if installed and installed.token == snapshot.token:
        return
    if snapshot.source != SOURCE:
        raise HexlabError("a worker has another source of hexlab than the one that began this run")
    if dispatchers := sys.modules.get("numba.core.dispatcher"):
        dispatchers.Dispatcher._memo.clear()  # or Numba would reuse an earlier run's function
    # A cluster's worker may lack the user's files. It gets those modules with each task.
    present = {name for name in snapshot.modules if _can_import(name)}
    places = [place for place in snapshot.values if place.module in present]
    jitted = set()
    for place in sorted(places, key=lambda each: -each.path.count(".")):  # members before classes
        sent = snapshot.values[place]
        jitted.update(read(_made_equal(place, sent), place, sent.own_packages).jitted)
    drop_stale_code(jitted)
    installed = snapshot


def _can_import(module: str) -> bool:
    return module in sys.modules or find_spec(package_of(module)) is not None


def _made_equal(place: Place, sent: _Sent) -> object:
    """The value at the place, after it has been set to the sent one if it was different."""
    try:
        import_module(place.module)
        own = vars(place.owner()).get(place.name, _MISSING)
        if read(own, place, sent.own_packages).digest == sent.digest:
            return own
        # A class is pickled by its name, which gives the worker's own class again.
        if sent.pickled is None or (value := pickle.loads(sent.pickled)) is own:
            raise ValueError("importing its module gives another value. Has the file been edited?")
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
