"""Made-up runs: the analysis needs journals, not players."""

import pytest

from hexlab.runs.run import Run
from hexlab.store.folder import RunFolder
from hexlab.store.games import GameStore
from hexlab.study.game import Game
from hexlab.study.pairing import Pairing
from hexlab.study.player import Entrant
from hexlab.study.study import Study


class Forge:
    @staticmethod
    def pairing(a="phased", b="uct", condition=None, games=10, openings="none", **more):
        a, b = (Entrant(label=p, player=p) if isinstance(p, str) else p for p in (a, b))
        settings = {"games": games, "size": 11, "swap": False, "openings": openings, "seed": 0}
        if condition:  # as if the swept values were settings
            side = "b" if all(key.startswith("b.") for key in condition) else "a"
            a, b = (
                p.changed(data=str(condition), id="") if name == side else p
                for name, p in [("a", a), ("b", b)]
            )
        return Pairing(condition=condition or {}, a=a, b=b, **settings | more)

    @staticmethod
    def games(pairing, results, *, varied=True, openings=None):
        """`results` has a letter for each game: a Won, Lost, or lost by an Illegal move.

        a takes 2 ms for a move and b 1 ms. a's first move is by UCT and its second by alpha-beta.
        """
        for number, result in enumerate(results):
            pair, a_is_white = divmod(number, 2)
            a_colour, b_colour = ("white", "black") if a_is_white else ("black", "white")
            opening = () if pairing.openings == "none" else (f"a{pair % (openings or 999)}", "b1")
            a = [
                {"seconds": 0.002, "phase": "uct", "candidates": 40, "playouts": 100},
                {"seconds": 0.002, "phase": "alphabeta", "candidates": 7, "depth": 3},
            ]
            b = [{"seconds": 0.001, "phase": "uct"}] * 2
            black, white = (b, a) if a_is_white else (a, b)
            yield Game(
                id=pairing.game_id(pair, a_colour),
                condition=pairing.condition,
                pair=pair,
                opening=opening,
                size=11,
                swap=False,
                **{a_colour: pairing.a.label, b_colour: pairing.b.label},
                a_colour=a_colour,
                winner=a_colour if result == "W" else b_colour,
                reason="illegal" if result == "I" else "connected",
                moves=(*opening, "c1", "d1", "e1", f"f{number if varied else a_is_white}"),
                decisions=(*[None] * len(opening), black[0], white[0], black[1], white[1]),
            )

    @staticmethod
    def study(pairings, kind="match"):
        swept, ranks = tuple(pairings[0].condition), kind == "tournament"
        return Study(name="trial", ranks_players=ranks, swept=swept, pairings=pairings)

    @staticmethod
    def of(study, games, crashes=()):
        store = GameStore(study)
        store.append(games, crashes)
        return Run(store)

    def match(self, results, *, varied=True, supply=None, **settings):
        pairing = self.pairing(**{"games": len(results)} | settings)
        games = list(self.games(pairing, results, varied=varied, openings=supply))
        return self.of(self.study([pairing]), games)

    def run(self, kind, pairings, results):
        games = [g for p, r in zip(pairings, results, strict=True) for g in self.games(p, r)]
        return self.of(self.study(pairings, kind), games)

    @staticmethod
    def store(folder, study, games):
        store = RunFolder(folder, study)
        store.config = {}
        store.save()
        store.append(list(games))


@pytest.fixture
def forge():
    return Forge()
