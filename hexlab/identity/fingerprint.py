"""The one fingerprint: all code and values that a player refers to, as they are in memory.

It serves a module, a script and a notebook alike. It tells a changed player from the stored one,
says what a worker must get, and is the key of a compiled part.
"""

from dataclasses import dataclass
from types import FunctionType
from typing import Any

from hexlab.identity.modules import FIXED_PACKAGES, package_of
from hexlab.identity.reading import Place, Reading, read
from hexlab.support.digests import digest
from hexlab.support.user_functions import plain_python

#: The readings that have been made, by their place and the packages that counted as the user's.
Readings = dict[tuple[Place, frozenset[str]], Reading]


@dataclass(frozen=True)
class Fingerprint:
    """`root` is the reading of the objects themselves, and `named` has all that they refer to."""

    root: Reading
    named: dict[Place, Reading]
    values: dict[Place, object]
    own_packages: frozenset[str]

    @property
    def parts(self) -> dict[str, str]:
        """A digest for each name. That of the objects themselves has the empty name."""
        return {"": self.root.digest} | {str(at): each.digest for at, each in self.named.items()}

    @property
    def digest(self) -> str:
        return digest(self.parts)

    @property
    def readings(self) -> list[Reading]:
        return [self.root, *self.named.values()]

    @property
    def late_imports(self) -> set[str]:
        """The modules that its functions import only when they run."""
        return {name for each in self.readings for name in each.imports}

    @property
    def modules(self) -> set[str]:
        """The modules that it refers to or may import."""
        return {place.module for place in self.named} | self.late_imports

    @property
    def is_all_jitted(self) -> bool:
        """Jitted code can read nothing but its arguments and what this fingerprint covers."""
        return not any(each.has_plain_python for each in self.readings)

    @property
    def remembering(self) -> set[Any]:
        return {function for each in self.readings for function in each.remembering}


def fingerprint(*objects: object, earlier: Readings | None = None) -> Fingerprint:
    """The fingerprint of some classes, functions and other objects. It is the same in any process.

    A place that is in `earlier` is not read again, and the new readings are added to it.
    """
    earlier = {} if earlier is None else earlier
    own_packages = _packages_of(objects)
    root = read(objects, None, own_packages)
    named, values, waiting = {}, {}, list(root.places.items())
    for place, value in waiting:  # it grows meanwhile
        if place not in named:
            if (place, own_packages) not in earlier:
                earlier[place, own_packages] = read(value, place, own_packages)
            named[place], values[place] = earlier[place, own_packages], value
            waiting += named[place].places.items()
    return Fingerprint(root, named, values, own_packages)


def _packages_of(objects: tuple[Any, ...]) -> frozenset[str]:
    """A player's class or function is the user's code even if it was installed with pip."""
    code = (each for each in map(plain_python, objects) if isinstance(each, type | FunctionType))
    return frozenset(package_of(str(each.__module__)) for each in code) - FIXED_PACKAGES
