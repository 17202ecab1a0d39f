"""Numbers and names as people read them, the same in the terminal, the tables and the plots."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, isnan

from hexlab.analysis.scores import Score
from hexlab.report.budgets import shared_budgets
from hexlab.report.language import current_language, tr
from hexlab.stats.ratings import Rating
from hexlab.stats.win_rate import Interval
from hexlab.study.pairing import Condition
from hexlab.study.values import as_typed

MISSING = "n/a"

_SHORT_LABEL = 14
_PHASE_WORDS = {"alphabeta": "alpha-beta", "uct": "UCT", "puct": "PUCT", "forced": "forced"}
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
    "max_candidates": "candidate limit",
    "exploration": "exploration constant",
    "mix": "evaluation mix",
    **{name: name for name in ("evaluation", "playout", "selection", "prior", "reply", "widening")},
    **{name: name for name in ("openings", "seed", "clock", "games", "threads", "bias", "weight")},
    **{name: name for name in ("budget", "variant", "part", "change", "step", "machine")},
    "alphabeta_when": "when alpha-beta searches",
    "cell_resistance": "cell resistance",
    "mix_at": "where the mix acts",
    "phase_rule": "phase rule",
    "transpositions": "transposition table",
    "sharpness": "prior sharpness",
    "rave": "RAVE weight",
    "expand_after": "visits before expansion",
    "replies": "playout replies",
    "keep_tree": "tree reuse",
    "must_play": "must-play cells",
    "solver": "solver's share",
    "solver_below": "solver threshold",
    "caution": "first-play reduction",
    "connections": "virtual connections",
    "weights": "weights",
}
_for_print = ContextVar("for_print", default=False)


@contextmanager
def keys_in_words() -> Iterator[None]:
    """Name the swept keys in words, as a printed table needs them, and not as they are typed."""
    token = _for_print.set(True)
    try:
        yield
    finally:
        _for_print.reset(token)


def _uses_words() -> bool:
    return _for_print.get() or current_language() == "zh"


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
    return from_to(elo(rating.low), elo(rating.high))


def elo_with_limits(estimate: tuple[float, float, float]) -> str:
    return with_limits(estimate, elo)


def with_limits(
    estimate: tuple[float, float, float], shown: Callable[[float], str], least: float = -inf
) -> str:
    """Format an estimate with its interval or its one bound. A low limit of `least` is none."""
    value, low, high = estimate
    if isnan(low) or (low, high) == (least, inf):
        return ""
    if isnan(value) and high == inf:
        return f"> {shown(low)}"
    if isnan(value) and low == least:
        return f"< {shown(high)}"
    limits = from_to(shown(low), shown(high))
    limits = f"> {shown(low)}" if high == inf else f"< {shown(high)}" if low == least else limits
    return limits if isnan(value) else tr("{what} ({more})", what=shown(value), more=limits)


def from_to(low: str, high: str) -> str:
    return tr("{low} to {high}", low=low, high=high)


def counted(number: int, noun: str) -> str:
    plural = tr(f"{{count}} {noun}s", count=f"{number:,}")
    return plural.removesuffix("s") if number == 1 else plural


def condition_name(condition: Condition) -> str:
    """English has the keys as they are typed. Chinese has words for them."""
    named = ((key_in_words(key), as_typed(value)) for key, value in condition.items())
    return commas(f"{key}={value}" for key, value in named)


def key_in_words(key: str) -> str:
    if not _uses_words():
        return key
    sides = {each.partition(".")[0] for each in key.split("+") if "." in each}
    words = setting_name(key, [])
    return (
        tr("{setting} of {owner}", setting=words, owner=tr("opponent")) if sides == {"b"} else words
    )


def pairing_name(score: Score) -> str:
    return at_condition(against(score.a.label, score.b.label), score.pairing.condition)


def about(subject: str, text: str) -> str:
    return tr("{subject}: {text}", subject=subject, text=text)


def against(a: str, b: str) -> str:
    return tr("{a} against {b}", a=a, b=b)


def at_condition(what: str, condition: Condition) -> str:
    if not condition:
        return what
    return tr("{what} at {condition}", what=what, condition=condition_name(condition))


def phase_name(phase: str) -> str:
    if phase in _PHASE_WORDS:
        return tr(_PHASE_WORDS[phase])
    return " ".join(phase.split())[:40] or "unnamed"


def side_names(scores: list[Score], *, short: bool = False) -> tuple[str, str]:
    """Name a and b over a whole sweep: by their labels, unless these vary or do not fit."""

    def name(side: str, role: str) -> str:
        label, *others = {getattr(score, side).label for score in scores}
        if short and (others or len(label) > _SHORT_LABEL):
            return role
        return tr("each {role}", role=role) if others else str(label)

    return name("a", tr("player")), name("b", tr("opponent"))


def setting_name(key: str, scores: list[Score]) -> str:
    """Put a swept key into words: "Threshold of phased" for `a.threshold`."""
    parts = [each.partition(".") for each in key.split("+")]
    names = dict.fromkeys(name or head for head, _, name in parts)
    words = both(map(_setting_words, names))
    is_custom = all(name and name.split(".")[0] not in _SETTING_WORDS for _, _, name in parts)
    if is_custom:  # A name such as `share` would otherwise read as an ordinary word.
        words = tr("parameter {name}", name=both(names))
    sides = {head for head, _, name in parts if name and head in ("a", "b")}
    if sides and scores:
        owners = dict(zip("ab", side_names(scores), strict=True))
        owner = owners[sides.pop()] if len(sides) == 1 else tr("both players")
        words = (
            tr("{what} ({more})", what=words, more=owner)
            if is_custom
            else tr("{setting} of {owner}", setting=words, owner=owner)
        )
    if current_language() == "zh":  # it may start with a label or a key, which keep their case
        return words
    return words[:1].upper() + words[1:]


def _setting_words(name: str) -> str:
    """Of a part's part, such as `evaluation.cell_resistance.slope`, two names are enough."""
    words = [tr(_SETTING_WORDS.get(each, each.replace("_", " "))) for each in name.split(".")[-2:]]
    return tr("{part} {setting}", part=words[0], setting=words[1]) if len(words) > 1 else words[0]


