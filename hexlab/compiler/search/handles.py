"""A Python class whose methods compiled code can call. Its instance is a pointer to a struct."""

from collections.abc import Mapping
from functools import wraps
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, models, overload_method, register_model

_OPTIONS = {"forceinline": True, "error_model": "numpy", "boundscheck": False}


def handle_type(cls: type, layout: np.dtype[Any], arrays: Mapping[str, bool]) -> Any:
    """The Numba type. In a method, `self._state` is the struct.

    `arrays` has the fields that are attributes too, each with whether it may be written.
    """
    struct = numba.from_dtype(layout)
    handle = type(cls.__name__, (types.Type,), {})
    register_model(handle)(models.OpaqueModel)
    attributes = {"_state": struct} | {
        name: types.Array(struct.typeof(name).dtype, 1, "C", readonly=not is_writable)
        for name, is_writable in arrays.items()
    }

    @infer_getattr
    class Attributes(AttributeTemplate):  # type: ignore[misc]
        key = handle

        def generic_resolve(self, _: Any, name: str) -> Any:
            return attributes.get(name)

    @lower_getattr_generic(handle)  # type: ignore[untyped-decorator]
    def read(context: Any, builder: Any, _: Any, pointer: Any, name: str) -> Any:
        state = builder.bitcast(pointer, context.get_value_type(struct))
        if name == "_state":
            return state
        return context.get_getattr(struct, name)(context, builder, struct, state, name)

    for name, method in vars(cls).items():
        if isinstance(method, FunctionType):
            overload_method(handle, name, jit_options=_OPTIONS)(_giving(method))
    return handle(cls.__name__)


def _giving(method: FunctionType) -> Any:
    """Numba asks a function of the same signature for the code of a method."""
    return wraps(method)(lambda *_, **__: method)
