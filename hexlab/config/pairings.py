"""Who meets whom under each condition, and under which labels."""

import logging
from itertools import combinations, count
from pathlib import Path

from hexlab.arena.labels import Definition, distinct_labels
from hexlab.arena.study import PlayerSpec
from hexlab.config.definitions import define_player, with_changes
from hexlab.config.interpolation import has_interpolation
from hexlab.config.messages import unknown
from hexlab.config.players import accepts, check_player
from hexlab.config.settings import SIDES, Settings, parts_of
from hexlab.errors import HexlabError

MAX_PLAYERS = 100

log = logging.getLogger("hexlab")


class Match:
    """`a` and `b`. Their labels stay the same while one of their settings is swept."""

    pairings = 1
    gauntlet = None

    def __init__(self, settings: Settings, folder: Path | None) -> None:
        self._folder = folder
        self._parts = {side: parts_of(settings, side) for side in SIDES}
        self._players = {
            side: define_player(settings[side], folder) for side in SIDES if side in settings
        }

    def meetings(self, changes: Settings) -> list[tuple[PlayerSpec, PlayerSpec]]:
        chosen = self._players | changes
        players = []
        for side in SIDES:
            label = {"label": changes[key]} if (key := f"{side}.label") in changes else {}
            players.append(with_changes(chosen[side], self._parts[side] | label, f"{side}."))
        swept = {key.partition(".")[0] for side in SIDES for key in parts_of(changes, side)} - {
            "label"
        }
        steady = [{key: each[key] for key in each if key not in swept} for each in players]
        a, b = (
            check_player(
                with_changes(player, parts_of(changes, side), f"{side}.")
                | _relabelled(player, label),
                self._folder,
                f"{side}.",
            )
            for side, player, label in zip(
                SIDES, players, distinct_labels(steady, SIDES), strict=True
            )
        )
        return [(a, b)]

    def stored(self) -> Settings:
        stored: Settings = {}
        for side in SIDES:
            if side in self._players:
                stored[side] = with_changes(self._players[side], self._parts[side], f"{side}.")
            stored |= {f"{side}.{key}": value for key, value in self._parts[side].items()}
        return stored


class Tournament:
    """`players.KEY` goes to every player that has such a setting."""

    def __init__(self, settings: Settings, folder: Path | None) -> None:
        entries = settings["players"]
        if not isinstance(entries, list) or not 2 <= len(entries) <= MAX_PLAYERS:
            raise HexlabError(
                f'players must be a list of 2 to {MAX_PLAYERS}, such as "players=[uct,phased]"'
            )
        self._folder = folder
        # What follows a swept key gets its value in each condition.
        parts = {key: each for key, each in settings.items() if key.startswith("players.")}
        self._open = {key: each for key, each in parts.items() if has_interpolation(each)}
        settled = {key: each for key, each in parts.items() if key not in self._open}
        players = self._changed([define_player(each, folder) for each in entries], settled)
        for key, value in parts_of(settled, "players").items():
            if any(isinstance(each, dict) and each.get(key, value) != value for each in entries):
                log.warning(f"players.{key} replaces the {key} that a player in the list has")
        labels = distinct_labels(players, count(1))
        self._players = [
            each | _relabelled(each, label) for each, label in zip(players, labels, strict=True)
        ]
        self.gauntlet = None if settings["gauntlet"] is None else str(settings["gauntlet"])
        self._opponents = settings["opponents"]
        if self._opponents is not None:
            if type(self._opponents) is not int or self._opponents < 1:
                raise HexlabError("opponents is how many earlier players each one meets, such as 3")
            if self.gauntlet:
                raise HexlabError("give either opponents or gauntlet, not both")
            self._pairs = ladder_pairs(len(labels), self._opponents)
        elif self.gauntlet is None:
            self._pairs = list(combinations(range(len(labels)), 2))
        elif self.gauntlet in labels:
            champion = labels.index(self.gauntlet)
            self._pairs = [(champion, other) for other in range(len(labels)) if other != champion]
        else:
            complaint = f"gauntlet={self.gauntlet}: no player has that label"
            raise unknown(complaint, self.gauntlet, labels)
        self.pairings = len(self._pairs)

    def meetings(self, changes: Settings) -> list[tuple[PlayerSpec, PlayerSpec]]:
        specs = [
            check_player(each, self._folder, f"{each['label']}.")
            for each in self._changed(self._players, changes)
        ]
        return [(specs[a], specs[b]) for a, b in self._pairs]

    def stored(self) -> Settings:
        schedule = {"gauntlet": self.gauntlet, "opponents": self._opponents}
        return {"players": self._players} | schedule | self._open

    def _changed(self, players: list[Definition], settings: Settings) -> list[Definition]:
        for key, value in parts_of(settings, "players").items():
            takers = [key != "label" and accepts(each, key, self._folder) for each in players]
            if not any(takers):
                raise HexlabError(f"players.{key}: no player has such a setting")
            players = [
                with_changes(each, {key: value}, "players.") if takes else each
                for each, takes in zip(players, takers, strict=True)
            ]
        return players


def ladder_pairs(players: int, opponents: int) -> list[tuple[int, int]]:
    """Each player meets those 1, 4, 16, ... places before it, and then the nearest others.

    Near ones make close games, which say the most. Far ones keep errors from adding up along the
    list. Adding a player at the end changes no other pairing.
    """
    pairs = []
    for newcomer in range(1, players):
        steps = [4**power for power in range(4) if 4**power <= newcomer]
        chosen = list(dict.fromkeys([*steps, *range(1, newcomer + 1)]))[:opponents]
        pairs += [(newcomer - step, newcomer) for step in sorted(chosen, reverse=True)]
    return pairs


def _relabelled(player: Definition, label: str) -> Definition:
    """Nothing where the label is unchanged, so that a faulty one is still found."""
    return {} if label == str(player["label"]) else {"label": label}
