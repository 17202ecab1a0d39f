"""The paper's baseline."""

from typing import Annotated, Self

from numpy.random import Generator
from pydantic import Field, model_validator

from hexlab.game.board import Board
from hexlab.game.decision import Decision
from hexlab.parts.part import read_part
from hexlab.players.base import PlayerSettings, Unused
from hexlab.players.searching import SearchingPlayer
from hexlab.players.settings import (
    PlayoutChoice,
    Playouts,
    PriorChoice,
    ReplyChoice,
    Seconds,
    SelectionChoice,
)
from hexlab.search.limit import Limit
from hexlab.search.parts_tree import TREE_PARTS, Widening
from hexlab.search.uct_search import UctSearch


class UctSettings(PlayerSettings):
    playouts: Playouts
    time: Seconds
    exploration: Annotated[
        float,
        Field(
            ge=0,
            le=100,
            description="the constant c in mean + c * sqrt(ln N / n), with results from 0 to 1",
        ),
    ]
    playout: PlayoutChoice = "random"
    selection: SelectionChoice = "ucb1"
    prior: PriorChoice = "uniform"
    widening: Widening | None = Field(
        None, description="progressive widening by the prior, such as `{start:4,power:0.4}`"
    )
    reply: ReplyChoice = "none"

    @model_validator(mode="after")
    def _has_one_playout(self) -> Self:
        if self.reply != "none" and self.playout != "random":
            raise ValueError(
                "reply is part of the built-in playout, so a custom playout cannot use it"
            )
        return self

    def new_uct(self) -> UctSearch:
        parts = {kind: getattr(self, kind) for kind in TREE_PARTS}
        return UctSearch(exploration=self.exploration, widening=self.widening, **parts)

    def unused_by_the_rule(self) -> Unused:
        asked = read_part("selection", self.selection).arguments
        names = ["exploration"] if self.widening else ["exploration", "prior"]
        return {name: "the selection rule does not take it" for name in names if name not in asked}


class Uct(UctSettings, SearchingPlayer[UctSearch]):
    """UCT with one playout for each descent. At its defaults it has no Hex knowledge."""

    version = 2

    def build(self) -> UctSearch:
        return self.new_uct()

    def limit(self) -> Limit:
        return Limit(playouts=self.playouts, seconds=self.time)

    def unused_settings(self, size: int) -> Unused:
        return self.unused_by_the_rule() | ({"playouts": "time is set"} if self.time else {})

    def search(self, board: Board, limit: Limit, rng: Generator) -> Decision:
        return self.searches.search(board, limit, rng)
