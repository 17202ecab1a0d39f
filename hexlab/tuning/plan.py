"""From a tuning's settings to its matches: the trials, and the re-test."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hexlab.config.catalogue import compose_player
from hexlab.config.definitions import as_folder, define_player, storable, with_changes
from hexlab.config.effects import check_effects
from hexlab.config.grid import as_condition
from hexlab.config.settings import Settings, check_key, default_settings, parts_of
from hexlab.config.studies import Plan, plan_with
from hexlab.errors import HexlabError
from hexlab.loading.code_reader import CodeReader
from hexlab.store.places import folder_named
from hexlab.study.labels import IDENTITY, Definition, flat_settings
from hexlab.study.pairing import BUILT_IN_OPENINGS, Condition, Pairing
from hexlab.study.study import Caveat, Study
from hexlab.study.values import shown
from hexlab.support.digests import digest
from hexlab.support.yaml_scalars import is_option
from hexlab.tuning.ranges import Numbers, Range, as_range
from hexlab.tuning.search import Values

DEFAULT_GAMES, FEWEST_GAMES = 2000, 4
_RETEST_SHARE = 0.2


class TuningPlan:
    """The trials play `b` if one is given, and otherwise the starting settings."""

    def __init__(self, ranges: Mapping[str, Any], settings: Settings) -> None:
        if not ranges:
            raise HexlabError('name a setting to tune, as in "a.mix=interval(0,1)"')
        if settings["sweep"] or settings.get("sprt") or "players" in settings:
            raise HexlabError("a tuning cannot be combined with sweep, sprt or players")
        for key in ranges:
            check_key(key)
            if not key.startswith("a.") or key == "a.label":
                raise HexlabError(
                    f"{key} cannot be tuned; only the settings of the player a can be"
                )
        settings = {"games": DEFAULT_GAMES, "a": default_settings()["a"]} | settings
        player = define_player(settings["a"], as_folder(settings.get("config_dir")))
        self._start = with_changes(player, parts_of(settings, "a"), "a.")
        rest = {key: each for key, each in settings.items() if not key.startswith("a.")}
        self._settings = {"b": self._start | {"label": "start"}} | rest | {"a": self._start}
        # In a file's own order, every trial would get the same few openings.
        self._settings["openings_order"] = "shuffled"
        #: It stays open while the trials are planned, so that each sees the same code.
        self.reader = CodeReader()
        #: The starting settings against the trials' opponent.
        self.base = plan_with(
            self.reader, self._settings | {"name": settings.get("name") or "tune"}
        )
        self._extremes: list[Pairing] = []
        self.ranges = {key: self._checked(key, each) for key, each in ranges.items()}
        self._check_effects()
        self.games, self.seed = self.base.study.pairings[0].games, self.base.study.pairings[0].seed
        if self.games < FEWEST_GAMES:
            raise HexlabError(f"games={self.games}: a tuning needs at least {FEWEST_GAMES}")
        self.retest_games = 2 * max(round(_RETEST_SHARE * self.games / 2), 1)

    @property
    def is_known(self) -> bool:
        return all(player.is_known for each in self._extremes for player in each.players)

    @property
    def facts(self) -> dict[str, Any]:
        """What decides the trials beside the players and the rules, named as in a message."""
        ranges = {
            key: repr([shown(list(each.extremes)), isinstance(each, Numbers) and each.is_log])
            for key, each in self.ranges.items()
        }
        return {"games": self.games, "the ranges": ranges, "the seed": self.seed}

    @property
    def default_folder(self) -> Path:
        """The same command gets the same folder, even after an edit of the code."""
        first = self.base.study.outline().pairings[0]
        extremes = self.trials_study(self._extremes).outline().pairings
        players = [
            first.model_dump(include={"key", "keep", "on_crash"}),
            *(e.a.id for e in extremes),
        ]
        facts = {key: self.facts[key] for key in ("games", "the ranges")}
        facts["a player, the rules or the seed"] = digest(players)
        keys = " ".join(key.removeprefix("a.") for key in self.ranges)
        return folder_named(f"tune {first.a.label} {keys}", facts)

    def trial(self, number: int, values: Values, games: int) -> Pairing:
        """Plan a trial. It has its own seed, so other trials and the re-test get other openings."""
        seed = int(digest([self.seed, "trial", number]), 16)
        pairing = self._pairing(values | {"games": games, "seed": seed})
        return pairing.changed(condition={"trial": number} | _shown(values))

    def trials_study(self, pairings: list[Pairing]) -> Study:
        return Study(name="trials", swept=("trial", *self.ranges), pairings=tuple(pairings))

    def retest(self, best: Values) -> Plan:
        kept = {key: each for key, each in self._settings.items() if not key.startswith("b.")}
        players = {
            "a": self._tuned(best) | {"label": "tuned"},
            "b": self._start | {"label": "start"},
        }
        about = {
            "name": self.base.study.name,
            "description": "The tuned settings against the starting ones, on games that had no "
            "part in the tuning.",
        }
        plan = plan_with(self.reader, kept | players | about | {"games": self.retest_games})
        caveats = [Caveat(code="same_book")] if _has_book(self._settings) else []
        return replace(plan, study=plan.study.changed(best=_shown(best), caveats=caveats))

    def player_file(self, best: Values) -> Definition:
        """The content of a YAML file for a `player` folder."""
        tuned = storable(self._tuned(best))
        settings = {key: each for key, each in tuned.items() if key not in IDENTITY}
        if "player" not in tuned:
            return {"_target_": tuned["_target_"]} | settings
        defaults = compose_player(tuned["player"])
        own = {
            k: each for k, each in settings.items() if f"a.{k}" in best or each != defaults.get(k)
        }
        return {"defaults": [tuned["player"], "_self_"]} | own

    def starting_value(self, key: str) -> Any:
        player, name = self.base.study.pairings[0].a, key.removeprefix("a.")
        return flat_settings(player.settings).get(name, player.settings.get(name))

    def _tuned(self, values: Values) -> Definition:
        return with_changes(self._start, parts_of(values, "a"), "a.")

    def _checked(self, key: str, given: Any) -> Range:
        found, start = as_range(key, given), self.starting_value(key)
        if isinstance(found, Numbers):
            if isinstance(start, bool | str | list | dict) and not is_option(key):
                raise HexlabError(f"{key} is not a number, so list its values: {key}=FIRST,SECOND")
            if isinstance(given, tuple) and isinstance(start, float):
                found = replace(found, is_whole=False)
            has_whole_ends = found.low % 1 == found.high % 1 == 0
            if has_whole_ends and not self._takes(key, found.low + 0.5):
                found = replace(found, is_whole=True)
        # A choice may name a function or a file, which must be read before any game.
        self._extremes += [self._pairing({key: each}) for each in found.extremes]
        return found

    def _check_effects(self) -> None:
        """Refuse a setting that changes no game at any end of the other settings' ranges."""
        ends = [{key: end} for key, each in self.ranges.items() for end in each.extremes]
        middle = {key: each.grid()[len(each.grid()) // 2] for key, each in self.ranges.items()}
        for key, values in self.ranges.items():
            others = [middle | end for end in ends if key not in end] or [middle]
            pairings = [
                self._pairing(other | {key: value}).changed(condition={key: place, "at": number})
                for number, other in enumerate(others)
                for place, value in enumerate(values.extremes)
            ]
            check_effects(pairings, [key])

    def _pairing(self, changes: Settings) -> Pairing:
        return plan_with(self.reader, self._settings | changes).study.pairings[0]

    def _takes(self, key: str, value: object) -> bool:
        try:
            self._pairing({key: value})
        except HexlabError:
            return False
        return True


def _has_book(settings: Settings) -> bool:
    return settings.get("openings", "balanced") not in BUILT_IN_OPENINGS


def _shown(values: Values) -> Condition:
    return {key: as_condition(each) for key, each in values.items()}
