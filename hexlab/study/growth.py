"""Whether a study that has grown or changed can resume in its run folder, and if not, why."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from hexlab.errors import HexlabError
from hexlab.study.pairing import Pairing
from hexlab.study.player import VOUCHED, PlayerSpec
from hexlab.study.study import Study
from hexlab.support.digests import digest

#: For the `code` of each stored player, the start of a digest for each name in its fingerprint.
StoredCode = Mapping[str, Mapping[str, str]]


class OtherRunError(HexlabError):
    """The stored games do not belong to the study. The message says why."""


def grown(
    before: Study,
    now: Study,
    stored_games: Mapping[str, int],
    stored_code: StoredCode,
    *,
    may_leave_out: bool = False,
) -> Study:
    """The new study, with the stored pairings that it no longer needs as `retired`.

    `stored_games` says how far the games of each key reach. With `may_leave_out`, the new
    study need not have all the stored conditions.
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
            _check_left_out(old, before, now, stored_code)
        retired[old.key] = old
    return now.changed(retired=tuple(retired.values()))


def with_stored_ids(study: Study, stored: Collection[PlayerSpec]) -> Study:
    """Give a player the id of the stored one that it equals, if there is exactly one.

    Their ids differ after a first `_version_`, and when paths are written from another folder.
    """
    stored_ids, left = {each.id for each in stored}, defaultdict(list)
    for old in stored:
        if old.code and old.id not in study.players:
            for form in {old.portable, digest(old.settings)} - {None}:
                left[form, old.twin].append(old)
    heirs = defaultdict(list)
    for new in study.players.values():
        if new.code and new.id not in stored_ids:
            alike = [*left[new.portable, new.twin], *left[digest(new.settings), new.twin]]
            same = {old.id for old in alike if not player_difference(old, new, "", {})}
            if len(same) == 1:
                heirs[same.pop()].append(new.id)
    return study.with_player_ids({ids[0]: old for old, ids in heirs.items() if len(ids) == 1})


def player_difference(
    old: PlayerSpec, new: PlayerSpec, name: str, stored_code: StoredCode
) -> str | None:
    """Why games of the old player are not games of the new one. `name` is for the message."""
    if old.is_set_like(new):
        old = old.changed(settings=new.settings)
    if change := _first_difference(_facts(old, name), _facts(new, name)):
        return change
    if old.data != new.data:
        where = _changed_names(stored_code.get(old.code or "", {}), new)
        return f"{name} has other weights or values{where}"
    if file := old.other_file(new):
        return f"{name}'s file {file} has changed"
    was_vouched, is_vouched = ((each.code or "").startswith(VOUCHED) for each in (old, new))
    if old.code == new.code or (is_vouched and not was_vouched):
        return None
    if was_vouched:
        was, now = (str(each.code).removeprefix(VOUCHED) for each in (old, new))
        return f"{name}'s _version_ was {was} and is now {now if is_vouched else 'not given'}"
    how = f"{name}._version_=1" if name in ("a", "b") else "`_version_: 1` on that player"
    where = _changed_names(stored_code.get(old.code or "", {}), new)
    return (
        f"{name}'s code has changed{where}. To keep the games after an edit that changes no move, "
        f"give {how} and --resume"
    )


def _changed_names(stored: Mapping[str, str], new: PlayerSpec) -> str:
    now = new.factory.code_hints if new.factory else {}
    names = [name for name in stored if now.get(name, stored[name]) != stored[name]]
    return f" ({', '.join(names[:3])})" if names else ""


def _check_kept(old: Pairing, pairings: list[Pairing], reach: int) -> None:
    new = max(pairings, key=lambda each: each.games)
    was, now = (each.model_dump(include={"keep", "on_crash"}) for each in (old, new))
    if change := _first_difference(was, now):
        raise OtherRunError(change)
    if new.games < min(old.games, reach):
        raise OtherRunError(
            f"games was {old.games} and is now {new.games}, which would leave out stored games"
        )
    # Looking at the games, and then choosing the test, would spoil its error rates.
    if all(each.sprt != old.sprt for each in pairings):
        tests = (each.model_dump(include={"sprt"}) for each in (old, new))
        raise OtherRunError(_first_difference(*tests))


def _check_left_out(old: Pairing, before: Study, now: Study, stored_code: StoredCode) -> None:
    """Only a tournament may leave out stored games, and only because a player has left."""
    alike = [each for each in now.pairings if each.condition == old.condition]
    if not alike:
        values = ", ".join(f"{key}={value}" for key, value in old.condition.items())
        raise OtherRunError(f"it has games for {values or 'a match'}, which this study leaves out")
    if change := _first_difference(old.rules, alike[0].rules):
        raise OtherRunError(change)
    if not (before.ranks_players and now.ranks_players):
        for was, player, name in zip(old.players, alike[0].players, "ab", strict=True):
            if change := player_difference(was, player, name, stored_code):
                raise OtherRunError(change)
        raise OtherRunError("it has games between other players")
    by_label = {each.label: each for pairing in alike for each in pairing.players}
    for was in old.players:
        heir = by_label.get(was.label) if was.id not in now.players else None
        if heir and (change := player_difference(was, heir, was.label, stored_code)):
            raise OtherRunError(f"{change}. A changed player needs a new label")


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
