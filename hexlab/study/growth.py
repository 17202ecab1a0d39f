"""Whether a run folder can go on with a study that has grown or changed, and if not, why not."""

import json
from collections.abc import Mapping
from typing import Any

from hexlab.errors import HexlabError
from hexlab.study.pairing import Pairing
from hexlab.study.player import VOUCHED, PlayerSpec
from hexlab.study.study import Study


class OtherRunError(HexlabError):
    """The stored games do not belong to the study. The message says why."""


def grown(
    before: Study,
    now: Study,
    stored_games: Mapping[str, int],
    changes: Mapping[str, str],
    *,
    may_leave_out: bool = False,
) -> Study:
    """The new study, with the stored pairings that it no longer needs as `retired`.

    `stored_games` says how far the games of each key reach. `changes` says, by a stored player's
    id, how that player has changed although its settings and its code are the same. With
    `may_leave_out`, the new study need not have all the stored conditions.
    """
    if before.pooled_from:
        raise OtherRunError("it is pooled from other runs")
    retired = {}
    for old in before.all_pairings:
        if old.key not in stored_games:
            continue
        if rows := now.rows_by_key.get(old.key):
            _check_kept(old, [now.pairings[row] for row in rows], stored_games[old.key])
            continue
        is_excused = may_leave_out and all(each.condition != old.condition for each in now.pairings)
        if old.key in before.rows_by_key and not is_excused:
            _check_left_out(old, before, now, changes)
        retired[old.key] = old
    return now.changed(retired=tuple(retired.values()))


def player_difference(old: PlayerSpec, new: PlayerSpec, name: str) -> str | None:
    """Why games of the old player are not games of the new one. `name` is for the message."""
    if change := _first_difference(_facts(old, name), _facts(new, name)):
        return change
    if old.data != new.data:
        return f"{name} has other weights, or another value from the environment"
    was_vouched, is_vouched = ((each.code or "").startswith(VOUCHED) for each in (old, new))
    if old.code == new.code or (is_vouched and not was_vouched):
        return None
    if was_vouched:
        was, now = (str(each.code).removeprefix(VOUCHED) for each in (old, new))
        return f"{name}'s _version_ was {was} and is now {now if is_vouched else 'not given'}"
    how = f"{name}._version_=1" if name in ("a", "b") else "`_version_: 1` on that player"
    return f"{name}'s code has changed. If its play has not, say so with {how}"


def _check_kept(old: Pairing, pairings: list[Pairing], reach: int) -> None:
    new = max(pairings, key=lambda each: each.games)
    was, now = (each.model_dump(include={"keep", "on_crash"}) for each in (old, new))
    if change := _first_difference(was, now):
        raise OtherRunError(change)
    if new.games < min(old.games, reach):
        raise OtherRunError(f"games was {old.games} and is now {new.games}, which leaves some out")
    # Looking at the games, and then choosing the test, would spoil its error rates.
    if all(each.sprt != old.sprt for each in pairings):
        tests = (each.model_dump(include={"sprt"}) for each in (old, new))
        raise OtherRunError(_first_difference(*tests))


def _check_left_out(old: Pairing, before: Study, now: Study, changes: Mapping[str, str]) -> None:
    """Only a tournament may leave out stored games, and only because a player has left."""
    alike = [each for each in now.pairings if each.condition == old.condition]
    if not alike:
        values = ", ".join(f"{key}={value}" for key, value in old.condition.items())
        raise OtherRunError(f"it has games for {values or 'a match'}, which this study leaves out")
    if change := _first_difference(old.rules, alike[0].rules):
        raise OtherRunError(change)
    if not (before.ranks_players and now.ranks_players):
        for was, player, name in zip(old.players, alike[0].players, "ab", strict=True):
            if change := _change(was, player, name, changes):
                raise OtherRunError(change)
        raise OtherRunError("it has games of other players")
    by_label = {each.label: each for pairing in alike for each in pairing.players}
    for was in old.players:
        heir = by_label.get(was.label) if was.id not in now.players else None
        if heir and (change := _change(was, heir, was.label, changes)):
            raise OtherRunError(f"{change}. A new player needs a new label")


def _change(old: PlayerSpec, new: PlayerSpec, name: str, changes: Mapping[str, str]) -> str | None:
    hidden = changes.get(old.id)
    return player_difference(old, new, name) or (hidden and f"{name} has changed: {hidden}")


def _facts(spec: PlayerSpec, name: str) -> dict[str, Any]:
    settings = {f"{name}.{key}": value for key, value in spec.decisive_settings.items()}
    settings |= {f"{name}.clock": str(spec.clock)} if spec.clock else {}
    return {name: spec.player} | settings | {f"{name}'s behaviour version": spec.version}


def _first_difference(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    for key in old | new:
        if key not in old or key not in new or old[key] != new[key]:
            was, now = (json.dumps(each.get(key), ensure_ascii=False) for each in (old, new))
            return f"{key} was {was} and is now {now}"
    return None
