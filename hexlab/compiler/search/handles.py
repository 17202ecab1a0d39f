"""A class whose methods are written once, and serve both compiled code and plain Python.

In compiled code, its instance is a pointer to a struct, and its methods are compiled into the
caller. In plain Python, its instance holds that pointer, and calls compiled copies of its methods.
"""

import ctypes
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial, wraps
from types import FunctionType
from typing import Any, ClassVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    box,
    lower_getattr_generic,
    models,
    overload,
    overload_method,
    register_model,
    unbox,
)

from hexlab.identity.source import SOURCE
from hexlab.kernels.compilation import compile_part

_OPTIONS = {"error_model": "numpy", "boundscheck": False}


def runs_in_python(method: Callable[..., Any]) -> Any:
    """Mark a method that plain Python runs as it is written. Any other is compiled first."""
    vars(method)["runs_in_python"] = True
    return method


class HandleType(types.Type):  # type: ignore[misc]
    """Each handle has a subclass at module level, since Numba's cache stores a type by its name."""


class Handle:
    """The base of such a class. In a method, `self._state` is the struct."""

    _numba_type_: ClassVar[Any]
    _layout: ClassVar[np.dtype[Any]]

    def __init__(self, address: int) -> None:
        self._address = address

    @cached_property
    def _state(self) -> Any:
        memory = (ctypes.c_char * self._layout.itemsize).from_address(self._address)
        return np.frombuffer(memoryview(memory), self._layout).view(np.recarray)[0]

    @classmethod
    def register(cls, kind: type[HandleType], layout: Any, arrays: Mapping[str, bool]) -> Any:
        """Teach Numba the class, and return its Numba type.

        `arrays` has the fields that are attributes too, each with whether it may be written.
        """
        cls._numba_type_, cls._layout = kind(cls.__name__), layout
        register_model(kind)(models.OpaqueModel)
        _register_attributes(kind, layout, arrays)
        _register_conversions(kind, cls)
        for name, method in list(vars(cls).items()):
            if isinstance(method, FunctionType):
                options = _OPTIONS | {"forceinline": True}
                if name == "__len__":
                    overload(len, jit_options=options)(_giving_for(kind, method))
                else:
                    overload_method(kind, name, jit_options=options)(giving(method))
                if not vars(method).get("runs_in_python"):
                    setattr(cls, name, _calling_compiled(method))
        for name, is_writable in arrays.items():
            setattr(cls, name, view := cached_property(partial(_view, name, is_writable)))
            view.__set_name__(cls, name)
        return cls._numba_type_


def _view(name: str, is_writable: bool, handle: Handle) -> Any:
    array = np.asarray(handle._state[name])
    array.flags.writeable = is_writable
    return array


def giving(method: Callable[..., Any]) -> Any:
    """Numba asks a function of the same signature for the code of a method."""
    return wraps(method)(lambda *_, **__: method)


def _giving_for(kind: type[HandleType], method: FunctionType) -> Any:
    return lambda self: method if isinstance(self, kind) else None


def _calling_compiled(method: FunctionType) -> Any:
    @cache
    def compiled() -> Any:
        key = f"{method.__qualname__}-{SOURCE}"
        return compile_part(partial(numba.njit, **_OPTIONS), method, key)

    @wraps(method)
    def call(*arguments: Any, **named: Any) -> Any:
        named = {name: _as_array(value) for name, value in named.items()}
        return compiled()(*map(_as_array, arguments), **named)

    return call


def _as_array(value: Any) -> Any:
    return np.array(value or np.empty(0, int)) if isinstance(value, list) else value


def _register_attributes(kind: type[HandleType], layout: Any, arrays: Mapping[str, bool]) -> None:
    struct = numba.from_dtype(layout)
    attributes = {"_state": struct} | {
        name: types.Array(struct.typeof(name).dtype, 1, "C", readonly=not is_writable)
        for name, is_writable in arrays.items()
    }

    @infer_getattr
    class Attributes(AttributeTemplate):  # type: ignore[misc]
        key = kind

        def generic_resolve(self, _: Any, name: str) -> Any:
            return attributes.get(name)

    @lower_getattr_generic(kind)  # type: ignore[untyped-decorator]
    def read(context: Any, builder: Any, _: Any, pointer: Any, name: str) -> Any:
        state = builder.bitcast(pointer, context.get_value_type(struct))
        if name == "_state":
            return state
        return context.get_getattr(struct, name)(context, builder, struct, state, name)


def _register_conversions(kind: type[HandleType], cls: type[Handle]) -> None:
    """Let an instance pass between plain Python and compiled code, in both directions."""

    @unbox(kind)  # type: ignore[untyped-decorator]
    def to_pointer(_: Any, instance: Any, call: Any) -> Any:
        address = call.pyapi.object_getattr_string(instance, "_address")
        pointer = call.pyapi.long_as_voidptr(address)
        call.pyapi.decref(address)
        return NativeValue(pointer)

    @box(kind)  # type: ignore[untyped-decorator]
    def to_instance(_: Any, pointer: Any, call: Any) -> Any:
        python = call.pyapi
        address = python.long_from_longlong(call.builder.ptrtoint(pointer, ir.IntType(64)))
        constructor = python.unserialize(python.serialize_object(cls))
        instance = python.call_function_objargs(constructor, [address])
        python.decref(address)
        python.decref(constructor)
        return instance
