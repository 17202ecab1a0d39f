"""A part as a player's setting gives it: a name or a function, and that part's own settings.

The setting is a name, a function, or a mapping such as `{name: amaf, bias: 0.001}` or
`{_target_: function, c: 0.2}`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexlab.errors import HexlabError, suggestion
from hexlab.parts.tables import MAX_TABLES, MOST_LISTED, as_file, starting_values
from hexlab.support.files import LoadedFile
from hexlab.support.user_functions import Function, fault, signature_of

#: What a selection rule may ask for.
STATISTICS = (
    *("mean", "variance", "visits", "parent_visits"),
    *("prior", "amaf_mean", "amaf_visits", "exploration"),
)


class Kind(NamedTuple):
    #: What a function of this kind is called with. A selection rule takes them by name.
    arguments: tuple[str, ...]
    #: The built-in parts by name, with the default first. A function is given by the name of its
    #: module, since importing Numba would slow down the start of every Python player's process.
    #: Any other part is given by its settings.
    built_in: Mapping[str, str | dict[str, Any]]


_SETTING = int | float | str | np.ndarray
_CIRCUIT = {"bridge": None, "cell_resistance": None, "links": None}
_EVALUATIONS = {"resistance": _CIRCUIT, "distance": {}, "two_distance": {}, "connections": {}}
_RULES = "ucb1", "ucb1_tuned", "amaf", "progressive_bias", "puct"

KINDS = {
    "evaluation": Kind(("cells", "mover"), _EVALUATIONS),
    "playout": Kind(("cells", "mover", "seed"), {"random": {}}),
    "phase_rule": Kind(("board", "candidates"), {"count": {}}),
    "selection": Kind(STATISTICS, dict.fromkeys(_RULES, "hexlab.parts.selection")),
    "prior": Kind(("cells", "mover"), {"uniform": {}} | _EVALUATIONS),
    "reply": Kind(
        ("cells", "mover", "row", "column", "seed"), {"none": {}, "bridges": "hexlab.parts.replies"}
    ),
    "cell_resistance": Kind(("cells", "colour"), {}),
    "links": Kind(("cells", "colour"), {}),
}
#: A whole search is read like a part, but it is a player and no setting of one.
ALL_KINDS = KINDS | {"search": Kind(("cells", "mover", "search"), {})}


@dataclass(frozen=True)
class Part:
    kind: str
    #: A built-in part's name, or a user's function.
    choice: str | Function = field(hash=False)
    #: With the defaults that are numbers or text, and without those that are None.
    settings: dict[str, Any] = field(hash=False)

    @property
    def function(self) -> Function | None:
        if callable(self.choice):
            return self.choice
        found = ALL_KINDS[self.kind].built_in[self.choice]
        return getattr(import_module(found), self.choice) if isinstance(found, str) else None

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """Those that the function gets: all of its kind's, or the statistics that it names."""
        offered = ALL_KINDS[self.kind].arguments
        if self.kind != "selection" or self.function is None:
            return offered
        named = signature_of(self.function).parameters
        return tuple(each for each in offered if each in named)

    @cached_property
    def is_32_bit(self) -> bool:
        """Whether it is a selection rule whose return type says that it works in 32-bit floats."""
        if self.kind != "selection" or self.function is None:
            return False
        returned = signature_of(self.function).return_annotation
        return returned is np.float32 or str(returned).endswith(".float32")

    @cached_property
    def tables(self) -> dict[str, NDArray[Any]]:
        """This part's own copies of its tables. Each game reads its parts anew."""
        tables = {}
        for name, default in _parameters(self, self.settings).items():
            if isinstance(default, np.ndarray):
                tables[name] = starting_values(self.settings.get(name, default), default)
        return tables

    @property
    def keywords(self) -> dict[str, Any]:
        """What the function gets after its arguments."""
        return self.settings | self.tables

    @property
    def as_setting(self) -> Any:
        key = "_target_" if callable(self.choice) else "name"
        return {key: self.choice, **self.settings} if self.settings else self.choice

    def fault(self, complaint: str) -> HexlabError:
        if self.function is None:
            return HexlabError(f"the {self.kind} {self.choice} {complaint}")
        return fault(self.function, self.kind, complaint)


