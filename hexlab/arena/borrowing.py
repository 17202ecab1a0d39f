"""Taking the games that a run needs from other runs, so that no game is played twice."""

from itertools import islice

from hexlab.arena.checks import StoredPlayers
from hexlab.arena.schedule import Schedule
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.inputs import UNSEEN
from hexlab.store.folder import RunFolder
from hexlab.store.games import GameStore
from hexlab.store.other_runs import OtherRuns, tell_of_skipped
from hexlab.store.places import is_in_use
from hexlab.study.game import key_of
from hexlab.study.pairing import Pairing

_GAMES_AT_A_TIME = 100


def borrow(store: GameStore, others: OtherRuns, pool: Pool) -> int:
    """Copy missing games from the other runs into the store, and count them."""
    schedule, total = Schedule(store), 0
    wanted = _wanted(store, schedule)
    for path, planned in list(others.catalogue.items()) if wanted else ():
        keys = {key for key, pair in wanted.items() if 2 * pair < planned.get(key, 0)}
        if not keys or path.absolute() == (store.path and store.path.absolute()) or is_in_use(path):
            continue
        try:
            source = RunFolder.read(path)
            stored = StoredPlayers(source, pool)  # this reads all games, and so finds any damage
        except HexlabError as error:
            tell_of_skipped(error)
            del others.catalogue[path]
            continue
        total += _copy(source, _lendable(source, stored, store, keys), store, schedule)
        wanted = _wanted(store, schedule)
    return total


def _wanted(store: GameStore, schedule: Schedule) -> dict[str, int]:
    """The first missing pair of each pairing whose games would be the same if played again."""
    repeatable = {each.key for each in store.study.pairings if each.is_repeatable}
    return {key: pair for key, pair in schedule.first_missing_pairs().items() if key in repeatable}


def _lendable(
    source: RunFolder, stored: StoredPlayers, store: GameStore, keys: set[str]
) -> dict[str, Pairing]:
    """By key, the store's pairings whose games in `source` are those that it would play."""

    def is_same(player_id: str) -> bool:
        player = store.study.players[player_id]
        return not player.code or (
            UNSEEN not in source.inputs.get(player_id, {})
            and not stored.change(player_id, player)
            and stored.replay(player_id, player) == "same"
        )

    found = {}
    for old in source.study.all_pairings:
        if old.key in keys and old.key in stored.reach:
            new = store.study.pairings[store.study.rows_by_key[old.key][0]]
            if new.keep == old.keep and is_same(new.a.id) and is_same(new.b.id):
                found[old.key] = new
    return found


def _copy(
    source: RunFolder, pairings: dict[str, Pairing], store: GameStore, schedule: Schedule
) -> int:
    for player in (each for pairing in pairings.values() for each in pairing.players):
        store.note_inputs(player, source.inputs.get(player.id, {}))
    crashed = {crash.game for crash in source.crashes if crash.side}  # that may not happen again
    games = (
        game.shown_in(pairings[key_of(game.id)])
        for game in (source.games() if pairings else ())
        if key_of(game.id) in pairings and game.id not in crashed and schedule.is_missing(game.id)
    )
    before = schedule.done
    while some := list(islice(games, _GAMES_AT_A_TIME)):
        schedule.note_games(game.id for game in store.append(some))
    return schedule.done - before
