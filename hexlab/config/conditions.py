"""From the settings of one condition to a tree in which nothing is left to look up or resolve."""

import logging
from pathlib import Path

from hexlab.config.definitions import define_player, with_changes
from hexlab.config.grid import names_later
from hexlab.config.interpolation import is_interpolation, resolved
from hexlab.config.players import accepts
from hexlab.config.settings import SIDES, Settings, parts_of
from hexlab.errors import HexlabError
from hexlab.loading.clocks import as_clock
from hexlab.loading.code_reader import CodeReader
from hexlab.study.labels import Definition

MAX_PLAYERS = 100


def as_tree(settings: Settings, folder: Path | None, reader: CodeReader) -> Settings:
    """Put each dotted key of one condition into its place.

    This cannot happen earlier: `a.playouts` must also reach a player that a sweep puts into `a`,
    while the settings inside `a` must go with the player that it replaces.
    """
    tree = {key: value for key, value in settings.items() if "." not in key and key != "sweep"}
    for key in "sprt", "clock":
        if parts := parts_of(settings, key):
            whole = as_clock(resolved(tree, [key])[key])
            tree[key] = (whole if isinstance(whole, dict) else {}) | parts
    if "players" in tree:
        shared = parts_of(settings, "players")
        tree["players"] = _with_shared(tree["players"], shared, folder, reader)
        return tree
    # A side such as `b: ${a}` comes last, so that it copies the other side with its changes.
    for side in sorted(SIDES, key=lambda side: names_later(tree[side])):
        if names_later(tree[side]):
            tree[side] = define_player(resolved(tree, [side])[side], folder)
        tree[side] = with_changes(tree[side], parts_of(settings, side), f"{side}.")
    return tree


def defined_players(settings: Settings, folder: Path | None) -> list[Definition]:
    entries = settings["players"]
    if is_interpolation(entries) or (isinstance(entries, list) and any(map(names_later, entries))):
        entries = resolved(settings, ["players"])["players"]
    if not isinstance(entries, list) or not 2 <= len(entries) <= MAX_PLAYERS:
        raise HexlabError(
            f'players must be a list of 2 to {MAX_PLAYERS}, such as "players=[uct,phased]"'
        )
    for key, value in parts_of(settings, "players").items():
        if any(isinstance(each, dict) and each.get(key, value) != value for each in entries):
            message = f"players.{key} replaces the {key} that a player in the list has"
            logging.getLogger("hexlab").warning(message)
    return [define_player(each, folder) for each in entries]


def _with_shared(
    players: list[Definition], shared: Settings, folder: Path | None, reader: CodeReader
) -> list[Definition]:
    """`players.KEY` goes to every player that has such a setting."""
    for key, value in shared.items():
        takers = [key != "label" and accepts(each, key, folder, reader) for each in players]
        if not any(takers):
            raise HexlabError(f"players.{key}: no player has such a setting")
        players = [
            with_changes(each, {key: value}, "players.") if takes else each
            for each, takes in zip(players, takers, strict=True)
        ]
    return players