def key_headers(keys: Sequence[str], scores: list[Score]) -> list[str]:
    """Return a header for each swept key: the key itself, or words if it is long or in Chinese."""

    def header(key: str) -> str:
        if key in ("a", "b") or key.count(".") > 2 or _uses_words():
            is_of_b = any(each.startswith("b.") for each in key.split("+"))
            return setting_name(key, scores if is_of_b else [])
        return key

    headers = list(map(header, keys))
    return headers if len(set(headers)) == len(headers) else list(keys)


def circumstances(scores: list[Score], each: str = "") -> str:
    """Describe the board and the games for a figure. `each` is what a score stands for."""
    sizes = [f"{size}×{size}" for size in sorted({score.pairing.size for score in scores})]
    counts = sorted({score.games for score in scores if score.games} or {0})
    games = counted(counts[-1], "game")
    games = from_to(f"{counts[0]:,}", games) if len(counts) > 1 else games
    parts = [
        any(score.decided_by_sprt for score in scores) and tr("stopped early (biased)"),
        from_to(sizes[0], sizes[-1]) if len(sizes) > 1 else sizes[0],
        all(score.pairing.swap for score in scores) and tr("swap rule"),
        shared_clock(scores),
        tr("{games} per {each}", games=games, each=each) if len(scores) > 1 else games,
        shared_budgets(scores),
    ]
    return commas(each for each in parts if each)


def shared_clock(scores: list[Score]) -> str | None:
    """Describe the clocks, if there are any and all scores have the same."""
    (a, b), *others = {score.pairing.clocks for score in scores}
    if others or not (a or b):
        return None
    words = a if a == b else against(str(a or tr("none")), str(b or tr("none")))
    return tr("clock {clock}", clock=words)


def commas(items: Iterable[str]) -> str:
    return tr(", ").join(items)


def both(items: Iterable[str]) -> str:
    return tr(" and ").join(items)


def listing(items: list[str], at_most: int, separator: str = "; ") -> str:
    """Join the first few items, and say how many more there are."""
    if len(items) > at_most:
        items = [*items[:at_most], tr("and {count} more", count=f"{len(items) - at_most:,}")]
    return tr(separator).replace("，", "、").join(items)  # Chinese lists have their own comma
