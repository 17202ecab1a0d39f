"""Finding a swept or tuned setting that cannot change the games, because another one is set."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence

from hexlab.errors import HexlabError
from hexlab.players.base import BuiltinPlayer, Unused
from hexlab.players.settings import has_functions
from hexlab.study.pairing import BUILT_IN_OPENINGS, Pairing
from hexlab.study.player import Entrant
from hexlab.support.digests import digest


def check_effects(pairings: Sequence[Pairing], keys: Sequence[str]) -> None:
    """Refuse a key whose values all give the same games, whatever the other keys are."""
    effects = [_effect(each) for each in pairings] if keys else []
    for key in keys:
        # For each setting of the other keys: what is played at each value of this one.
        groups: dict[str, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
        for pairing, effect in zip(pairings, effects, strict=True):
            others = {name: value for name, value in pairing.condition.items() if name != key}
            groups[digest(others)][repr(pairing.condition[key])].append(effect)
        compared = [values for values in groups.values() if len(values) > 1]
        if compared and all(len(set(map(tuple, values.values()))) == 1 for values in compared):
            raise HexlabError(f"{key} has no effect on the games: {_reason(pairings, key)}")
    _warn_of_unused_prior(pairings)


def _effect(pairing: Pairing) -> str:
    """A fingerprint of all that decides the pairing's result."""
    players = []
    for player in pairing.players:
        unused = _unused(player, pairing)
        used = {key: value for key, value in player.decisive_settings.items() if key not in unused}
        plays_code = not player.is_builtin or player.is_engine or _has_functions(player, used)
        players.append([player.player, used, player.code if plays_code else None, player.data])
    rules = pairing.rules | {"clock": list(map(str, pairing.clocks))}
    return digest([players, rules, pairing.model_dump(include={"games", "sprt"})])


def _has_functions(player: Entrant, names: Iterable[str]) -> bool:
    return has_functions([player.factory.arguments.get(name) for name in names])


def _warn_of_unused_prior(pairings: Sequence[Pairing]) -> None:
    """Every combination of parts is allowed, but a prior that nothing reads is likely a mistake."""
    reasons = [
        _unused(player, pairing).get("prior")
        for pairing in pairings
        for player in pairing.players
        if player.is_builtin and "prior" in player.decisive_settings
    ]
    if reasons and all(reasons):
        logging.getLogger("hexlab").warning(f"prior has no effect on the games: {reasons[0]}")


def unused_settings(player: Entrant, size: int, *, has_clock: bool = False) -> Unused:
    """Find the player's settings that have no effect. hexlab knows them only of its own players."""
    if not player.factory.is_hexlabs:
        return {}
    built: BuiltinPlayer = player.factory.create()
    if not (has_clock or player.clock):
        return built.unused_settings(size)
    # Under a clock, a player searches as it does under `time`.
    timed = built.model_copy(update={"time": 1.0}) if "time" in player.settings else built
    return timed.unused_settings(size) | dict.fromkeys(
        built.replaced_by_clock, "a clock replaces it"
    )


def _unused(player: Entrant, pairing: Pairing) -> Unused:
    return unused_settings(player, pairing.size, has_clock=bool(pairing.clock))


def _reason(pairings: Sequence[Pairing], key: str) -> str:
    if key == "openings_order" and pairings[0].openings in BUILT_IN_OPENINGS:
        return "the openings do not come from a file"
    if key == "openings" and pairings[0].opens_with_any_stone:
        return "under the swap rule, each of these kinds is one random first stone"
    names = {part.partition(".")[2].partition(".")[0] for part in key.split("+")}
    named = pairings[0].b if key.startswith("b.") else pairings[0].a
    for player in (named, *(each for pairing in pairings for each in pairing.players)):
        for name, reason in _unused(player, pairings[0]).items():
            if name in names:
                return reason
    return "all its values give the same players and rules"
