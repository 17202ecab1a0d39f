"""Numbers and names as people read them, the same in the terminal, the tables and the plots."""

from math import isnan

from hexlab.analysis.scores import Score
from hexlab.stats.ratings import Rating
from hexlab.stats.win_rate import Interval
from hexlab.study.pairing import Condition
from hexlab.study.values import as_typed

MISSING = "n/a"

_SHORT_LABEL = 14
_SETTING_WORDS = {
    "a": "player",
    "b": "opponent",
    "size": "board size",
    "swap": "swap rule",
    "threshold": "candidate threshold",
    "playouts": "playouts per move",
    "time": "CPU seconds per move",
    "depth": "search depth",
    "cutoff": "candidate cutoff",
    "max_candidates": "most candidates",
    "exploration": "exploration constant",
    "mix": "evaluation mix",
}


def percent(share: float, digits: int = 1) -> str:
    return MISSING if isnan(share) else f"{share:.{digits}%}"


def percent_range(limits: Interval, digits: int = 1) -> str:
    if isnan(limits.low):
        return MISSING
    return f"{100 * limits.low:.{digits}f}-{percent(limits.high, digits)}"


def fraction(wins: int, games: int) -> str:
    return f"{wins}/{games}"


def probability(p: float) -> str:
    if isnan(p):
        return MISSING
    # Two digits would print 0.0496 as 0.05.
    return "<1e-99" if p < 1e-99 else f"{p:.1e}" if p < 0.001 else f"{p:.3g}"


def duration(seconds: float) -> str:
    if isnan(seconds):
        return MISSING
    if seconds >= 0.9995:
        return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:.0f} s"
    return f"{1000 * seconds:.3g} ms" if seconds >= 1e-4 else f"{round(1000 * seconds, 4):g} ms"


def elo(value: float) -> str:
    return f"{round(value):+d}"


def elo_range(rating: Rating) -> str:
    return f"{elo(rating.low)} to {elo(rating.high)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def condition_name(condition: Condition) -> str:
    return ", ".join(f"{key}={as_typed(value)}" for key, value in condition.items())


def pairing_name(score: Score) -> str:
    players, condition = f"{score.a.label} against {score.b.label}", score.pairing.condition
    return f"{players} at {condition_name(condition)}" if condition else players


def side_names(scores: list[Score], *, short: bool = False) -> tuple[str, str]:
    """What to call a and b over a whole sweep: their labels, unless these vary or do not fit."""

    def name(side: str, role: str) -> str:
        label, *others = {getattr(score, side).label for score in scores}
        if short and (others or len(label) > _SHORT_LABEL):
            return role
        return f"each {role}" if others else str(label)

    return name("a", "player"), name("b", "opponent")


def setting_name(key: str, scores: list[Score]) -> str:
    """A swept key in words, for an axis: "Threshold of phased" for `a.threshold`."""
    parts = [each.partition(".") for each in key.split("+")]
    names = dict.fromkeys(name or head for head, _, name in parts)
    words = " and ".join(_SETTING_WORDS.get(each, each.replace("_", " ")) for each in names)
    sides = {head for head, _, name in parts if name and head in ("a", "b")}
    if sides and scores:
        owner = dict(zip("ab", side_names(scores), strict=True))
        words += f" of {owner[sides.pop()] if len(sides) == 1 else 'both players'}"
    return words[:1].upper() + words[1:]


def circumstances(scores: list[Score], each: str = "") -> str:
    """The board and the games, as a figure states them. `each` is what a score stands for."""
    sizes = sorted({score.pairing.size for score in scores})
    board = " to ".join(f"{size}×{size}" for size in dict.fromkeys([sizes[0], sizes[-1]]))
    swap = ", swap rule" * all(score.pairing.swap for score in scores)
    counts = sorted({score.games for score in scores if score.games} or {0})
    games = f"{counts[0]:,} to " * (len(counts) > 1) + counted(counts[-1], "game")
    clock = f", {words}" if (words := shared_clock(scores)) else ""
    stop = ", stopped early (biased)" * any(score.decided_by_sprt for score in scores)
    return f"{board}{swap}{clock}, {games}{f' for each {each}' * (len(scores) > 1)}{stop}"


def shared_clock(scores: list[Score]) -> str | None:
    """The clocks in words, if there are any and all scores have the same."""
    (a, b), *others = {score.pairing.clocks for score in scores}
    if others or not (a or b):
        return None
    return f"clock {a}" if a == b else f"clock {a or 'none'} against {b or 'none'}"


def listing(items: list[str], at_most: int, separator: str = "; ") -> str:
    more = f"{separator}and {len(items) - at_most:,} more" if len(items) > at_most else ""
    return separator.join(items[:at_most]) + more
