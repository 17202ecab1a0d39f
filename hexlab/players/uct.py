"""The paper's baseline."""

from typing import Annotated

from numpy.random import Generator
from pydantic import Field

from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.players.base import Settings
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import PlayoutChoice, Playouts, Seconds
from hexlab.search.limit import Limit
from hexlab.search.uct import UctSearch


class UctSettings(Settings):
    playouts: Playouts
    time: Seconds
    exploration: Annotated[
        float, Field(ge=0, le=100, description="c in mean + c * sqrt(ln N / n), for wins of 0 to 1")
    ]
    playout: PlayoutChoice = "random"

    def new_uct(self) -> UctSearch:
        return UctSearch(exploration=self.exploration, playout=self.playout)


class Uct(UctSettings, SearchingPlayer[UctSearch]):
    """Plain UCT: no Hex knowledge, one playout for each descent."""

    version = 1

    def build(self) -> UctSearch:
        return self.new_uct()

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        return self.parts.search(board, limit, rng)
