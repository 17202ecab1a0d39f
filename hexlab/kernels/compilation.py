"""How kernels are compiled: one module at a time, when first needed, and cached on disk."""

import hashlib
import logging
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from hexlab.errors import HexlabError
from hexlab.kernels.layout import WIDTHS
from hexlab.support.guard import is_first_to_say
from hexlab.support.processor import compile_target
from hexlab.support.silence import not_waiting
from hexlab.support.uncharged import uncharged

Function = TypeVar("Function", bound=Callable[..., Any])

# No fast-math: a seed must give the same game on every processor.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
#: The type of a position as an argument of an entry point: a square array of stones.
SQUARE = numba.types.int8[:, ::1]
#: Functions that call each other leave this mark in their code. LLVM would abort on loading it.
_UNRESOLVED = b"numba.unresolved"
_KERNELS = Path(__file__).parent
_entry_points: dict[str, list[tuple[Any, tuple[Any, ...]]]] = defaultdict(list)

if numba.config.DISABLE_JIT:
    raise HexlabError("NUMBA_DISABLE_JIT is set, but hexlab's kernels run only when compiled")


def kernel(function: Function) -> Function:
    """A function that only other kernels call."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inlined(function: Function) -> Function:
    """A kernel that is copied into its callers, for the innermost loops."""
    compiled = numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, compiled)


def entry_point(*arguments: Any) -> Callable[[Function], Function]:
    """A kernel that Python calls. An argument is a dtype, [dtype] for an array, or a tuple."""

    def register(function: Function) -> Function:
        compiled = numba.njit(function, nogil=True, **_OPTIONS)
        _entry_points[function.__module__].append((compiled, _signature(arguments)))
        return cast(Function, compiled)

    return register


def called_by_address(*arguments: Any) -> Callable[[Function], Callable[[], int]]:
    """Make a kernel that other compiled code calls through `call_address`, and does not contain.

    In place of the kernel, this returns a function that compiles it and gives its address.
    """

    def register(function: Function) -> Callable[[], int]:
        decorator = partial(numba.cfunc, numba.void(*_signature(arguments)), error_model="numpy")
        key = f"{function.__module__}.{function.__name__}"
        compiled = cache(partial(compile_part, decorator, function, key))
        return lambda: int(compiled().address)

    return register


def entry_point_by_width(
    arguments: Callable[[int], Sequence[Any]],
) -> Callable[[Function], Function]:
    """An entry point that works on sets of cells. Each width is compiled when first needed."""

    def register(function: Function) -> Function:
        compiled = numba.njit(function, nogil=True, **_OPTIONS)
        for width in WIDTHS:
            entry = compiled, _signature(arguments(width))
            _entry_points[f"{function.__module__}-{width}"].append(entry)
        return cast(Function, compiled)

    return register


def _signature(arguments: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(map(_numba_type, arguments))


def _numba_type(argument: Any) -> Any:
    if isinstance(argument, numba.types.Type):
        return argument
    if isinstance(argument, tuple):
        return numba.types.Tuple(_signature(argument))
    if isinstance(argument, list):
        return numba.from_dtype(np.dtype(argument[0]))[::1]
    return numba.from_dtype(np.dtype(argument))


def new_structs(count: int, layout: np.dtype[Any]) -> Any:
    """Zeroed structs that start on a cache line, and share their last one with nothing else."""
    size = count * layout.itemsize
    memory = np.zeros(size + 128, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(layout)


def new_struct(layout: np.dtype[Any]) -> Any:
    return new_structs(1, layout)[0]


@cache
def compile_kernels(module: str, width: int | None = None) -> None:
    """Make the entry points of a module ready to call. Of several processes, only one compiles."""
    module = f"{module}-{width}" if width else module
    folder = _cache_folder() / module.removeprefix("hexlab.kernels.")
    _once(folder, partial(_load, module, folder), _announce)


def compile_part(decorator: Callable[..., Any], function: Any, key: str | None) -> Any:
    """Compile with a decorator of Numba's. With a key for the code, only one process does so."""
    if key is None:
        return decorator()(function)
    folder = _cache_folder() / "parts" / key

    def load() -> Any:
        with _caching_in(folder):
            return decorator(cache=True)(function)

    return _once(folder, load, lambda: None)


def _once(folder: Path, load: Callable[[], Any], before_compiling: Callable[[], None]) -> Any:
    """`load` compiles into the folder, or reads what is there."""
    complete = folder / "complete"
    with suppress(Exception):  # a damaged cache file can raise anything; it is replaced below
        if complete.exists():
            return load()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with not_waiting(), uncharged.counted(), FileLock(folder / "lock"):
            with suppress(Exception):
                if complete.exists():  # another process has just compiled it
                    return load()
            before_compiling()
            for stale in [complete, *folder.glob("*/*")]:
                stale.unlink(missing_ok=True)
            loaded = load()
            if not any(_UNRESOLVED in each.read_bytes() for each in folder.glob("*/*")):
                complete.touch()
            return loaded
    except OSError as error:
        raise _cannot_keep(_cache_folder().parent, error) from error


def _load(module: str, folder: Path) -> None:
    for compiled, signature in _entry_points[module]:
        with _caching_in(folder):
            compiled.enable_caching()
        compiled.compile(signature)


@contextmanager
def _caching_in(folder: Path) -> Iterator[None]:
    with global_compiler_lock:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            yield
        finally:
            numba.config.CACHE_DIR = users_folder


@cache
def _announce() -> None:
    if is_first_to_say("compiling"):
        logging.getLogger("hexlab").warning("compiling the kernels, once (under a minute)")


def _cache_folder() -> Path:
    base = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("hexlab"))
    folder = base / f"kernels-{_sources_digest()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _cannot_keep(base, error) from error
    return folder


@cache
def _sources_digest() -> str:
    # Numba misses a change to a callee in another file, so this covers all sources.
    # Each kind of processor has its own folder, since a cluster's nodes may share the cache.
    tools = sys.version, numba.__version__, np.__version__, compile_target(), _KERNELS
    digest = hashlib.sha256(str(tools).encode())
    for source in sorted(_KERNELS.rglob("*.py")):
        digest.update(source.read_bytes() + str(source.stat().st_mtime).encode())
    return digest.hexdigest()[:16]


def _cannot_keep(base: Path, error: OSError) -> HexlabError:
    return HexlabError(
        f"cannot keep compiled kernels in {base}: {error.strerror}. "
        "Set NUMBA_CACHE_DIR to a folder that can be written."
    )
