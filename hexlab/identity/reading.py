"""The digest of one value in memory, and the user's named values that it refers to.

A global or a class attribute is not followed here. It is only noted as a `Place`, and is read on
its own. So hexlab can say which value has changed, and can set that value in a worker.
"""

import copyreg
import ctypes
import hashlib
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, reduce
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from hexlab.identity.bytecode import outline
from hexlab.identity.modules import FIXED_PACKAGES, is_users_module, package_of
from hexlab.support.paths import short_path
from hexlab.support.user_functions import declared_types, is_jitted

_GENERATORS = random.Random, np.random.Generator, np.random.RandomState
#: Numba copies a smaller array into the compiled code, and refers to a larger one by its address.
_MOST_FROZEN_BYTES = 10**6


class Place(NamedTuple):
    """A name in one of the user's modules, such as `NOISE` or `Bot.depth`."""

    module: str
    path: str

    def __str__(self) -> str:
        return self.path if self.module == "__main__" else f"{self.module}.{self.path}"

    def owner(self) -> Any:
        """The module or class that holds the value."""
        return reduce(getattr, self.path.split(".")[:-1], sys.modules[self.module])

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass
class Reading:
    digest: str = ""
    places: dict[Place, object] = field(default_factory=dict)
    #: The modules that its functions import only when they run.
    imports: set[str] = field(default_factory=set)
    #: The user's functions that keep compiled code or results: jitted and cached ones.
    remembering: list[Any] = field(default_factory=list)
    #: The digests of its arrays.
    arrays: list[str] = field(default_factory=list)
    #: Whether it holds anything but jitted functions and the constants that Numba can freeze.
    has_plain_python: bool = False
    #: Whether Numba's code for it is valid only in this process.
    has_addresses: bool = False


def read(value: object, place: Place | None, own_packages: frozenset[str]) -> Reading:
    """Read the value that is at `place`, or else a value that has no name."""
    reader = _Reader(place, own_packages)
    if place and place.name == place.path and isinstance(value, ModuleType):
        # The code that uses a global module says which of its names count.
        value = reader.name_only(value.__name__, value.__name__)
    elif place and isinstance(value, type) and reader.is_users(value.__module__):
        value = value.__module__, value.__qualname__, reader.class_body(value)
    reader.found.digest = reader.digest(value)
    return reader.found


