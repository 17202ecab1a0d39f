"""Finding a stored run's pairings in a study that has grown or changed."""

from collections import defaultdict
from typing import NamedTuple

from hexlab.arena.identity import player_difference, terms_difference
from hexlab.arena.study import Pairing, PlayerSpec, Study, digest


class Grown(NamedTuple):
    """The new study, in which each stored pairing has its old key, sides and random numbers.

    `obstacles` says, by stored key, why a pairing's games could not stay in the folder.
    """

    study: Study
    obstacles: dict[str, str]


def grow(before: Study, now: Study) -> Grown:
    stored = (*before.pairings, *before.retired)
    if obstacle := _other_shape(before, now):
        return Grown(now, dict.fromkeys((each.key for each in stored), obstacle))
    finder = (_TournamentFinder if now.kind == "tournament" else _SweepFinder)(before, now)
    pairings, retired, obstacles = dict(now.by_key), [], {}
    for old in stored:
        found = finder.find(old)
        if isinstance(found, str):
            obstacles[old.key] = found
        elif found is None:
            retired.append(old)
        else:
            kept = {"stored_key": old.key, "salt_labels": before.salt_labels(old)}
            pairings[found.key] = found.changed(**kept)
    taken = {each.key for each in stored} - obstacles.keys()
    for key, pairing in pairings.items():
        if pairing is now.by_key[key] and key in taken:
            pairings[key] = pairing.changed(stored_key=digest([key, sorted(taken)]))
    return Grown(now.changed(pairings=tuple(pairings.values()), retired=tuple(retired)), obstacles)


def _other_shape(before: Study, now: Study) -> str | None:
    if before.pooled_from:
        return "it is pooled from other runs"
    if (before.kind == "tournament") != (now.kind == "tournament"):
        return f"it is a {before.kind}, not a {now.kind}"
    if set(before.swept) != set(now.swept):
        was, swept = (", ".join(study.swept) or "nothing" for study in (before, now))
        return f"it sweeps {was}, and this one {swept}"
    return None


def _condition(pairing: Pairing) -> frozenset[tuple[str, object]]:
    return frozenset(pairing.condition.items())


def _left_out(old: Pairing) -> str:
    values = ", ".join(f"{key}={value}" for key, value in old.condition.items())
    return f"it has games for {values}, which this sweep leaves out"


class _SweepFinder:
    """`find` gives the new pairing that plays an old one's games, or why there is none."""

    def __init__(self, before: Study, now: Study) -> None:
        self._free = {_condition(each): each for each in now.pairings}
        self._stored = {_condition(each) for each in before.pairings}

    def find(self, old: Pairing) -> Pairing | str:
        if new := self._free.get(_condition(old)):
            return _difference(old, new) or new
        # A swept player's value is its label, which may have changed.
        for condition, new in self._free.items():
            others_agree = all(key in ("a", "b") for key, _ in condition ^ _condition(old))
            if others_agree and condition not in self._stored and not _difference(old, new):
                return self._free.pop(condition)
        return _left_out(old)


def _difference(old: Pairing, new: Pairing) -> str | None:
    return (
        terms_difference(old, new)
        or player_difference(old.a, new.a, "a")
        or player_difference(old.b, new.b, "b")
    )


class _TournamentFinder:
    """`find` also gives None, for a pairing that has left the tournament."""

    def __init__(self, before: Study, now: Study) -> None:
        self._current = before.by_key
        self._pairings: dict[object, dict[frozenset[str], Pairing]] = defaultdict(dict)
        self._players: dict[object, dict[str, PlayerSpec]] = defaultdict(dict)
        self._alike: dict[object, list[str]] = {}
        for each in now.pairings:
            self._pairings[_condition(each)][frozenset([each.a.label, each.b.label])] = each
            self._players[_condition(each)] |= {spec.label: spec for spec in (each.a, each.b)}
        self._taken: set[str] = set()

    def find(self, old: Pairing) -> Pairing | str | None:
        pairings, players = self._pairings.get(_condition(old)), self._players[_condition(old)]
        if not pairings:
            return _left_out(old)
        if change := terms_difference(old, next(iter(pairings.values()))):
            return change
        firsts, seconds = (self._labels_now(spec, old) for spec in (old.a, old.b))
        for spec, labels in (old.a, firsts), (old.b, seconds):
            if not labels and spec.label in players and old.key in self._current:
                change = player_difference(spec, players[spec.label], spec.label)
                return f"{change}. A new player needs a new label"
        for first, second in ((first, second) for first in firsts for second in seconds):
            new = pairings.get(frozenset([first, second]))
            # A sequential test is about `a`, so it cannot be turned round.
            if new and new.key not in self._taken and not (new.sprt and new.a.label != first):
                self._taken.add(new.key)
                return new.changed(a=players[first], b=players[second])
        return None

    def _labels_now(self, spec: PlayerSpec, old: Pairing) -> list[str]:
        """Of the players that play as this one did; its own label first."""
        key = _condition(old), spec.label, spec.fingerprint
        if key not in self._alike:
            players = self._players[_condition(old)].items()
            alike = (label for label, each in players if not player_difference(spec, each, label))
            self._alike[key] = sorted(alike, key=lambda label: label != spec.label)
        return self._alike[key]
