"""Putting played games into the store, with their crashes."""

import logging
from collections import Counter, defaultdict

from hexlab.arena.referee import Played
from hexlab.arena.schedule import Schedule
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.cells import opponent
from hexlab.identity.named_files import OUTPUTS
from hexlab.players.protocol import EngineCrashError
from hexlab.store.engine_logs import EngineLogs
from hexlab.store.games import GameStore
from hexlab.study.game import key_of
from hexlab.study.pairing import COLOURS, Fixture
from hexlab.study.player import Entrant
from hexlab.support.paths import short_path

#: A player that crashes in so many games, before it has finished any, is not set up properly.
FIRST_GAMES = 10
#: With `on_crash=replay`, so many crashes in one game stop the run.
MAX_CRASHES = 3

_Result = tuple[Fixture, Played]
log = logging.getLogger("hexlab")


class Recorder:
    def __init__(self, store: GameStore, schedule: Schedule) -> None:
        self._store, self._schedule = store, schedule
        self._crashes: Counter[str] = Counter()
        self._warned: set[str] = set()
        #: The players that have got through a game, and the crashes of those that have not yet.
        self._working = self._players_with_games()
        self._waiting: dict[str, dict[str, _Result]] = defaultdict(dict)
        self._logs = store.path and EngineLogs(store.path)

    def record(self, results: list[_Result]) -> list[Fixture]:
        """Returns the games that are to be played again."""
        for player in {p.id: p for fixture, _ in results for p in fixture.pairing.players}.values():
            _check_files(player)
        ready = [each for result in results for each in self._released(result)]
        again = [f for f, played in ready if played.crash and f.pairing.on_crash == "replay"]
        games = [played.game for fixture, played in ready if fixture not in again]
        added = self._store.append(games, [played.crash for _, played in ready if played.crash])
        self._schedule.note_games(game.id for game in added)
        for fixture, played in results:
            for colour, transcript in played.transcripts.items():
                if self._logs:
                    self._logs.add(fixture.id, colour, transcript)
        for fixture, played in ready:
            if played.error:
                self._tell_of_crash(fixture, played)
        if any(len(crashes) >= FIRST_GAMES for crashes in self._waiting.values()):
            self._stop_for_broken_player()
        return again

    def check_waiting_crashes(self) -> None:
        """Stop the run if all of its missing games are crashes of players that never worked."""
        waiting = {game for crashes in self._waiting.values() for game in crashes}
        if waiting and all(f.id in waiting for batch in self._schedule.batches() for f in batch):
            self._stop_for_broken_player()

    def _released(self, result: _Result) -> list[_Result]:
        """A crash is stored as a loss only once its player has got through some game."""
        fixture, played = result
        if not played.crash:
            ids = [fixture.player(colour).id for colour in COLOURS]
            self._working.update(ids)
            return [result, *(each for id_ in ids for each in self._waiting.pop(id_, {}).values())]
        player = fixture.player(opponent(played.game.winner))
        if player.id in self._working or fixture.pairing.on_crash == "replay":
            return [result]
        self._waiting[player.id][fixture.id] = result
        return []

    def _stop_for_broken_player(self) -> None:
        crashes = max(self._waiting.values(), key=len)
        fixture, played = next(iter(crashes.values()))
        label = fixture.player(opponent(played.game.winner)).label
        assert played.error
        raise type(played.error)(
            f"{label} crashed in each of its first {len(crashes)} games, so the run has stopped "
            f"and those games do not count: {played.error}"
        )

    def _tell_of_crash(self, fixture: Fixture, played: Played) -> None:
        label = fixture.player(opponent(played.game.winner)).label
        self._crashes[fixture.id] += 1
        if fixture.pairing.on_crash == "lose":
            cause = "" if label in self._warned else f": {played.error}"
            self._warned.add(label)
            log.warning(f"{label} lost {fixture} by a crash{cause}")
        elif isinstance(played.error, PlayerError):
            raise PlayerError(f"in {fixture}, {played.error}")
        elif self._crashes[fixture.id] < MAX_CRASHES:
            log.warning(f"{fixture} was played again after a crash: {played.error}")
        else:
            raise EngineCrashError(
                f"{label} crashed {MAX_CRASHES} times in {fixture}: {played.error}"
            )

    def _players_with_games(self) -> set[str]:
        study, crashed = self._store.study, {crash.game for crash in self._store.crashes}
        keys = {key_of(game) for game in self._store.outcomes if game not in crashed}
        pairings = (each for each in study.all_pairings if each.key in keys)
        return {player.id for each in pairings for player in each.players}


def _check_files(player: Entrant) -> None:
    """It is called before games are stored, so no stored game was played with a changed file."""
    if path := player.recipe.named_files.first_changed():
        raise HexlabError(
            f"{short_path(path)} changed while {player.label} was playing. "
            "The games from before the change are kept.\n"
            f"If the player writes it, say so in its settings: `{OUTPUTS}: [{path.name}]`."
        )
