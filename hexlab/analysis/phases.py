"""Which phases the players of a run report."""

from collections import Counter
from collections.abc import Iterable

from hexlab.analysis.scores import Side
from hexlab.game.decision import FORCED

#: The paper's two. They always have their columns in the summary.
PAPER_PHASES = ("alphabeta", "uct")
MOST_SHOWN = 6  # in a table or a plot


def phases_of(sides: Iterable[Side], at_most: int = MOST_SHOWN) -> list[str]:
    """List the paper's phases first, and then the others from the commonest down.

    A phased player always gets both of the paper's.
    """
    counts: Counter[str | None] = Counter()
    has_both = False
    for side in sides:
        counts.update(side.phases)
        has_both |= side.spec.is_builtin and "threshold" in side.spec.settings
    others = (phase for phase in counts if phase is not None and phase not in PAPER_PHASES)
    papers = [phase for phase in PAPER_PHASES if has_both or counts[phase]]
    return [*papers, *sorted(others, key=lambda phase: (-counts[phase], phase))][:at_most]


def phases_to_show(sides: list[Side]) -> list[str]:
    """List the phases, or none for built-in players that have only one search."""
    phases = phases_of(sides)
    searches = [phase for phase in phases if phase != FORCED]
    is_builtin = all(side.spec.is_builtin for side in sides)
    return phases if len(searches) > (1 if is_builtin else 0) else []
