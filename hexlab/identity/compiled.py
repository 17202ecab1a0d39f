"""Keeping compiled code in step with the fingerprint of its jitted function.

Numba freezes the global values that a function uses. Its cache looks only at the function's own
file, so it misses a change of such a value, or of a function that this one calls.
"""

from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from hexlab.identity.fingerprint import fingerprint
from hexlab.identity.source import SOURCE
from hexlab.support.digests import digest
from hexlab.support.user_functions import is_jitted

#: The fingerprint that each function's code in this process was compiled for.
_compiled_for: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


def code_key(function: Any, *context: str) -> str | None:
    """A key under which the compiled code can be kept on disk. None if it cannot be kept."""
    found = fingerprint(function)
    if not found.is_all_jitted or any(each.has_addresses for each in found.readings):
        return None
    return digest([found.digest, SOURCE, context])


def drop_stale_code(functions: Iterable[Any]) -> None:
    """Have jitted functions compiled, and cached ones computed, from what is in memory now."""
    found = {function: fingerprint(function) for function in functions}
    # A function reaches all that its callees reach, so this order puts the callees first.
    for function in sorted(found, key=lambda each: len(found[each].remembering)):
        if _compiled_for.get(function) != found[function].digest:
            if is_jitted(function):
                _recompile(function)
            else:
                function.cache_clear()
            _compiled_for[function] = found[function].digest


def _recompile(function: Any) -> None:
    from numba.core.caching import NullCache

    function._cache = NullCache()  # Numba has no public way to switch `cache=True` off
    function.recompile()
