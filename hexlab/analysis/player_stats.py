"""The numbers that players report in `Decision.stats`, and the names of their columns."""

from collections import Counter
from collections.abc import Collection, Iterable
from math import fsum, nan

from hexlab.analysis.scores import Side
from hexlab.game.decision import TREE_FULL

_MOST_COLUMNS = 50
#: These names have a column in `run.moves` already, or with `a_` and `b_` in the summary.
_TAKEN = {
    *("id", "run", "number", "colour", "player", "move", "phase", "seconds", "candidates"),
    *("playouts", "depth", "value", "score", "clock", "proved", "line", "visits"),
    *("wins", "wins_first", "wins_second", "seconds_per_move", "playouts_per_move", "crashes"),
}


def stat_names(sides: Iterable[Side]) -> list[str]:
    """List the names that are reported most often, in alphabetical order."""
    counts: Counter[str] = Counter()
    for side in sides:
        counts.update(side.stat_counts)
    del counts[TREE_FULL]  # a note says that
    return sorted(sorted(counts, key=lambda name: (-counts[name], name))[:_MOST_COLUMNS])


def mean_stat(sides: list[Side], name: str) -> float:
    """Return the mean over the moves that report the number."""
    count = sum(side.stat_counts[name] for side in sides)
    return fsum(side.stat_sums[name] for side in sides) / count if count else nan


def column_name(name: str, swept: Collection[str]) -> str:
    """A name that hexlab uses for a column of its own gets a prefix."""
    is_taken = name in _TAKEN or name in swept or name.endswith("_share")
    return f"stats.{name}" if is_taken else name
