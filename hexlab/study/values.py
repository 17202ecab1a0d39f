"""The values of settings, as they may be shown and stored."""

import json
import re
from typing import Any, Self

from hexlab.support.files import LoadedFile
from hexlab.support.nested import map_text, map_values
from hexlab.support.paths import with_short_paths
from hexlab.support.user_functions import name_of
from hexlab.support.yaml_scalars import TYPED, for_a_table


class Resolved(str):
    """Text that an interpolation gave. It is never resolved again."""

    #: The parts of it that come from the environment, each with its `${oc.env:NAME}`.
    secrets: dict[str, str]

    def __new__(cls, text: str, secrets: dict[str, str] | None = None) -> Self:
        resolved = super().__new__(cls, text)
        resolved.secrets = {part: name for part, name in (secrets or {}).items() if part in text}
        return resolved


def without_secrets(text: str, secrets: dict[str, str]) -> str:
    if not secrets:
        return str(text)
    forms = {form: name for secret, name in secrets.items() for form in _written_forms(secret)}
    parts = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    return re.sub(parts, lambda found: forms[found[0]], text)


def _written_forms(secret: str) -> set[str]:
    """A message may show the text with escapes, and a second message may quote the first."""
    forms = {secret}
    for _ in range(2):
        for form in list(forms):
            # With a double quote beside it, `repr` escapes a single quote too.
            forms |= {repr(form)[1:-1], repr(f'{form}"')[1:-2], ascii(form)[1:-1]}
            forms |= {json.dumps(form)[1:-1], repr(form.encode(errors="replace"))[2:-1]}
    return forms


def unresolved(value: Any) -> Any:
    """Write the value as a file must hold it, with `${oc.env:NAME}` for the environment's text."""

    def source(text: str) -> str:
        return without_secrets(escaped(text), text.secrets) if isinstance(text, Resolved) else text

    return map_text(value, source)


def escaped(text: str) -> str:
    """Keep OmegaConf from reading `${` as the start of an interpolation."""
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", text)


def as_typed(value: object) -> str:
    """A value as it is typed on the command line."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def by_name(value: Any) -> Any:
    """A class, function or loaded file as the text that names it."""

    def name(each: object) -> object:
        if isinstance(each, LoadedFile):
            return each.path
        return name_of(each) if callable(each) else each

    return map_values(value, name)


def shown(value: Any) -> Any:
    """The value with no code, no text from the environment and no path that names the user."""

    def text_to_show(text: str) -> Any:
        if text.startswith(TYPED):
            return for_a_table(text)
        return with_short_paths(without_secrets(text, getattr(text, "secrets", {})))

    return map_text(by_name(value), text_to_show)
