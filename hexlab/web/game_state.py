"""A game as the page sends it, and the positions that it passes through."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from hexlab.errors import IllegalMoveError
from hexlab.game.board import Board
from hexlab.game.cells import MAX_SIZE, SWAP, Colour, mirrored, opponent
from hexlab.records import Record

# A swap is a move that fills no cell.
_MAX_MOVES = MAX_SIZE**2 + 1
_Moves = Annotated[tuple[Annotated[str, Field(max_length=40)], ...], Field(max_length=_MAX_MOVES)]


class Message(BaseModel):
    """The body of a request: only the fields that are named, each of exactly its type."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Setup(Message):
    """For a record that is not a plain game. Turns alternate after the last of `turns`."""

    black: _Moves
    white: _Moves
    turns: tuple[Colour, ...] = Field(min_length=1, max_length=_MAX_MOVES + 1)


class Line(Message):
    size: int
    swap: bool
    setup: Setup | None
    moves: _Moves

    @classmethod
    def of(cls, record: Record) -> "Line":
        turns = (*record.colours, record.to_move or "black")
        setup = Setup(black=record.setup_black, white=record.setup_white, turns=turns)
        return cls(
            size=record.size,
            swap=SWAP in record.moves,
            setup=None if record.alternates else setup,
            moves=record.moves,
        )

    def record(self, **header: Any) -> Record:
        setup = self.setup or Setup(black=(), white=(), turns=("black",))
        turns = list(setup.turns[: len(self.moves) + 1])
        while len(turns) <= len(self.moves):
            turns.append(opponent(turns[-1]))
        record = Record(
            self.moves,
            size=self.size,
            colours=tuple(turns[:-1]),
            to_move=turns[-1],
            setup_black=setup.black,
            setup_white=setup.white,
            **header,
        )
        if SWAP in record.moves and not self.swap:
            raise IllegalMoveError("this game has no swap rule")
        return record

    def boards(self) -> list[Board]:
        """The board before the first move and after each."""
        record = self.record()
        plain_start = not record.has_setup and record.position(0).to_move == "black"
        boards = [Board(self.size, self.swap) if plain_start else record.position(0)]
        turns = (*record.colours, record.to_move)
        for ply, move in enumerate(record.moves, start=1):
            # Records have moves out of turn and moves after the end, which `play` refuses.
            by_the_rules = not boards[-1].winner and turns[ply] != turns[ply - 1]
            boards.append(boards[-1].play(move) if by_the_rules else record.position(ply))
        return boards


def positions(line: Line) -> list[dict[str, Any]]:
    """All that the page needs to draw each position of the line."""
    moves = line.record().moves
    placed = (mirrored(moves[0], line.size) if move == SWAP else move for move in moves)
    return [
        {
            "black": board.stones("black"),
            "white": board.stones("white"),
            "placed": cell,
            "to_move": board.to_move,
            "can_swap": board.can_swap,
            "winner": board.winner,
            "chain": board.winning_chain,
        }
        for board, cell in zip(line.boards(), (None, *placed), strict=True)
    ]
