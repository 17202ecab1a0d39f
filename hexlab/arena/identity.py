"""What makes two runs the same run, and how to say where two differ."""

import json
from typing import Any

from hexlab.arena.openings import BUILT_IN
from hexlab.arena.study import LATER_SETTINGS, Pairing, PlayerSpec, Study, digest

_LATER_TERMS = {"clock", "keep", "on_crash", "openings_order"}


def with_keys(study: Study) -> Study:
    """The study with a key for each pairing, from its players, rules, openings and seed."""
    keyed: dict[str, Pairing] = {}
    for each in study.pairings:
        key = digest([each.a.fingerprint, each.b.fingerprint, _terms(each), study.salt(each)])
        while key in keyed:  # two conditions that play alike
            key = digest([key, each.condition])
        keyed[key] = each.changed(stored_key=key)
    return study.changed(pairings=tuple(keyed.values()))


def run_digest(study: Study, *, as_format_1: bool = False, of_any_length: bool = False) -> str:
    pairings = [
        [each.label_key, None if of_any_length else each.games, _facts(each, as_format_1)]
        for each in study.pairings
    ]
    return digest([study.kind == "tournament", pairings])[:8]


def terms_difference(old: Pairing, new: Pairing) -> str | None:
    return _first_difference(_terms(old), _terms(new))


def player_difference(old: PlayerSpec, new: PlayerSpec, name: str) -> str | None:
    """Why games of the old player are not games of the new one. `name` is for the message."""
    if change := _first_difference(_player(old, name), _player(new, name)):
        return change
    was, now = _comparable_sources(old, new)
    what = f"{name}'s {'_version_' if old.is_vouched else 'source'}"
    change = _first_difference(
        {what: was}, {what: now if new.is_vouched or not old.is_vouched else None}
    )
    if change is None or old.is_vouched:
        return change
    how = f"{name}._version_=1" if name in ("a", "b") else "`_version_: 1` on that player"
    return f"{change}. If its code or files changed but its play did not, say so with {how}"


def _comparable_sources(old: PlayerSpec, new: PlayerSpec) -> tuple[str | None, str | None]:
    if new.is_vouched and not old.is_vouched and (old.sources or not old.is_builtin):
        return None, None
    if old.sources is None and not old.is_builtin:  # a run of format 1
        return old.version, new.version
    if old.sources is None and old.player == "htp":  # which did not cover an engine's program
        return None, None
    return old.sources, new.sources


def _terms(pairing: Pairing) -> dict[str, Any]:
    """This and `_player` use the names that a message should use."""
    is_file = pairing.openings not in BUILT_IN
    facts: dict[str, Any] = pairing.model_dump(include={"size", "swap", "seed", "sprt"})
    facts |= pairing.model_dump(include=_LATER_TERMS, exclude_defaults=True)
    facts["openings"] = "a file" if is_file else pairing.openings
    return facts | {
        f"the openings' {'content' if is_file else 'version'}": pairing.openings_version
    }


def _player(spec: PlayerSpec, name: str) -> dict[str, Any]:
    facts = {name: spec.player} | {f"{name}.{k}": v for k, v in spec.decisive_settings.items()}
    return facts | ({f"{name}'s behaviour version": spec.version} if spec.is_builtin else {})


def _facts(pairing: Pairing, as_format_1: bool) -> dict[str, Any]:
    """What names a run's folder. For a run that format 1 could hold, this must never change."""
    facts = _terms(pairing)
    for side, spec in {"a": pairing.a, "b": pairing.b}.items():
        facts |= _player(spec, side) | {f"{side}.label": spec.label}
        if spec.sources is not None and not as_format_1:
            facts[f"{side}'s source"] = spec.sources
        elif not spec.is_builtin:
            facts[f"{side}'s source"] = spec.version
    return facts


def _first_difference(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    for key in old | new:
        was, now = (facts.get(key, _usual(key)) for facts in (old, new))
        if was != now or (key in old) != (key in new):
            was, now = (json.dumps(each, ensure_ascii=False) for each in (was, now))
            return f"{key} was {was} and is now {now}"
    return None


def _usual(key: str) -> object:
    """The value of a fact that is left out."""
    if key in _LATER_TERMS:
        return Pairing.model_fields[key].default
    return LATER_SETTINGS.get(key.rpartition(".")[2])
