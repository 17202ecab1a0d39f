"""The order in which games enter a sequential test, while they are played and when read back."""

from collections.abc import Mapping

from hexlab.study.game import Outcome
from hexlab.study.pairing import COLOURS, Pairing


class EarlyStop:
    """Feeds the pairing's test in the order of the schedule, whatever order the games end in."""

    def __init__(self, pairing: Pairing) -> None:
        from hexlab.stats.sprt import Sprt  # SciPy is slow to import

        assert pairing.sprt
        self.test = Sprt(**pairing.sprt.model_dump())
        self._pairing, self._pairs = pairing, 0

    def games_due(self, outcomes: Mapping[str, Outcome]) -> int:
        """The pairing's number of games, or fewer once these outcomes have decided the test."""
        pairing = self._pairing
        while not self.test.accepted:
            first, second = (outcomes.get(pairing.game_id(self._pairs, c)) for c in COLOURS)
            if not (first and second) or 2 * self._pairs == pairing.games:
                return pairing.games
            a_wins = (first.winner == "black") + (second.winner == "white")
            self.test.add_pair(a_wins, opening=first.start, games=(first.course, second.course))
            self._pairs += 1
        return 2 * self._pairs
