"""What a worker does: play a batch of games."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
from joblib import delayed

import hexlab
from hexlab.arena.referee import Played, play
from hexlab.errors import HexlabError, PlayerError
from hexlab.inputs import Watch, watching
from hexlab.study.pairing import Fixture


@dataclass
class Returns:
    """What came of a batch. A failure travels as a value, so the games before it are kept."""

    first_id: str
    played: list[Played] = field(default_factory=list)
    failure: BaseException | None = None
    seconds: float = 0.0


def play_batch(batch: list[Fixture], isolated: bool) -> Returns:
    returns, started = Returns(batch[0].id), time.perf_counter()
    try:
        for fixture in batch:
            returns.played.append(play(fixture, isolated=isolated))
    except (HexlabError, PlayerError, KeyboardInterrupt) as failure:
        returns.failure = failure
    returns.seconds = time.perf_counter() - started
    return returns


def task(function: Callable[..., Any], *arguments: object, has_users_code: bool = True) -> object:
    """A joblib task. It travels as bytes, since Dask would pickle a user's class again by name."""
    pickled = cloudpickle.dumps((function, arguments))
    return delayed(_run)(pickled, hexlab.__version__, has_users_code)


def _run(pickled: bytes, version: str, has_users_code: bool) -> Any:
    check_version(hexlab.__version__, version, "a worker")
    with watching(Watch()) if has_users_code else nullcontext():  # this imports the user's modules
        function, arguments = cloudpickle.loads(pickled)
    return function(*arguments)


def check_version(found: str | None, expected: str, worker: str) -> None:
    if found != expected:
        has = f"hexlab {found}" if found else "no hexlab"
        raise HexlabError(f"{worker} has {has}, but this run needs hexlab {expected}")
