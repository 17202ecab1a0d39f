"""What is done before the first game: checking the players and the openings, and timing."""

from contextlib import suppress
from math import inf
from statistics import fmean

from joblib import delayed
from numpy.random import default_rng

from hexlab.arena.openings import OpeningBook
from hexlab.arena.progress import waiting_line
from hexlab.arena.referee import play
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.players.seat import Seat
from hexlab.study.pairing import Fixture, Pairing
from hexlab.study.player import Entrant
from hexlab.study.study import Study


def prepare(study: Study, pool: Pool) -> None:
    """Try what the user has supplied, before any game is played or any file is written."""
    tries = {_tried(each, p): (each, p) for each in study.pairings for p in each.players}
    with waiting_line(pool):
        for pairing, player in tries.values():
            if player.code:  # it may hang or end its process, so a worker tries it
                tasks = iter([delayed(_try)(pairing, player)])
                with suppress(*pool.deaths), pool.stream(tasks) as results:  # its games will tell
                    next(results)
            elif player.data:
                _try(pairing, player)
    for each in {(each.openings, each.size, each.swap): each for each in study.pairings}.values():
        if each.openings_count is None:
            OpeningBook(each.openings, each.size, each.swap, each.seed)[0]


def _tried(pairing: Pairing, player: Entrant) -> object:
    """Pairings with the same key need only one check. Only an engine can refuse a rule."""
    rules = (pairing.swap, pairing.clock_of(player)) if player.is_engine else ()
    return player.id, pairing.size, rules


def _try(pairing: Pairing, player: Entrant) -> None:
    control = pairing.clock_of(player)
    clock = Clock(control.seconds, inf, control.increment) if control else None
    with Seat(player, pairing.size, default_rng(0)) as seat:
        seat.check_rules(Board(pairing.size, pairing.swap), clock)


def seconds_per_move(players: list[Entrant], rules: Pairing, pool: Pool) -> list[float]:
    """Time each player in a game against itself, which is not stored."""
    tasks = (delayed(_time)(rules.changed(a=p, b=p, key="")) for p in players)
    try:
        with waiting_line(pool), pool.stream(tasks, ordered=True) as results:
            return list(results)
    except pool.deaths as error:
        raise HexlabError("a worker died while the players were timed") from error


def _time(pairing: Pairing) -> float:
    """The first moves are left out, since they are slowed by cold caches and fresh memory."""
    book = OpeningBook(pairing.openings, pairing.size, pairing.swap, pairing.seed)
    game = play(Fixture(pairing, 0, "black", book[0])).game
    seconds = [notes["seconds"] for notes in game.decisions if notes]
    return max(float(f"{fmean(seconds[2:] or seconds or [0]):.3g}"), 1e-6)
