"""How kernels are compiled, and cached so that it happens once."""

import hashlib
import logging
import os
import pkgutil
import tempfile
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from hexlab.errors import HexlabError

Function = TypeVar("Function", bound=Callable[..., Any])

# No fast-math: a seed must give the same game on every processor.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ENGINE = Path(__file__).parent
_entry_points: list[tuple[Any, tuple[Any, ...]]] = []


def kernel(function: Function) -> Function:
    """A function that only other kernels call."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inlined(function: Function) -> Function:
    """A kernel that is copied into its callers, for the innermost loops."""
    compiled = numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, compiled)


def entry_point(*arguments: Any) -> Callable[[Function], Function]:
    """A kernel that Python calls. An argument is a dtype, or [dtype] for an array of them."""
    signature = tuple(
        numba.from_dtype(np.dtype(argument[0]))[::1]
        if isinstance(argument, list)
        else numba.from_dtype(np.dtype(argument))
        for argument in arguments
    )

    def register(function: Function) -> Function:
        compiled = numba.njit(function, nogil=True, **_OPTIONS)
        _entry_points.append((compiled, signature))
        return cast(Function, compiled)

    return register


def new_struct(layout: np.dtype[Any]) -> Any:
    """A zeroed struct that starts on a cache line."""
    memory = np.zeros(layout.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + layout.itemsize].view(layout)[0]


@cache
def compile_kernels() -> None:
    """Load every entry point from the cache; of several processes, only the first compiles."""
    for module in pkgutil.walk_packages([str(_ENGINE)], "hexlab.kernels."):
        import_module(module.name)
    folder = _cache_folder()
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            logging.getLogger("hexlab").warning("compiling the kernels, once (under a minute)")
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            for compiled, signature in _entry_points:
                compiled.enable_caching()
                compiled.compile(signature)
        finally:
            numba.config.CACHE_DIR = users_folder
        (folder / "complete").touch()


def _cache_folder() -> Path:
    # Numba misses a change to a callee in another file, so the name covers all sources.
    digest = hashlib.sha256(f"{numba.__version__} {_ENGINE}".encode())
    for source in sorted(_ENGINE.rglob("*.py")):
        digest.update(source.read_bytes() + str(source.stat().st_mtime).encode())
    base = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("hexlab"))
    folder = base / f"kernels-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise HexlabError(
            f"cannot keep compiled kernels in {base}: {error.strerror}. "
            "Set NUMBA_CACHE_DIR to a folder that can be written."
        ) from error
    return folder
