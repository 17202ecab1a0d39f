"""What a worker does: play a batch of games."""

import os
import time
from contextlib import chdir
from dataclasses import dataclass, field

import cloudpickle

import hexlab
from hexlab.arena import journal
from hexlab.arena.crashes import Crash
from hexlab.arena.referee import Fixture, play
from hexlab.arena.schedule import Result
from hexlab.errors import HexlabError, PlayerError


@dataclass
class Returns:
    """What came of a batch. A failure travels as a value, so the games before it are kept."""

    first_id: str
    results: list[Result] = field(default_factory=list)
    crashes: list[Crash] = field(default_factory=list)
    failure: BaseException | None = None
    seconds: float = 0.0


def play_batch(pickled: bytes, version: str) -> Returns:
    """The batch comes as bytes: Dask's scheduler would pickle a user's class again, by name."""
    check_version(hexlab.__version__, version, "a worker")
    batch: list[Fixture] = cloudpickle.loads(pickled)
    returns = Returns(batch[0].id)
    started = time.perf_counter()
    try:
        for fixture in batch:
            with chdir(os.curdir):  # a player's change of folder ends with its game
                game, crash, error = play(fixture)
            returns.results += [Result.of(game, journal.encode(game))] if game else []
            returns.crashes += [crash] if crash else []
            if isinstance(error, PlayerError):
                raise error
    except (HexlabError, PlayerError, KeyboardInterrupt) as failure:
        returns.failure = failure
    returns.seconds = time.perf_counter() - started
    return returns


def check_version(found: str | None, expected: str, worker: str) -> None:
    if found != expected:
        has = f"hexlab {found}" if found else "no hexlab"
        raise HexlabError(f"{worker} has {has}, but this run needs hexlab {expected}")
