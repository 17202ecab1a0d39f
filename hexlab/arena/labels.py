"""Distinct, readable names for players that would share one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from hexlab.arena.study import Study
from hexlab.errors import HexlabError
from hexlab.files import LoadedFile
from hexlab.user_functions import name_of

MAX_LABEL = 200
#: The keys of a definition that say who plays, not how.
IDENTITY = ("player", "_target_", "_object_", "label")

#: A player with nothing left to look up: `player` (a built-in), `_target_` (a class or its path)
#: or `_object_`, then `label` and the settings. `config.yaml` stores players in this form.
Definition = dict[str, Any]


def by_name(value: Any) -> Any:
    """A class, function or loaded file as the text that names it."""
    if isinstance(value, LoadedFile):
        return value.path
    return name_of(value) if callable(value) else value


def distinct_labels(definitions: Sequence[Definition], marks: Iterable[object]) -> list[str]:
    """If players share a label, append the settings that differ. If none does, append the marks."""
    same_label = defaultdict(list)
    for definition in definitions:
        same_label[str(definition["label"])].append(definition)
    differing = {label: _differing(group) for label, group in same_label.items()}
    labels = [_described(each, differing[str(each["label"])]) for each in definitions]
    counts = Counter(labels)
    labels = [
        f"{label} ({mark})" if counts[label] > 1 else label
        for label, mark in zip(labels, marks, strict=False)
    ]
    for label, count in Counter(labels).items():
        if count > 1:
            raise HexlabError(f"two players have the label {label!r}; give one another")
    return labels


def check_anchor(study: Study) -> None:
    labels = {spec.label for each in study.pairings for spec in (each.a, each.b)}
    if study.anchor is not None and study.anchor not in labels:
        known = ", ".join(sorted(labels)[:20])
        raise HexlabError(f"anchor={study.anchor}: no player has that label; choose from {known}")


def _differing(definitions: list[Definition]) -> list[str]:
    keys = dict.fromkeys(key for each in definitions for key in each if key not in IDENTITY)
    return [key for key in keys if len({repr(each.get(key)) for each in definitions}) > 1]


def _described(definition: Definition, keys: list[str]) -> str:
    parts = [
        f"{key}={value}"
        for key in keys
        if isinstance(value := by_name(definition.get(key)), int | float | str)
    ]
    label = " ".join([str(definition["label"]), *parts])
    return label if len(label) < MAX_LABEL // 2 else str(definition["label"])