class _Reader:
    def __init__(self, place: Place | None, own_packages: frozenset[str]) -> None:
        self.found, self._place, self._own_packages = Reading(), place, own_packages

    def is_users(self, module: object) -> bool:
        return is_users_module(str(module), self._own_packages)

    def digest(self, start: object) -> str:
        """It keeps a stack of its own, since data can be nested deeper than Python can recurse."""
        whole, waiting = hashlib.sha256(), [start]
        seen: dict[int, tuple[int, object]] = {}  # it holds the object, so its id stays its own
        while waiting:
            value = waiting.pop()
            if isinstance(value, str | Path):
                whole.update(ascii(self._text(value)).encode())
            elif isinstance(value, int | float | complex | bytes | None):
                whole.update(ascii([hex(value) if type(value) is int else value]).encode())
            elif isinstance(value, tuple) and not hasattr(value, "_fields"):
                waiting += [*reversed(value), len(value), "tuple"]
            elif id(value) in seen:
                waiting += [seen[id(value)][0], "again"]
            else:
                seen[id(value)] = len(seen), value
                waiting += [self._parts(value), type(value).__name__]
        return whole.hexdigest()[:12]

    def _text(self, text: str | Path) -> str:
        """An absolute path counts from its module's folder, so that a project can be moved."""
        file = self._place and getattr(sys.modules[self._place.module], "__file__", None)
        if file and str(text).startswith(Path(file).anchor or "/"):
            return short_path(Path(text), Path(file).parent)
        return str(text)

    def _parts(self, value: Any) -> tuple[object, ...]:
        if isinstance(value, ModuleType):
            return self._whole_module(value)
        if isinstance(value, type):
            return self._class(value)
        if callable(value) and (place := place_of(value)):
            if not self.is_users(place.module):
                return self.name_only(*place)
            self.found.places[place] = value
        if isinstance(value, FunctionType):
            return self._function(value)
        if is_jitted(value):
            return self._jitted(value)
        if isinstance(value, tuple):
            return value._fields, *value  # type: ignore[attr-defined]
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            is_frozen = value.nbytes <= _MOST_FROZEN_BYTES and value.flags.forc
            self.found.has_addresses |= not is_frozen
            return self._array(value)
        if type(value).__module__.startswith("numba.core.types"):
            return (value.name,)
        self.found.has_plain_python = True
        return self._data(value)

    def _array(self, array: Any) -> tuple[object, ...]:
        self.found.arrays.append(hashlib.sha256(array.tobytes()).hexdigest())
        return array.shape, str(array.dtype), self.found.arrays[-1]

    def name_only(self, module: str, name: str) -> tuple[object, ...]:
        """hexlab does not look into a library."""
        is_known = package_of(module) in FIXED_PACKAGES or self.is_users(module)
        self.found.has_plain_python |= not is_known
        return module, name

    def _data(self, value: Any) -> tuple[object, ...]:
        if type(value) in (set, frozenset):
            return tuple(sorted(map(self.digest, value)))
        if type(value) in (list, dict, MappingProxyType):
            return tuple(value.items() if isinstance(value, Mapping) else value)
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, cached_property):
            return (value.func,)
        if isinstance(value, staticmethod | classmethod):
            return (value.__func__,)
        is_wrapper = callable(value) and "__wrapped__" in getattr(value, "__dict__", ())
        if is_wrapper and not self.is_users(type(value).__module__):
            if hasattr(value, "cache_clear"):
                self.found.remembering.append(value)
            return (value.__wrapped__,)
        # The following values differ from one process to the next, although they act the same.
        if self._place and isinstance(value, _GENERATORS):
            return ()
        if isinstance(value, ctypes.CDLL):
            return (value._name,)
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            dense = value.detach().cpu().to_dense().contiguous()
            return tuple(dense.shape), dense.reshape(-1).view(torch.uint8).numpy()
        return _pickled_parts(value)

    def _class(self, cls: type) -> tuple[object, ...]:
        if not self.is_users(cls.__module__):
            version = (
                getattr(cls, "version", None) if cls.__module__.startswith("hexlab.") else None
            )
            return self.name_only(cls.__module__, cls.__qualname__), version, cls.__bases__
        if place := place_of(cls):
            self.found.places[place] = cls
            return place.module, place.path
        return cls.__module__, cls.__qualname__, self.class_body(cls)

    def class_body(self, cls: type) -> tuple[object, ...]:
        self.found.has_plain_python = True
        if hasattr(cls, "_ctor") and hasattr(cls, "class_type"):  # Numba's jitclass
            return cls.__bases__, repr(cls.class_type.struct)
        members = {name: each for name, each in vars(cls).items() if _is_own_member(name, each)}
        fields = getattr(cls, "__pydantic_fields__", {})
        frame = cls.__bases__, {name: each.default for name, each in fields.items()}
        if not (place := place_of(cls)):
            return frame, members
        for name, member in members.items():
            self.found.places[Place(place.module, f"{place.path}.{name}")] = member
        return frame, sorted(members)

    def _jitted(self, function: Any) -> tuple[object, ...]:
        plain, options = function.py_func, function.targetoptions
        self.found.remembering.append(function)
        self.found.has_plain_python |= bool(options.get("forceobj"))
        how = repr([sorted(options.items()), function.locals, declared_types(function)])
        return how, self._code_and_values(plain)

    def _function(self, function: FunctionType) -> tuple[object, ...]:
        module = str(function.__globals__.get("__name__"))
        if not self.is_users(module):
            return self.name_only(module, function.__qualname__), _closure(function)
        self.found.has_plain_python = True
        return self._code_and_values(function), vars(function)

    def _code_and_values(self, function: FunctionType) -> tuple[object, ...]:
        keyword_defaults = tuple((function.__kwdefaults__ or {}).items())
        code = self._code(function.__code__, function.__globals__)
        # A table is handed to the function, so even a large one leaves no address in its code.
        defaults = function.__defaults__ and tuple(
            self._array(each) if _is_table(each) else each for each in function.__defaults__
        )
        return code, defaults, keyword_defaults, _closure(function)

    def _code(self, code: CodeType, scope: dict[str, Any]) -> tuple[object, ...]:
        found, used = outline(code), list[object]()
        for name, *attributes in found.globals:
            used += self._global(scope, name, attributes)
        for module in found.imports:
            with suppress(ImportError):  # a relative import outside a package
                self.found.imports.add(resolve_name(module, scope.get("__package__")))
        # Numba's `objmode` runs plain Python inside a jitted function.
        self.found.has_plain_python |= any("objmode" in names for names in found.globals)
        return found.digest, *used

    def _global(self, scope: dict[str, Any], name: str, attributes: list[str]) -> list[object]:
        """What an expression such as `params.SIGN` refers to."""
        if name in ("globals", "eval") and name not in scope:
            return self._all_in(scope)
        if name not in scope or (name.startswith("__") and name.endswith("__")):
            return []
        used, value = self._named(scope, name), scope[name]
        if not (isinstance(value, ModuleType) and self.is_users(value.__name__)):
            return used
        if not attributes:  # the module itself is handed on, so any of its names may be used
            return [*used, value]
        return used + self._global(vars(value), attributes[0], attributes[1:])

    def _whole_module(self, module: ModuleType) -> tuple[object, ...]:
        used = self._all_in(vars(module)) if self.is_users(module.__name__) else []
        return self.name_only(module.__name__, ""), *used

    def _all_in(self, scope: dict[str, Any]) -> list[object]:
        return [each for name in sorted(scope) for each in self._global(scope, name, [])]

    def _named(self, scope: dict[str, Any], name: str) -> list[object]:
        """Note the name as a place. If its module cannot be imported, the value is read here."""
        module = sys.modules.get(scope.get("__name__", ""))
        if module is None or vars(module) is not scope:
            return [name, scope[name]]
        self.found.places[Place(module.__name__, name)] = scope[name]
        return []


def _is_table(default: object) -> bool:
    return isinstance(default, np.ndarray) and not default.dtype.hasobject


def _pickled_parts(value: Any) -> tuple[object, ...]:
    """What pickle would store. A lock or an open file, for example, gives nothing."""
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        parts = reducer(value) if reducer else value.__reduce_ex__(2)
    except Exception:
        return ()
    if isinstance(parts, str):
        return (parts,)
    return tuple(tuple(each) if isinstance(each, Iterator) else each for each in parts)


def place_of(value: Any) -> Place | None:
    """None if the value cannot be found under its own name, as when a function has made it."""
    with suppress(Exception):  # an object's `__getattr__` can raise anything
        place = Place(value.__module__, value.__qualname__)
        if vars(place.owner())[place.name] is value:
            return place
    return None


def _is_own_member(name: str, member: object) -> bool:
    """Python and some libraries add their own entries to a class, such as caches."""
    if name in ("__annotate__", "__annotate_func__"):  # from Python 3.14 on
        return False
    return isinstance(member, FunctionType) or not (name.endswith("__") or name.startswith("_abc_"))


def _closure(function: FunctionType) -> tuple[object, ...]:
    contents = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # an empty cell
            contents.append(cell.cell_contents)
    return tuple(contents)
