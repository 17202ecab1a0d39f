"""Which phases the players of a run report."""

from collections import Counter
from collections.abc import Iterable

from hexlab.analysis.scores import Side

#: The paper's two. They always have their columns in the summary.
PAPERS = ("alphabeta", "uct")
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
    others = (phase for phase in counts if phase is not None and phase not in PAPERS)
    papers = [phase for phase in PAPERS if has_both or counts[phase]]
    return [*papers, *sorted(others, key=lambda phase: (-counts[phase], phase))][:at_most]


def phases_to_show(sides: list[Side]) -> list[str]:
    """List the phases, or none for built-in players that have only one search."""
    phases = phases_of(sides)
    return [] if len(phases) == 1 and all(side.spec.is_builtin for side in sides) else phases
