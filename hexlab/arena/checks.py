"""What is done before the first game: checking the players and the openings, and timing."""

from contextlib import suppress
from math import inf
from statistics import fmean

from joblib import delayed
from numpy.random import default_rng

from hexlab.arena.openings import OpeningBook
from hexlab.arena.progress import waiting_line
from hexlab.arena.referee import Hosted, play, seat_of
from hexlab.arena.workers import Pool
from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.study.pairing import Fixture, Pairing
from hexlab.study.player import Entrant
from hexlab.study.study import Study


def prepare(study: Study, pool: Pool) -> None:
    """Try what the user has supplied, before any game is played or any file is written."""
    tries = {_tried(each, p): (each, p) for each in study.pairings for p in each.players}
    # The user's code may hang, or end its process, so workers try it. Its games tell of a death.
    tasks = (delayed(_try)(*each, pool.hosted) for each in tries.values() if each[1].code)
    with waiting_line(pool):
        for pairing, player in tries.values():
            if player.data and not player.code:
                _try(pairing, player, pool.hosted)
        with suppress(*pool.deaths), pool.stream(tasks, ordered=True) as results:
            list(results)
    for each in {(each.openings, each.size, each.swap): each for each in study.pairings}.values():
        if each.openings_count is None:
            OpeningBook(each.openings, each.size, each.swap, each.seed)[0]


def _tried(pairing: Pairing, player: Entrant) -> object:
    """Pairings with the same key need only one check. Only an engine can refuse a rule."""
    rules = (pairing.swap, pairing.clock_of(player)) if player.is_engine else ()
    return player.id, pairing.size, rules


def _try(pairing: Pairing, player: Entrant, hosted: Hosted) -> None:
    control = pairing.clock_of(player)
    clock = Clock(control.seconds, inf, control.increment) if control else None
    with seat_of(player, pairing, default_rng(0), hosted) as seat:
        seat.check_rules(Board(pairing.size, pairing.swap), clock)


def seconds_per_move(players: list[Entrant], rules: Pairing, pool: Pool) -> list[float]:
    """Time each player in a game against itself, which is not stored."""
    tasks = (delayed(_time)(rules.changed(a=p, b=p, key=""), pool.hosted) for p in players)
    try:
        with waiting_line(pool), pool.stream(tasks, ordered=True) as results:
            return list(results)
    except pool.deaths as error:
        raise HexlabError("a worker died while the players were timed") from error


def _time(pairing: Pairing, hosted: Hosted) -> float:
    """The first moves are left out, since they are slowed by cold caches and fresh memory."""
    book = OpeningBook(pairing.openings, pairing.size, pairing.swap, pairing.seed)
    game = play(Fixture(pairing, 0, "black", book[0]), hosted).game
    seconds = [notes["seconds"] for notes in game.decisions if notes]
    return max(float(f"{fmean(seconds[2:] or seconds or [0]):.3g}"), 1e-6)
