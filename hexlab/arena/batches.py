"""What a worker does: play a batch of games."""

import time
from dataclasses import dataclass, field

from hexlab.arena.referee import Hosted, Played, play
from hexlab.errors import HexlabError, PlayerError
from hexlab.study.pairing import Fixture


@dataclass
class Returns:
    """What came of a batch. A failure travels as a value, so the games before it are kept."""

    first_id: str
    played: list[Played] = field(default_factory=list)
    failure: BaseException | None = None
    seconds: float = 0.0


def play_batch(batch: list[Fixture], hosted: Hosted) -> Returns:
    returns, started = Returns(batch[0].id), time.perf_counter()
    try:
        for fixture in batch:
            returns.played.append(play(fixture, hosted))
    except (HexlabError, PlayerError, KeyboardInterrupt) as failure:
        returns.failure = failure
    returns.seconds = time.perf_counter() - started
    return returns
