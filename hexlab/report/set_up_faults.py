"""What the games show of a player that is not set up as its user thinks. The verdict says it."""

from hexlab.analysis.results import Results
from hexlab.analysis.scores import Side
from hexlab.report.formatting import duration, listing
from hexlab.report.language import tr

#: From this multiple of its `time` on, the verdict says that a player has taken too long.
_OVERRUN = 1.25


def set_up_faults(run: Results) -> list[str]:
    return list(filter(None, [_overruns(run)]))


def _overruns(run: Results) -> str | None:
    """A heading of equal times would mislead if a player takes more than its `time`."""
    worst: dict[str, Side] = {}
    for side in (each for score in run.scores for each in (score.a, score.b)):
        if side.seconds_per_move > _OVERRUN * side.allowed_seconds:
            name = run.study.player_name(side.label)
            worst[name] = max(worst.get(name, side), side, key=_share_of_time_taken)
    told = [
        tr(
            "{player} took {taken} per move, which is {factor} times its time of {allowed}",
            player=name,
            taken=duration(side.seconds_per_move),
            factor=f"{_share_of_time_taken(side):,.1f}",
            allowed=duration(side.allowed_seconds),
        )
        for name, side in worst.items()
    ]
    return tr("The times were not as set: {who}.", who=listing(told, 3)) if told else None


def _share_of_time_taken(side: Side) -> float:
    return side.seconds_per_move / side.allowed_seconds
