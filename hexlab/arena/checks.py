"""Checks before the first game: do the players work, and do they still play as they did?"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from math import inf
from typing import Any, Literal

from numpy.random import default_rng

from hexlab.arena.batches import task
from hexlab.arena.openings import OpeningBook
from hexlab.arena.progress import waiting_line
from hexlab.arena.referee import seat_for
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError, PlayerError
from hexlab.game.board import Board
from hexlab.game.cells import Colour, opponent
from hexlab.game.clock import Clock
from hexlab.players.protocol import ForfeitError
from hexlab.players.seat import Seat
from hexlab.store.games import GameStore
from hexlab.study.game import Game, key_of
from hexlab.study.pairing import Fixture, Pairing, partial_use
from hexlab.study.player import Entrant
from hexlab.study.study import Study

#: So many stored games of a player are replayed, and so often if the first replay differs.
_GAMES, _REPEATS = 2, 3
#: "unknown" is for a player that does not repeat its moves, such as one with a time limit.
Replay = Literal["same", "changed", "unknown"]
_Answer = tuple[object, ...]


def prepare(study: Study, pool: Pool) -> None:
    """Try what the user has supplied, before any game is played or any file is written."""
    tries = {_tried(each, p): (each, p) for each in study.pairings for p in each.players}
    with waiting_line(pool):
        for pairing, player in tries.values():
            if player.code:  # it may hang or end its process, so a worker tries it
                with suppress(*pool.deaths):  # its games will tell
                    _in_worker(pool, _try, pairing, player)
            elif player.data:
                _try(pairing, player)
    for each in {(each.openings, each.size, each.swap): each for each in study.pairings}.values():
        if each.openings_count is None:
            OpeningBook(each.openings, each.size, each.swap, each.seed)[0]
    for warning in filter(None, dict.fromkeys(partial_use(p, p.games) for p in study.pairings)):
        logging.getLogger("hexlab").warning(warning)


class StoredPlayers:
    """Finds out whether the players of a store's games are still the same."""

    def __init__(self, store: GameStore, pool: Pool) -> None:
        self._store, self._pool = store, pool
        pairings = {each.key: each for each in store.study.all_pairings}
        #: Each player that has games, by id.
        self.players: dict[str, Entrant] = {}
        #: How far the games of each pairing reach, by its key.
        self.reach: dict[str, int] = defaultdict(int)
        self._samples: dict[str, list[tuple[Pairing, Game, Colour]]] = defaultdict(list)
        self._replays: dict[str, Replay] = {}
        outcomes = {}
        for game in store.games():
            pairing, outcomes[game.id] = pairings[key_of(game.id)], game.outcome
            self.reach[pairing.key] = max(self.reach[pairing.key], 2 * game.pair + 2)
            a_colour = pairing.a_colour_in(game.id)
            for player, colour in zip(pairing.players, (a_colour, opponent(a_colour)), strict=True):
                self.players[player.id], samples = player, self._samples[player.id]
                if len(samples) < _GAMES and game.reason == "connected" and not any(pairing.clocks):
                    samples.append((pairing, game, colour))
        store.outcomes = outcomes  # which spares it a second reading

    def change(self, stored_id: str, player: Entrant, *, replay: bool = True) -> str | None:
        """How `player` differs from the stored one, although its settings and code are the same."""
        if not player.code:
            return None
        if file := player.recipe.watch.changed_file(self._store.inputs.get(stored_id, {})):
            return f"it read {file}, which is different now"
        if replay and self.replay(stored_id, player) == "changed":
            return "it now plays other moves in a stored game"
        return None

    def replay(self, stored_id: str, player: Entrant) -> Replay:
        if stored_id not in self._replays:
            samples = [
                (Fixture(pairing.changed(a=player), game.pair, colour, game.opening), game)
                for pairing, game, colour in self._samples[stored_id]
            ]
            self._replays[stored_id] = "unknown"
            if samples and not player.depends_on_speed:
                with suppress(*self._pool.deaths):
                    self._replays[stored_id] = _in_worker(self._pool, _replay, samples)
        return self._replays[stored_id]


def _in_worker(pool: Pool, function: Callable[..., Any], *arguments: object) -> Any:
    with pool.stream(iter([task(function, *arguments)])) as stream:
        (result,) = stream
        return result


def _tried(pairing: Pairing, player: Entrant) -> object:
    """Pairings with the same key need only one check. Only an engine can refuse a rule."""
    rules = (pairing.swap, pairing.clock_of(player)) if player.is_engine else ()
    return player.id, pairing.size, rules


def _try(pairing: Pairing, player: Entrant) -> None:
    control = pairing.clock_of(player)
    clock = Clock(control.seconds, inf, control.increment) if control else None
    with Seat(player, pairing.size, default_rng(0)) as seat:
        seat.check_rules(Board(pairing.size, pairing.swap), clock)


def _replay(samples: list[tuple[Fixture, Game]]) -> Replay:
    """Replay stored games of the player, which is `a` of each fixture.

    It has changed only if all replays agree with each other, and differ from the stored moves.
    """

    def answers() -> list[_Answer]:
        return [each for fixture, game in samples for each in _answers(fixture, game)]

    stored = [
        _answer(game.moves[ply], game.decisions[ply])
        for fixture, game in samples
        for ply in _plies(fixture, game)
    ]
    if (first := answers()) == stored:
        return "same"
    return "changed" if all(answers() == first for _ in range(_REPEATS - 1)) else "unknown"


def _answers(fixture: Fixture, game: Game) -> Iterable[_Answer]:
    """What `a` plays now in each of the positions that it had in the game."""
    with seat_for(fixture, fixture.a_colour) as seat:
        for ply in _plies(fixture, game):
            try:
                turn = seat.play(Board.from_moves(game.moves[:ply], game.size, game.swap))
            except (ForfeitError, HexlabError, PlayerError):
                yield ()
                return
            yield _answer(turn.move, turn.notes)


def _plies(fixture: Fixture, game: Game) -> list[int]:
    plies = range(len(game.opening), len(game.moves))
    return [ply for ply in plies if (ply % 2 == 0) == (fixture.a_colour == "black")]


def _answer(move: str, notes: Any) -> _Answer:
    """The value is rounded, since its last digits can differ between processors."""
    return move, round(notes.get("value") or 0, 3)
