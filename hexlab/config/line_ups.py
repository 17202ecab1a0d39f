"""Who meets whom under one condition, and under which labels."""

from collections.abc import Collection
from itertools import combinations, count
from pathlib import Path

from hexlab.config.definitions import with_changes
from hexlab.config.effects import unused_settings
from hexlab.config.players import check_player
from hexlab.config.settings import SIDES, Settings
from hexlab.errors import HexlabError
from hexlab.loading.code_reader import CodeReader
from hexlab.study.labels import Definition, distinct_labels, flat_settings
from hexlab.study.messages import unknown
from hexlab.study.player import Entrant, with_twins_numbered


def entrants(
    tree: Settings, swept: Collection[str], folder: Path | None, reader: CodeReader
) -> list[Entrant]:
    """Check `a` and `b`, or a tournament's players.

    The `swept` settings do not show in their labels. One that has no effect under this condition
    gets its default, so that conditions which differ only in it share their games.
    """

    def entrant(definition: Definition, name: str) -> Entrant:
        player = check_player(definition, folder, reader, f"{name}.")
        varying = {key.partition(".")[0] for key in swept} & definition.keys()
        if not varying or tree["scale"] is not None:
            return player
        unused = (
            varying & unused_settings(player, tree["size"], has_clock=bool(tree["clock"])).keys()
        )
        reset = with_changes(definition, {f"~{key}": None for key in unused})
        return check_player(reset, folder, reader, f"{name}.") if unused else player

    is_list = "players" in tree
    players = tree["players"] if is_list else [tree[side] for side in SIDES]
    steady = [{k: v for k, v in flat_settings(each).items() if k not in swept} for each in players]
    labels = distinct_labels(steady, count(1) if is_list else SIDES)
    # A label that needs no change is passed on as it is, so that a faulty one is still found.
    players = [
        each if label == str(each["label"]) else each | {"label": label}
        for each, label in zip(players, labels, strict=True)
    ]
    names = labels if is_list else SIDES
    return with_twins_numbered(map(entrant, players, names))


def meetings(labels: list[str], gauntlet: object, opponents: object) -> list[tuple[int, int]]:
    """The places of `a` and `b` in the list of players, for each pairing."""
    if opponents is not None:
        if type(opponents) is not int or opponents < 1:
            raise HexlabError(
                "opponents must be the number of earlier players that each player meets, such as 3"
            )
        if gauntlet is not None:
            raise HexlabError("give either opponents or gauntlet, not both")
        return ladder_pairs(len(labels), opponents)
    if gauntlet is None:
        return list(combinations(range(len(labels)), 2))
    if str(gauntlet) not in labels:
        raise unknown(f"gauntlet={gauntlet}: no player has that label", gauntlet, labels)
    champion = labels.index(str(gauntlet))
    return [(champion, other) for other in range(len(labels)) if other != champion]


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
