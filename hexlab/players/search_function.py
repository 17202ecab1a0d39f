"""A user's search function as a whole player."""

from typing import Annotated, Any

from numpy.random import Generator, default_rng
from pydantic import PlainSerializer, PlainValidator

from hexlab.compiler.search.entry import names_used_by
from hexlab.game.board import Board
from hexlab.game.clock import Clock
from hexlab.game.decision import Decision
from hexlab.parts.part import read_part
from hexlab.players.base import Unused
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import Playouts, Seconds, WeightsFile
from hexlab.search.custom import CustomSearch
from hexlab.search.limit import Limit
from hexlab.study.values import by_name
from hexlab.support.uncharged import uncharged

#: Its settings beside the function's own. The budget is that of `uct`.
BUDGET = {"playouts": 10_000, "time": None}


class SearchFunction(SearchingPlayer[CustomSearch]):
    """hexlab decides on the swap and plays a move that wins at once. The function does the rest."""

    version = 2
    replaced_by_clock = ("playouts",)  # a setting `depth` is the function's own

    playouts: Playouts
    time: Seconds
    network: WeightsFile = None
    #: `{_target_: function}` with the function's own settings.
    function: Annotated[
        Any,
        PlainValidator(lambda value: read_part("search", value).as_setting),
        PlainSerializer(by_name),
    ]

    def build(self) -> CustomSearch:
        return CustomSearch(read_part("search", self.function), self.network)

    def prepare_for(self, size: int) -> None:
        self.searches.prepare_for(size)

    def decide(self, board: Board, rng: Generator, clock: Clock | None) -> Decision:
        trees = self.searches.trees
        with uncharged.counted():  # a tree writes each node anew when it adds it, and pays for that
            trees.tidy()
        return super().decide(board, rng, clock)

    def limit(self) -> Limit:
        return Limit(playouts=self.playouts, seconds=self.time)

    def unused_settings(self, size: int) -> Unused:
        return {"playouts": "time is set"} if self.time else {}

    def uses_shipped_network(self) -> bool:
        function = read_part("search", self.function).function
        return self.network is None and "network" in names_used_by(function)

    def try_out(self, size: int) -> None:
        self.searches.search(Board(size), Limit(playouts=2), default_rng(0))

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        return self.searches.search(board, limit, rng)