def read_part(kind: str, value: Any) -> Part:
    """Check a setting, and fill in its defaults. A mapping without a name is the default part."""
    given = dict(value) if isinstance(value, dict) else {"name": value}
    names = ALL_KINDS[kind].built_in
    choice = given.pop("_target_" if "_target_" in given else "name", next(iter(names), None))
    if not (callable(choice) or (isinstance(choice, str) and choice in names)):
        raise ValueError(
            f"should be {', '.join(names)}{' or ' * bool(names)}a custom module.function"
        )
    part = Part(kind, choice, {})
    defaults = _parameters(part, given) if part.function else names[str(choice)]
    assert isinstance(defaults, dict)
    if unknown := [name for name in given if name not in defaults]:
        raise part.fault(f"has no setting {unknown[0]!r}{suggestion(unknown[0], defaults)}")
    settings = {}
    for name, default in defaults.items():
        if name in given and (given[name] is not None or default is not None):
            check = _checked if part.function else _of_circuit
            settings[name] = check(part, name, given[name], default)
        elif isinstance(default, int | float | str) and default not in (math.inf, -math.inf):
            settings[name] = default
    return Part(kind, choice, settings)


def _parameters(part: Part, given: dict[str, Any]) -> dict[str, Any]:
    """The function's parameters that are settings, with their defaults."""
    assert part.function is not None
    signature = signature_of(part.function)
    try:
        if part.kind == "selection":
            taken = signature.bind_partial(**dict.fromkeys(part.arguments)).arguments
        else:
            taken = signature.bind_partial(*part.arguments).arguments
    except TypeError as error:
        raise part.fault(f"must take ({', '.join(part.arguments)}): {error}") from None
    defaults = {}
    for name, each in signature.parameters.items():
        if taken.get(name) not in (None, name) and isinstance(each.default, _SETTING):
            raise part.fault(f"must take ({', '.join(part.arguments)}) before its setting {name}")
        if name in taken or each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        if each.default is each.empty and name not in given:
            if part.kind != "selection":
                raise part.fault(f"must take ({', '.join(part.arguments)}): {name} has no default")
            raise part.fault(f"takes the unknown argument {name!r}{suggestion(name, STATISTICS)}")
        # A default such as `np.sqrt(2)` is NumPy's float, which YAML cannot write.
        defaults[name] = float(each.default) if isinstance(each.default, float) else each.default
    if sum(isinstance(each, np.ndarray) for each in defaults.values()) > MAX_TABLES:
        raise part.fault(f"has more than {MAX_TABLES} persistent arrays")
    return defaults


def _checked(part: Part, name: str, value: Any, default: Any) -> Any:
    """A number or a switch must stay one. 1 and 1.0 are the same setting."""
    if isinstance(default, np.ndarray):
        return _checked_table(part, name, value, default)
    if isinstance(default, bool):
        if value not in (True, False):
            raise part.fault(f"needs true or false for {name}, not {value!r}")
        return bool(value)
    if isinstance(default, int | float) and value is not None:
        if not _is_number(value):
            raise part.fault(f"needs a finite number for {name}, not {value!r}")
        annotation = signature_of(part.function).parameters[name].annotation
        if annotation in (int, "int") and value != int(value):
            raise part.fault(f"needs a whole number for {name}, not {value!r}")
        return type(default)(value) if type(default)(value) == value else float(value)
    return value


def _checked_table(part: Part, name: str, value: Any, default: NDArray[Any]) -> Any:
    """A file is read here, once, so that its content goes to each worker."""
    value = LoadedFile.read(value) if isinstance(value, str) else value
    try:
        table = starting_values(value, default)
    except ValueError as error:
        source = f" ({value.path})" if isinstance(value, LoadedFile) else ""
        raise part.fault(f"has the persistent array {name}, which {error}{source}") from None
    if isinstance(value, LoadedFile):
        return value
    return np.asarray(value).tolist() if table.size <= MOST_LISTED else as_file(table)


def _of_circuit(part: Part, name: str, value: Any, _: None) -> Any:
    if name in KINDS:
        try:
            return read_part(name, value).as_setting
        except ValueError as error:
            raise ValueError(f"{name} {error}") from None
    if not (_is_number(value) and value >= 0):
        raise part.fault(f"needs a number of 0 or more for {name}, not {value!r}")
    return float(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300
