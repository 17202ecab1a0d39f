"""What the players were allowed for a move, and how much they searched with it."""

from collections.abc import Iterable
from math import isnan

from hexlab.analysis.scores import Score, Side, mean_of
from hexlab.report.language import tr

_KINDS = "playouts", "time", "depth"


def switched_off(side: Side) -> set[str]:
    """Its budgets that play no part: time replaces them, or their search never made a move."""
    if side.spec.settings.get("time") is not None or side.has_clock:
        return {"playouts", "depth"}
    idle = (
        {"playouts", "depth"}
        if side.spec.is_builtin and not side.spec.is_engine and side.moves
        else set()
    )
    return {"time"} | {kind for kind in idle if not side.work[kind]}


def budgets_of(sides: Iterable[Side]) -> list[str]:
    """Words for each kind of budget that is in force, with its range if it varies."""
    values: dict[str, set[float]] = {kind: set() for kind in _KINDS}
    for side in sides:
        for kind in values.keys() - switched_off(side):
            if type(value := side.spec.settings.get(kind)) in (int, float):
                values[kind].add(value)  # type: ignore[arg-type]
    forms = {
        "playouts": tr("{count} playouts per move"),
        "time": tr("{count} s per move"),
        "depth": tr("depth {count}"),
    }
    return [forms[kind].format(count=_range(values[kind])) for kind in _KINDS if values[kind]]


def shared_budgets(scores: list[Score]) -> str | None:
    """Such as "10,000 playouts per move, depth 3". Both sides are named if they differ."""
    a, b = (budgets_of(getattr(score, side) for score in scores) for side in "ab")
    if scores[0].line_up or set(a) <= set(b) or set(b) <= set(a):
        words = tr(", ").join(budgets_of(side for score in scores for side in (score.a, score.b)))
    else:
        words = tr("{a} against {b}", a=tr(", ").join(a), b=tr(", ").join(b))
    return words or None


def searched(sides: list[Side]) -> str:
    """The mean playouts and depth of the moves that report them."""
    playouts, depth = mean_of(sides, "playouts"), mean_of(sides, "depth")
    told = [] if isnan(playouts) else [tr("{count} playouts", count=f"{playouts:,.0f}")]
    told += [] if isnan(depth) else [tr("depth {count}", count=f"{depth:.1f}")]
    return tr(", ").join(told)


def _range(values: set[float]) -> str:
    low, high = (f"{pick(values):,.15g}" for pick in (min, max))
    return low if low == high else tr("{low} to {high}", low=low, high=high)
