"""`KEY=VALUE` words of the command line, in Hydra's grammar."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, islice
from math import ceil
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from hexlab.errors import HexlabError
from hexlab.support.nested import map_values
from hexlab.support.yaml_scalars import is_option, marked, number_with_exponent

MAX_CONDITIONS = 1_000
MAX_NESTING = 20

_PATHS = ("out", "config_dir", "scheduler", "start_from")
_TEXTS = ("label", "gauntlet", "anchor", "openings", "name", "description")
_CALL = re.compile(r"(range|sort|shuffle|int|float)\(.*\)")
# A word is quoted, or runs up to the next comma or bracket. It may hold ${...}, [1] and `\,`.
_WORD = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"
    |(?![\s\[]) (?:\$\{(?:[^{}]|\{[^{}]*\})*\} | \\, | \[[^][,]*\] | [^][{},])+""",
    re.VERBOSE,
)
#: A word that Hydra may read as a number or a switch.
_LITERAL = re.compile(r"true|false|[-+]?[0-9.][0-9_.]*(e[-+]?[0-9]+)?", re.IGNORECASE)
_KEY = re.compile(r"""\s*([\w.+-]+)\s*:\s*""")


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
    if key == "anchor" and (rated := anchor_with_rating(text)):
        return rated
    if unsupported := re.match(r"(interval|glob|tag)\(", text):
        raise HexlabError(
            f"{key}: {unsupported[1]}() is not supported here; list the values, or use range()"
        )
    name = key.rpartition(".")[2]
    try:
        override = parse_in_hydra(text, key)
        value = _swept(override) if override.is_sweep_override() else _plain(override.value())
    except (HydraException, ValueError, ArithmeticError) as error:
        if name in _TEXTS and not _CALL.fullmatch(text):
            return text
        raise HexlabError(
            f"cannot read {key}={text[:80]}: check its brackets, commas and quotes"
        ) from error
    if isinstance(value, Sweep) and len(value.values) > MAX_CONDITIONS:
        raise HexlabError(f"{key} has more values than the limit of {MAX_CONDITIONS:,} conditions")
    return value


def anchor_with_rating(text: str) -> dict[str, float] | None:
    """Read `{LABEL: RATING}`. Hydra takes no key with a space or with Chinese in it."""
    found = re.fullmatch(r"""\{\s*(['"]?)(.+?)\1\s*:\s*([-+]?\d+(?:\.\d*)?)\s*\}""", text)
    return {found[2]: float(found[3])} if found else None


def parse_in_hydra(text: str, key: str = "") -> Override:
    """`key` is that of the setting. Raises `HydraException` or `ValueError`."""
    steps = (1 if bracket in "[({" else -1 for bracket in re.findall(r"[][(){}]", text))
    if max(accumulate(steps), default=0) > MAX_NESTING:
        raise ValueError("nested too deeply")
    if choices := re.fullmatch(r"choice\((.*)\)", text):
        text = f"choice({''.join(_with_quotes(choices[1], key))})"
    elif not (_CALL.fullmatch(text) or text.startswith(("interval(", "tag("))):
        text = "".join(_with_quotes(text, key))
    return OverridesParser.create().parse_override(f"key={text}")


def _with_quotes(text: str, key: str) -> Iterator[str]:
    """Quote the words that Hydra would refuse or change: paths, Chinese, and engines' arguments."""
    names, brackets, place, wants_key = [key], [""], 0, False
    while place < len(text):
        if wants_key and (found := _KEY.match(text, place)):
            names[-1], piece, wants_key = found[1], found[0], False
        elif found := _WORD.match(text, place):
            word, whole_key = found[0].strip(), ".".join([key, *names])
            if whole_key.endswith(".command") and brackets[-1] == "[":
                piece = _quoted(word, as_text=True)
            elif is_option(whole_key) and _LITERAL.fullmatch(word):
                piece = _quoted(marked(word), as_text=False)
            else:
                piece = _quoted(_with_whole_number(word, whole_key), as_text=False)
        else:
            piece = text[place]
            if piece in "[{":
                names, brackets = [*names, names[-1]], [*brackets, piece]
            elif piece in "]}" and len(names) > 1:
                del names[-1], brackets[-1]
            wants_key = brackets[-1] == "{" and (piece in "{," or wants_key)
        yield piece
        place = found.end() if found else place + 1


def _with_whole_number(word: str, key: str) -> str:
    number = number_with_exponent(word)
    return str(number) if isinstance(number, int) and not key.endswith(_TEXTS) else word


def _quoted(word: str, *, as_text: bool) -> str:
    if word[0] in "'\"" or (re.fullmatch(r"[\w.+-]+", word, re.ASCII) and not as_text):
        return word
    return QuotedString(word.replace("\\,", ","), Quote.single).with_quotes()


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


def _plain(value: Any) -> Any:
    return map_values(value, lambda each: each.text if isinstance(each, QuotedString) else each)
