"""Which phases the players of a run report, and what to call them."""

from collections import Counter
from collections.abc import Iterable

from hexlab.analysis.scores import Side

#: The paper's two. They always have their columns in the summary.
PAPERS = ("alphabeta", "uct")
MOST_SHOWN = 6  # in a table or a plot
BUILT_IN = {"alphabeta": "alpha-beta", "uct": "UCT", "puct": "PUCT", "forced": "forced move"}


def phases_of(sides: Iterable[Side], at_most: int = MOST_SHOWN) -> list[str]:
    """The paper's first, and then the commonest. A phased player always gets both."""
    counts: Counter[str | None] = Counter()
    has_both = False
    for side in sides:
        counts.update(side.phases)
        has_both |= side.spec.is_builtin and "threshold" in side.spec.settings
    others = (phase for phase in counts if phase is not None and phase not in PAPERS)
    papers = [phase for phase in PAPERS if has_both or counts[phase]]
    return [*papers, *sorted(others, key=lambda phase: (-counts[phase], phase))][:at_most]


def name_of_phase(phase: str) -> str:
    return BUILT_IN.get(phase) or " ".join(phase.split())[:40] or "unnamed"
