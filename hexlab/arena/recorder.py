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
from hexlab.study.symptoms import played_on_opening_stone
from hexlab.support.paths import short_path

#: A player that crashes or plays illegally in this many games, before it has got through any, is
#: not set up properly.
FIRST_GAMES = 10
#: With `on_crash=replay`, this many crashes in one game stop the run. So do this many suspensions.
MAX_CRASHES = 3

_FORFEITS = {"crash": "crashed", "illegal": "made an illegal move"}
_Result = tuple[Fixture, Played]
log = logging.getLogger("hexlab")


class Recorder:
    def __init__(self, store: GameStore, schedule: Schedule) -> None:
        self._store, self._schedule = store, schedule
        self._crashes: Counter[str] = Counter()
        self._pauses: Counter[str] = Counter()
        self._warned: set[str] = set()
        #: The players that have got through a game, and the forfeits of those that have not yet.
        self._working = self._players_with_games()
        self._waiting: dict[str, dict[str, _Result]] = defaultdict(dict)
        self._logs = store.path and EngineLogs(store.path)

    def record(self, results: list[_Result]) -> list[Fixture]:
        """Returns the games that are to be played again."""
        for player in {p.id: p for fixture, _ in results for p in fixture.pairing.players}.values():
            _check_files(player)
        spoilt = [fixture for fixture, played in results if self._was_suspended(fixture, played)]
        ready = [
            each for result in results if not result[1].pause for each in self._released(result)
        ]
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
        return again + spoilt

    def check_waiting_crashes(self) -> None:
        """Stop the run if all of its missing games are forfeits of players that never worked."""
        waiting = {game for crashes in self._waiting.values() for game in crashes}
        if waiting and all(f.id in waiting for batch in self._schedule.batches() for f in batch):
            self._stop_for_broken_player()

    def _was_suspended(self, fixture: Fixture, played: Played) -> bool:
        if not played.pause:
            return False
        self._pauses[fixture.id] += 1
        if self._pauses[fixture.id] >= MAX_CRASHES:
            raise HexlabError(
                f"hexlab was suspended during {fixture} {MAX_CRASHES} times, "
                "while the clocks kept running.\n"
                "The machine may be too busy for timed games. The finished games are kept."
            )
        log.warning(f"{fixture} is played again: hexlab was suspended for {played.pause:.1f} s")
        return True

    def _released(self, result: _Result) -> list[_Result]:
        """A crash or an illegal move is stored only once its player has got through some game."""
        fixture, played = result
        if played.game.reason not in ("crash", "illegal"):
            ids = [fixture.player(colour).id for colour in COLOURS]
            self._working.update(ids)
            return [result, *(each for id_ in ids for each in self._waiting.pop(id_, {}).values())]
        player = fixture.player(opponent(played.game.winner))
        if player.id in self._working or (played.crash and fixture.pairing.on_crash == "replay"):
            return [result]
        self._waiting[player.id][fixture.id] = result
        return []

    def _stop_for_broken_player(self) -> None:
        # Short games arrive in batches, so there may be a few more.
        forfeits = list(max(self._waiting.values(), key=len).values())[:FIRST_GAMES]
        fixture, played = forfeits[0]
        player = fixture.player(opponent(played.game.winner))
        kinds = {_FORFEITS[each.game.reason] for _, each in forfeits}
        error = PlayerError if isinstance(played.error, PlayerError) else HexlabError
        raise error(
            f"{player.label} {' or '.join(sorted(kinds))} in each of its first {len(forfeits)} "
            f"games, so the run has stopped and those games are not included: "
            f"{played.error or played.game.detail}{_likely_cause(player, fixture, forfeits)}"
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
    if path := player.factory.named_files.first_changed():
        raise HexlabError(
            f"{short_path(path)} changed while {player.label} was playing. "
            "The games from before the change are kept.\n"
            f"If the player writes it, say so in its settings: `{OUTPUTS}: [{path.name}]`."
        )


def _likely_cause(player: Entrant, fixture: Fixture, forfeits: list[_Result]) -> str:
    """Wrong names for the cells show as illegal moves, or as moves that an engine refuses."""
    details = (played.game.detail or "" for _, played in forfeits)
    is_refused = any("refused 'play" in each for each in details)
    if not (is_refused or any(played.game.reason == "illegal" for _, played in forfeits)):
        return ""
    if 2 * sum(played_on_opening_stone(played.game) for _, played in forfeits) > len(forfeits):
        return (
            "\nIt plays on the stones of the opening. Read all of board.moves, and not only the "
            "last move, or give openings=none."
        )
    if not player.is_engine:
        return '\nA move is a name from board.legal_moves, such as "a1".'
    if player.settings["columns"] == "go":
        return "\nIf its columns include the letter I, give it `columns: hex`."
    if fixture.pairing.size >= 9:
        return "\nIf its columns skip the letter I, as in Go, give it `columns: go`."
    return "\nIts cells must be named from a1. log_engines=true shows its dialogue."
