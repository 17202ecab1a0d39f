"""`KEY=VALUE` words of the command line, in Hydra's grammar."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from math import ceil
from string import ascii_letters, digits
from typing import Any
from urllib.parse import quote, unquote

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, QuotedString
from hydra.errors import HydraException

from hexlab.errors import HexlabError

MAX_CONDITIONS = 1_000
MAX_NESTING = 20

# Hydra refuses any other character outside quotes, so those are percent-encoded for it.
_HYDRA_READS = ascii_letters + digits + "[]{}(),:'\" \t/\\-+.$*@?|_"
_PATHS = ("out", "config_dir", "scheduler", "start_from")
_TEXTS = ("label", "gauntlet", "anchor", "openings", "name", "description")


@dataclass(frozen=True)
class Sweep:
    """Several values for one key, as in `a.threshold=0,30` or `size=range(5,10)`."""

    values: tuple[Any, ...]


def parse_overrides(words: Iterable[str]) -> dict[str, Any]:
    overrides: dict[str, Any] = {}
    for word in words:
        key, equals, text = word.partition("=")
        key = key.strip().lstrip("+").removeprefix("player@")
        if key.startswith("~") and key[1:]:
            overrides[key.replace("~player@", "~")] = None
            continue
        if not equals or not key:
            raise HexlabError(f"expected KEY=VALUE without spaces, not {word!r}")
        if key in overrides:
            raise HexlabError(f"{key} is given twice; to sweep it, write {key}=FIRST,SECOND")
        overrides[key] = parse_value(key, text.strip())
    return overrides


def parse_value(key: str, text: str) -> Any:
    if not text:
        raise HexlabError(f"{key} has no value")
    if key in _PATHS and text != "null":
        return text[1:-1] if re.fullmatch("'.*'|\".*\"", text) else text
    if unsupported := re.match(r"(interval|glob|tag)\(", text):
        raise HexlabError(
            f"{key}: {unsupported[1]}() is not supported here; list the values, or use range()"
        )
    is_call = re.fullmatch(r"(range|choice|sort|shuffle|int|float)\(.*\)", text)
    try:
        _check_nesting(text)
        encoded = _with_commands_as_text(key, quote(text, _HYDRA_READS + ("=" if is_call else "")))
        override = OverridesParser.create().parse_override(f"key={encoded}")
        value = _swept(override) if override.is_sweep_override() else _plain(override.value())
    except (HydraException, ValueError, ArithmeticError) as error:
        if key.rpartition(".")[2] in _TEXTS and not is_call:
            return text
        raise HexlabError(
            f"cannot read {key}={text[:80]}: check its brackets, commas and quotes"
        ) from error
    if isinstance(value, Sweep) and len(value.values) > MAX_CONDITIONS:
        raise HexlabError(f"{key} has more values than the limit of {MAX_CONDITIONS:,} conditions")
    return value


def _swept(override: Override) -> Sweep:
    sweep: Any = override.value()
    ends = [getattr(sweep, name, 0) for name in ("start", "stop", "step")]
    has_fractions = override.is_range_sweep() and any(isinstance(each, float) for each in ends)
    values = _decimal_range(*ends) if has_fractions else override.sweep_iterator()
    return Sweep(tuple(map(_plain, islice(values, MAX_CONDITIONS + 1))))


def _decimal_range(*ends: float) -> Iterator[float]:
    """Hydra's own adds up binary fractions: its range(0.1,0.4,0.1) ends with 0.4."""
    start, stop, step = (Decimal(str(each)) for each in ends)
    return (float(start + place * step) for place in range(ceil((stop - start) / step)))


def _with_commands_as_text(key: str, encoded: str) -> str:
    """An engine's arguments are passed as typed, so Hydra must not take 1.10 for a number."""

    def hidden(match: re.Match[str]) -> str:
        return re.sub(
            "%..|[0-9a-zA-Z]", lambda c: c[0] if c[0][1:] else f"%{ord(c[0]):X}", match[0]
        )

    is_command = key.rpartition(".")[2] == "command" and encoded.startswith("[")
    return re.sub(".+" if is_command else r"(?<=command:)\s*\[[^][]*\]", hidden, encoded)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {_plain(key): _plain(each) for key, each in value.items()}
    text = value.text if isinstance(value, QuotedString) else value
    return unquote(text) if isinstance(text, str) else text


def _check_nesting(text: str) -> None:
    depth = 0
    for bracket in re.findall(r"[][(){}]", text):
        depth += 1 if bracket in "[({" else -1
        if depth > MAX_NESTING:
            raise ValueError("nested too deeply")
