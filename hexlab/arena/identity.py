"""What makes two runs the same run, and how to say where two differ."""

import json
from typing import Any

from hexlab.arena.openings import BUILT_IN
from hexlab.arena.study import Pairing, PlayerSpec, Study, digest

#: Settings that came after folder format 1, with the value that plays as before. They count only
#: where they have another value, so a released run keeps its name and can be extended.
LATER_SETTINGS = {
    "evaluation": "resistance",
    "playout": "random",
    "phase_rule": "count",
    "mix_at": "selection",
    "weights": None,
    "start_timeout": 10,
}
_LATER_TERMS = {"keep", "on_crash", "openings_order"}
_SOURCE = "{}'s source"


def run_digest(study: Study, *, as_format_1: bool = False) -> str:
    games = [[each.key, each.games, _facts(each, as_format_1)] for each in study.pairings]
    return digest([_is_tournament(study), games])[:8]


def difference(before: Study, now: Study, old: Pairing) -> str | None:
    """Why the games of the `old` pairing are not games of the new study; None if they are."""
    if _is_tournament(before) != _is_tournament(now):
        return f"it is a {before.kind}, not a {now.kind}"
    if set(before.swept) != set(now.swept):
        was, swept = (", ".join(study.swept) or "nothing" for study in (before, now))
        return f"it sweeps {was}, and this one {swept}"
    new = now.by_key.get(old.key)
    if new is None:
        alike = [each for each in now.pairings if each.condition == old.condition]
        if not alike:
            values = ", ".join(f"{key}={value}" for key, value in old.condition.items())
            return f"it has games for {values}, which this sweep leaves out"
        if _is_tournament(now):
            return f"it has games of {old.a.label} against {old.b.label}, in that order"
        new = alike[0]
    named = f"{old.a.label} against {old.b.label}: " if _is_tournament(now) else ""
    was_played, is_played = _facts(old, True), _facts(new, True)
    for side in "ab":
        was_played[_SOURCE.format(side)], is_played[_SOURCE.format(side)] = _comparable_sources(
            getattr(old, side), getattr(new, side)
        )
    keys = sorted(was_played | is_played, key=lambda key: key.endswith(("'s source", ".label")))
    for key in keys:
        was, value = (facts.get(key, _usual(key)) for facts in (was_played, is_played))
        if was != value:
            change = f"{named}{key} was {_shown(was)} and is now {_shown(value)}"
            may_vouch = key.endswith("'s source") and not getattr(old, key[0]).is_vouched
            how = "`_version_: 1` on it" if _is_tournament(now) else f"{key[0]}._version_=1"
            advice = f". If its code or files changed but its play did not, say so with {how}"
            return change + (advice if may_vouch else "")
    return None


def _comparable_sources(old: PlayerSpec, new: PlayerSpec) -> tuple[str | None, str | None]:
    if new.is_vouched and not old.is_vouched and (old.sources or not old.is_builtin):
        return None, None
    if old.sources is None and not old.is_builtin:  # a run of format 1
        return old.version, new.version
    if old.sources is None and old.player == "htp":  # which did not cover an engine's program
        return None, None
    return old.sources, new.sources


def _facts(pairing: Pairing, as_format_1: bool) -> dict[str, Any]:
    """All that a pairing's games depend on, under the names that a message should use."""
    is_file = pairing.openings not in BUILT_IN
    facts: dict[str, Any] = pairing.model_dump(include={"size", "swap", "seed", "sprt"})
    facts |= pairing.model_dump(include=_LATER_TERMS, exclude_defaults=True)
    facts["openings"] = "a file" if is_file else pairing.openings
    facts[f"the openings' {'content' if is_file else 'version'}"] = pairing.openings_version
    for side, spec in {"a": pairing.a, "b": pairing.b}.items():
        facts[side], facts[f"{side}.label"] = spec.player, spec.label
        for key, value in spec.settings.items():
            # A built-in's weights count by their content, which is in `sources`.
            is_path = spec.is_builtin and key == "weights"
            if not is_path and (key, value) not in LATER_SETTINGS.items():
                facts[f"{side}.{key}"] = value
        facts[f"{side}'s behaviour version" if spec.is_builtin else _SOURCE.format(side)] = (
            spec.version
        )
        if spec.sources is not None and not as_format_1:
            facts[_SOURCE.format(side)] = spec.sources
    return facts


def _usual(key: str) -> object:
    """The value of a fact that is left out."""
    if key in _LATER_TERMS:
        return Pairing.model_fields[key].default
    return LATER_SETTINGS.get(key.partition(".")[2])


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _is_tournament(study: Study) -> bool:
    return study.kind == "tournament"
