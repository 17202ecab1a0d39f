"""Run folders of formats 1 to 4, read as today's. Reading never changes their files."""

import re
from dataclasses import replace
from typing import Any

from hexlab.study.game import Crash, Game, Origin, key_of
from hexlab.study.pairing import Pairing
from hexlab.study.player import Entrant, with_twins_numbered
from hexlab.study.study import Study
from hexlab.support.digests import digest

Json = dict[str, Any]

_PROOFS = {"must_play": False, "solver": 0.0, "solver_below": 362, "threads": 1}
_EVALUATION = {"evaluation": "resistance"}
_PHASES = _EVALUATION | {"phase_rule": "count"}
#: The settings that format 2 added to the built-in players, with the value that format 1 played by.
_ADDED_IN_FORMAT_2: dict[str, Json] = {
    "greedy": _EVALUATION,
    "alphabeta": _EVALUATION,
    "uct": {"playout": "random"},
    "phased": _PHASES | {"playout": "random", "mix_at": "selection"},
    "phased_plus": _PHASES | {"weights": None},
    "rave": _PROOFS | {"weights": None},
    "zero": _PROOFS | {"weights": None},
    "htp": {"start_timeout": 10.0},
}


def as_format_4(study: Json, inputs: dict[str, dict[str, str]]) -> Json:
    """Earlier formats stored caveats as sentences, and format 3 kept `inputs` by a player's id."""
    for pairing in [*study["pairings"], *study.get("retired", [])] if inputs else ():
        for player in pairing["a"], pairing["b"]:
            player["files"] = {
                name.removeprefix("named:").removeprefix("${code}/"): content
                for name, content in inputs.get(player["id"], {}).items()
                if name != "?" and content != "written"
            }
    return study | {"caveats": list(map(_caveat, study.get("caveats", [])))}


def as_format_5(study: Json) -> Json:
    """In format 4, a scaling study had a single ladder, to which budgets were added in stages."""
    if not (scale := study.get("scale")):
        return study
    unit = scale["unit"]
    return study | {
        "scale": {
            "budgets": {unit: scale["budgets"]},
            "rungs": [rung | {"unit": unit if rung["budget"] else None} for rung in scale["rungs"]],
            "meetings": {unit: [(p["a"]["label"], p["b"]["label"]) for p in study["pairings"]]},
            "seconds": scale["seconds"],
            "is_migrated": True,
        }
    }


def _caveat(sentence: str) -> Json:
    if repeats := re.match(r"([\d,]+) games were there twice", sentence):
        return {"code": "repeats", "values": {"count": repeats[1]}}
    if sentence.startswith("The trials and the re-test drew from the same file"):
        return {"code": "same_book"}
    return {"code": "text", "values": {"text": sentence}}


class Migration:
    """From format 1 or 2 to format 3. `old` is the `study` of their `run.json`."""

    def __init__(self, old: Json) -> None:
        self._is_tournament, self._gauntlet = old["kind"] == "tournament", old.get("gauntlet")
        self._sources: dict[str, tuple[list[str], int]] = {}
        self._players: dict[str, dict[str, Entrant]] = {}  # by condition, and then by label
        self.study = Study.model_validate(
            old
            | {"ranks_players": self._is_tournament, "is_migrated": True}
            | {"pairings": list(map(self._pairing, old["pairings"]))}
            | {"retired": list(map(self._pairing, old.get("retired", [])))}
        )

    def game(self, game: Game) -> Game:
        """An old id does not tell games apart, so each gets the identity that pooling needs."""
        if game.origin:
            return game
        players, salt = self._sources[key_of(game.id)]
        facts = [players, game.a_colour, game.size, game.swap, game.opening, game.pair, salt]
        return replace(game, origin=Origin("", game.id, digest(facts)))

    def crash(self, crash: Crash) -> Crash:
        is_black = crash.game.endswith("black") == (crash.side == "a")
        return replace(crash, colour="black" if is_black else "white") if crash.side else crash

    def _pairing(self, old: Json) -> Pairing:
        labels = [old["a"]["label"], old["b"]["label"]]
        whole = {key: _whole(value) for key, value in old["condition"].items()}
        key = old.get("stored_key") or digest([whole, *labels])
        salted = old.get("salt_labels")
        if salted is None:
            salted = labels if self._is_tournament else []
        salt = int(digest([old["seed"], salted]), 16)
        self._sources[key] = [_old_fingerprint(old["a"]), _old_fingerprint(old["b"])], salt

        a, b = (self._entrant(old[side], old) for side in "ab")
        # A tournament that got another gauntlet stored some pairings the other way round.
        is_turned = b.label == self._gauntlet
        sides = {"a": b, "b": a} if is_turned else {"a": a, "b": b}
        defaults = {"on_crash": "replay", "openings_order": "file"}
        return Pairing.model_validate(defaults | old | sides | {"key": key, "is_turned": is_turned})

    def _entrant(self, old: Json, pairing: Json) -> Entrant:
        is_builtin, sources = "." not in old["player"], old.get("sources")
        settings = old["settings"]
        added = _ADDED_IN_FORMAT_2.get(old["player"], {})
        if pairing.get("clock") and old["player"] in ("alphabeta", "phased"):
            added = added | {"transpositions": False}  # under a clock, a table changes the moves
        entrant = Entrant(
            label=old["label"],
            player=old["player"],
            settings=settings | {key: added[key] for key in added if key not in settings},
            version=old["version"] if is_builtin else "",
            code=sources if is_builtin else sources or old["version"],
        )
        known = self._players.setdefault(digest(pairing["condition"]), {})
        known.setdefault(entrant.label + entrant.id, entrant)
        return with_twins_numbered(known.values())[list(known).index(entrant.label + entrant.id)]


def _old_fingerprint(player: Json) -> str:
    is_builtin, sources = "." not in player["player"], player.get("sources")
    added = _ADDED_IN_FORMAT_2.get(player["player"], {})
    settings = {
        key: value
        for key, value in player["settings"].items()
        if not (is_builtin and ((key, value) in added.items() or key == "weights"))
    }
    version = player["version"] if is_builtin or sources is None else None
    return digest([player["player"], settings, version, sources])


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value
