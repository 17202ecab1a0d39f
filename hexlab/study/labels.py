"""Distinct, readable names for players that would share one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from hexlab.errors import HexlabError
from hexlab.study.values import shown

MAX_LABEL = 200
#: The keys of a definition that say who plays, not how.
IDENTITY = ("player", "_target_", "_object_", "label")
#: The folder from which a player's modules are imported, and in which it runs.
FOLDER = "_folder_"

#: A player with nothing left to look up: `player` (a built-in), `_target_` (a class or its path)
#: or `_object_`, then `label` and the settings. `config.yaml` stores players in this form.
Definition = dict[str, Any]


def distinct_labels(definitions: Sequence[Definition], marks: Iterable[object]) -> list[str]:
    """If players share a label, append the settings that differ. If none does, append the marks."""
    definitions, same_label = list(map(flat_settings, definitions)), defaultdict(list)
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
            raise HexlabError(
                f"two players have the label {label!r}; give one of them a different label"
            )
    return labels


def flat_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """With keys as they are typed: `selection` for a part's name, and `selection.c` for its own."""
    flat = {}
    for key, value in settings.items():
        if not isinstance(value, dict):
            flat[key] = value
            continue
        name = "_target_" if "_target_" in value else "name"
        for inner, each in flat_settings(value).items():
            flat[key if inner == name else f"{key}.{inner}"] = each
    return flat


def _differing(definitions: list[Definition]) -> list[str]:
    keys = dict.fromkeys(key for each in definitions for key in each if key not in IDENTITY)
    return [key for key in keys if len({repr(each.get(key)) for each in definitions}) > 1]


def _described(definition: Definition, keys: list[str]) -> str:
    parts = [
        f"{key}={value}"
        for key in keys
        if isinstance(value := shown(definition.get(key)), int | float | str)
    ]
    label = " ".join([str(definition["label"]), *parts])
    return label if len(label) < MAX_LABEL // 2 else str(definition["label"])
