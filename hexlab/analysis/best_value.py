"""Which value of a sweep did best, where that question has an answer."""

from dataclasses import dataclass
from typing import Literal

from hexlab.analysis.scores import Score
from hexlab.stats.selection import best_and_rivals

# Under other rules or other luck, a higher win rate does not mean a better setting.
_CIRCUMSTANCES = ("size", "swap", "openings", "openings_order", "seed", "machine")


@dataclass(frozen=True)
class BestValue:
    """`best` has several scores if they tie. `rivals` did not do significantly worse."""

    side: Literal["a", "b"]
    best: list[Score]
    rivals: list[Score]

    @property
    def has_lead(self) -> bool:
        """Whether the best value has won most of its games."""
        return self.best[0].rate > 0.5 if self.side == "a" else self.best[0].rate < 0.5

    @property
    def needs_retest(self) -> bool:
        """Whether the best value is a finding. It is none that a larger budget wins more."""
        keys = (part for key in self.best[0].pairing.condition for part in key.split("+"))
        return self.has_lead and not all(key.endswith((".playouts", ".time")) for key in keys)


def best_value(scores: list[Score]) -> BestValue | None:
    """The best for `b` if only `b` changes, and else for `a`.

    None if the sweep changes the circumstances of the games, or neither player, or if its
    cases change both players.
    """
    if any(len({getattr(s.pairing, name) for s in scores}) > 1 for name in _CIRCUMSTANCES):
        return None
    a_varies, b_varies = (_varies(scores, side) for side in "ab")
    # A named case, or a swept player, can set up another match altogether.
    has_cases = any("." not in key for key in scores[0].pairing.condition)
    if not (a_varies or b_varies) or (a_varies and b_varies and has_cases):
        return None
    played = [score for score in scores if score.games and not score.same_as]
    samples = [score.sample if a_varies else score.sample.mirrored() for score in played]
    best, rivals = best_and_rivals(samples)
    tied = [place for place, each in enumerate(samples) if each.rate == samples[best].rate]
    return BestValue(
        "a" if a_varies else "b",
        [played[place] for place in tied],
        [played[place] for place in rivals if place not in tied],
    )


def _varies(scores: list[Score], side: str) -> bool:
    first, *others = (getattr(score.pairing, side) for score in scores)
    keys = (part for key in scores[0].pairing.condition for part in key.split("+"))
    return any(key.startswith(f"{side}.") for key in keys) or any(
        each.shared_id != first.shared_id for each in others
    )
