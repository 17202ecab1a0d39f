"""What each generation of a training did, and the ratings that follow from its matches."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from hexlab.stats.ratings import Rating, fit_ratings
from hexlab.stats.sample import Tally

ANCHOR = "rave"
ANCHOR_PLAYOUTS = 1000


@dataclass
class Generation:
    """Generation n learns from the games of the earlier ones, while its own are being played."""

    number: int
    games: int
    examples: int
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    policy_loss: float | None = None
    value_loss: float | None = None
    #: Its results against each opponent, by the opponent's label.
    matches: dict[str, list[tuple[Any, ...]]] = field(default_factory=dict)


def opponents(history: list[Generation]) -> list[int]:
    """For the last generation: far enough back to differ, and near enough to win games."""
    rated = [0, *(each.number for each in history if each.matches)]
    wanted = history[-1].number // 2, 3 * history[-1].number // 4
    return sorted({rated[bisect_right(rated, number) - 1] for number in wanted})


def ratings(history: list[Generation], anchor: str = ANCHOR) -> dict[int, Rating]:
    """Each generation's lead over the anchor, from one fit of all matches."""
    results = {
        (str(each.number), opponent): [Tally(*group) for group in tallies]
        for each in history
        for opponent, tallies in each.matches.items()
    }
    fitted = fit_ratings(results, anchor=anchor).players if results else {}
    return {int(label): rating for label, rating in fitted.items() if label != ANCHOR}


def best_generation(history: list[Generation]) -> int:
    """The newest that is not significantly weaker than the one with the highest rating.

    The highest of many noisy ratings is mostly luck, while more training usually helps.
    """
    rated = ratings(history)
    top = max(rated, key=lambda number: rated[number].elo)
    leads = ratings(history, anchor=str(top))
    return max(number for number, lead in leads.items() if number == top or lead.high >= 0)


def table(history: list[Generation]) -> list[dict[str, Any]]:
    """The rows of `history.csv`. Games, examples and hours are running totals."""
    rated, unrated = ratings(history), (None, None, None)
    totals = zip(
        accumulate(each.games for each in history),
        accumulate(each.examples for each in history),
        accumulate(each.cpu_seconds / 3600 for each in history),
        strict=True,
    )
    return [
        {"generation": each.number, "games": games, "examples": examples, "cpu_hours": hours}
        | {"policy_loss": each.policy_loss, "value_loss": each.value_loss}
        | dict(zip(("elo", "elo_low", "elo_high"), rated.get(each.number, unrated), strict=True))
        for each, (games, examples, hours) in zip(history, totals, strict=True)
    ]
