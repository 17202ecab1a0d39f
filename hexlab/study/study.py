"""A study: the pairings that it needs, with their labels and conditions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from hexlab.errors import HexlabError
from hexlab.study.data import Data
from hexlab.study.game import Game, key_of
from hexlab.study.pairing import Condition, Pairing
from hexlab.study.player import Entrant
from hexlab.study.scale import Scale

Language = Literal["en", "zh"]


class Caveat(Data):
    """What a reader must know, beside what the games show. The report puts it into words."""

    code: Literal["repeats", "same_book", "taken_for_the_same", "text"]
    values: dict[str, str] = {}


class Study(Data):
    """`pairings` are in the order of the grid, and within a condition in that of the players."""

    name: str
    description: str = ""
    pairings: tuple[Pairing, ...] = Field(min_length=1)
    #: The keys of every pairing's condition.
    swept: tuple[str, ...] = ()
    #: The value that a swept key has when it is left alone, where there is one.
    defaults: Condition = {}
    #: Whether it ranks a list of players. Otherwise each condition has one pairing, `a` and `b`.
    #: Other packages ask for a pairing's `line_up`.
    ranks_players: bool = False
    #: The label of the player that is `a` in all pairings of a gauntlet.
    gauntlet: str | None = None
    #: The label of the player whose rating is fixed, and that rating.
    anchor: str | None = None
    anchor_rating: float = 0.0
    #: In a scaling study, the player and the budget behind each label.
    scale: Scale | None = None
    #: The language of its report.
    language: Language = "en"
    #: A swept key, along which its report gives the differences.
    compare_by: str | None = None
    #: Pairings that have left the study. Their games stay in the store, and do not count.
    retired: tuple[Pairing, ...] = ()
    #: The runs that were pooled into this one.
    pooled_from: tuple[str, ...] = ()
    #: Whether an earlier version of hexlab played it, with other random numbers.
    is_migrated: bool = False
    caveats: tuple[Caveat, ...] = ()
    #: If this is the re-test of a tuning, the settings that it found.
    best: Condition | None = None

    @property
    def all_pairings(self) -> tuple[Pairing, ...]:
        """With the retired ones."""
        return (*self.pairings, *self.retired)

    @cached_property
    def rows_by_key(self) -> dict[str, list[int]]:
        """Several conditions share their games if they have the same players and rules."""
        rows = defaultdict(list)
        for row, pairing in enumerate(self.pairings):
            rows[pairing.key].append(row)
        return dict(rows)

    @cached_property
    def players(self) -> dict[str, Entrant]:
        """By id, each under the first label that it has."""
        return {each.id: each for pairing in self.pairings[::-1] for each in pairing.players[::-1]}

    @property
    def is_known(self) -> bool:
        return all(each.is_known for each in self.players.values())

    def line_up(self, pairing: Pairing) -> tuple[str, ...]:
        """The labels that name the pairing's row, beside its condition.

        Rows with a line-up are rated together. A row without one is a match of its own.
        """
        return (pairing.a.label, pairing.b.label) if self.ranks_players else ()

    def player_name(self, label: str) -> str:
        """Return the label without the budget that a scaling study has added to it."""
        rungs = self.scale.rungs if self.scale else ()
        return next((rung.player for rung in rungs if rung.label == label), label)

    @property
    def shared_terms(self) -> dict[str, Any]:
        """The terms that all pairings have in common. Pooled games have no common seed."""
        names = ["size", "swap", "openings", *([] if self.pooled_from else ["seed"])]
        values = {name: {getattr(each, name) for each in self.pairings} for name in names}
        return {name: each.pop() for name, each in values.items() if len(each) == 1}

    def view(self, games: Iterable[Game]) -> Iterator[Game]:
        """Each of the games that this study needs, once for each pairing that needs it."""
        for game in games:
            for row in self.rows_by_key.get(key_of(game.id), ()):
                if 2 * game.pair < self.pairings[row].games:
                    yield game.shown_in(self.pairings[row], row)

    def with_player_ids(self, ids: Mapping[str, str]) -> "Study":
        """The same study, in which some players have other ids."""

        def renamed(pairing: Pairing) -> Pairing:
            a, b = (each.changed(id=ids.get(each.id, each.id)) for each in pairing.players)
            return pairing.changed(a=a, b=b, key="")

        return self.changed(pairings=tuple(map(renamed, self.pairings))) if ids else self

    def outline(self) -> "Study":
        """The same study, with ids that an edit of the users' code or files does not change."""
        with_code = (each for each in self.players.values() if each.code)
        ids = {each.id: each.changed(id="", code=None, files={}).id for each in with_code}
        return self.with_player_ids(ids)

    def with_anchor(self, anchor: object) -> "Study":
        """`anchor` is a label, or a mapping from one to its rating. None changes nothing."""
        if anchor is None:
            return self
        given = list(anchor.items()) if isinstance(anchor, Mapping) else [(anchor, 0)]
        if len(given) != 1 or not (isinstance(given[0][1], int | float) and abs(given[0][1]) < 1e6):
            raise HexlabError('write anchor as a label, or with its rating as "{rave: 2000}"')
        ((label, rating),) = given
        labels = sorted({each.label for pairing in self.pairings for each in pairing.players})
        if str(label) not in labels:
            known = ", ".join(labels[:20])
            raise HexlabError(f"anchor={label}: no player has that label; choose from {known}")
        return self.changed(anchor=str(label), anchor_rating=float(rating))
