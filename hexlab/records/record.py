"""One recorded game, whatever format it came from."""

from dataclasses import KW_ONLY, dataclass
from functools import cache, lru_cache
from itertools import cycle, islice
from typing import Literal, NamedTuple

from hexlab.errors import HexlabError, IllegalMoveError, coded
from hexlab.game.board import Board
from hexlab.game.cells import (
    SWAP,
    Colour,
    already_taken,
    cell_index,
    cell_names,
    check_size,
    mirrored,
    opponent,
)
from hexlab.game.drawing import board_svg

Reason = Literal["resign", "timeout", "forfeit"]
_TURNS: tuple[Colour, Colour] = ("black", "white")


@dataclass(frozen=True)
class Record:
    """A game's main line and header. Creating one checks that each stone is on a free cell.

    Attributes:
        colours: Who made each move. By default the turns alternate from Black.
        to_move: Who is to move after the last move.
        swap_sides: Whether the players changed colours after the first move or the set-up stones.
        result: The declared winner, which the board need not show. The result and the names go by
            the colours that the players started with.
    """

    moves: tuple[str, ...] = ()
    _: KW_ONLY
    size: int = 11
    colours: tuple[Colour, ...] = ()
    to_move: Colour | None = None
    setup_black: tuple[str, ...] = ()
    setup_white: tuple[str, ...] = ()
    swap_sides: bool = False
    black_name: str = ""
    white_name: str = ""
    result: Colour | None = None
    reason: Reason | None = None
    date: str = ""
    place: str = ""
    event: str = ""

    def __post_init__(self) -> None:
        moves = tuple(map(_cleaned, self.moves))
        colours = tuple(self.colours) or _alternating(len(moves))
        if len(colours) != len(moves):
            raise HexlabError(f"{len(moves)} moves need as many colours, not {len(colours)}")
        if wrong := {*colours, self.to_move or "black", self.result or "black"} - {*_TURNS}:
            raise HexlabError(f"a colour is 'black' or 'white', not {wrong.pop()!r}")
        if self.reason not in (None, "resign", "timeout", "forfeit"):
            raise HexlabError(f"reason is 'resign', 'timeout' or 'forfeit', not {self.reason!r}")
        # The class is frozen, so these are set through its dictionary.
        vars(self).update(
            size=check_size(self.size),
            moves=moves,
            colours=colours,
            setup_black=tuple(map(_cleaned, self.setup_black)),
            setup_white=tuple(map(_cleaned, self.setup_white)),
        )
        vars(self).update(to_move=self.to_move or self._next_in_turn())
        if self.swap_sides and not (self.has_setup or self._opens_for_a_swap()):
            raise IllegalMoveError("a swap must answer Black's first move, or set-up stones")
        placed = (*self.setup_black, *self.setup_white, *moves)
        if len(_cells(self.size).intersection(placed)) != len(placed):
            self.stones()  # a swap, or a fault to be named

    @property
    def alternates(self) -> bool:
        """Whether the game starts on the empty board and the turns alternate from Black."""
        turns = (*self.colours, self.to_move)
        return not self.has_setup and turns == _alternating(len(turns))

    @property
    def has_setup(self) -> bool:
        return bool(self.setup_black or self.setup_white)

    @property
    def winner(self) -> Colour | None:
        """Who has joined their borders at the end."""
        return self.position().winner

    def declared_colour(self) -> Colour | None:
        """The colour with which the declared winner ended the game."""
        return self.result and (opponent(self.result) if self.swap_sides else self.result)

    def stones(self, after: int | None = None) -> dict[str, tuple[Colour, int]]:
        """Each taken cell's colour and move number (0 if set up), after this many moves or all."""
        stones: dict[str, tuple[Colour, int]] = {}
        number = 0
        try:
            for colour, cells in zip(_TURNS, (self.setup_black, self.setup_white), strict=True):
                for cell in cells:
                    stones[self._free(cell, stones)] = colour, 0
            for colour, move in zip(self.colours[:after], self.moves, strict=False):
                number += 1
                if move != SWAP:
                    stones[self._free(move, stones)] = colour, number
                elif number == 2 and colour == "white" and self._allows_swap_pieces():
                    stones = {mirrored(self.moves[0], self.size): (colour, number)}
                else:
                    raise IllegalMoveError("a swap must be White's answer to Black's first move")
        except HexlabError as error:
            raise at_move(number, error) from None
        return stones

    def position(self, after: int | None = None) -> Board:
        """The stones after this many moves, or after all, as a board without a history."""
        stones = self.stones(after)
        black, white = ([cell for cell in stones if stones[cell][0] == side] for side in _TURNS)
        following = self.colours[len(self.moves[:after]) :]
        to_move = following[0] if following else self.to_move or "black"
        return Board.from_stones(black, white, size=self.size, to_move=to_move)

    def _repr_svg_(self) -> str:
        return board_svg(self.size, self.stones(), self.position().winning_chain)

    def _free(self, cell: str, stones: dict[str, tuple[Colour, int]]) -> str:
        if cell in stones:
            raise already_taken(cell)
        return cell_names(self.size)[cell_index(cell, self.size)]

    def _next_in_turn(self) -> Colour:
        if self.colours:
            return opponent(self.colours[-1])
        return "white" if len(self.setup_black) > len(self.setup_white) else "black"

    def _opens_for_a_swap(self) -> bool:
        return not self.has_setup and self.colours[:1] == ("black",)

    def _allows_swap_pieces(self) -> bool:
        return self._opens_for_a_swap() and not self.swap_sides


class Variation(NamedTuple):
    """One line of a game from its start. Notes are kept by the number of moves before them."""

    record: Record
    comments: dict[int, str]
    #: What hexlab keeps but does not use, as SGF's names and values: marks, labels, ranks, times.
    extras: dict[int, list[tuple[str, str]]] = {}
    #: What the file had that a `Record` cannot hold, in words.
    simplified: tuple[str, ...] = ()


@lru_cache(maxsize=2048)  # so the games of a large collection share their strings
def _cleaned(move: str) -> str:
    return str(move).strip().lower()


@cache
def _cells(size: int) -> frozenset[str]:
    return frozenset(cell_names(size))


def _alternating(count: int) -> tuple[Colour, ...]:
    return tuple(islice(cycle(_TURNS), count))


def excerpt(text: str, start: int = 0) -> str:
    """A short quotation from a file, for a message."""
    return repr(text[start : start + 24])


def at_move(number: int, error: HexlabError) -> HexlabError:
    """The error, with the number of the move that has it. 0 stands for the set-up stones."""
    if number == 0:
        return type(error)(coded("atSetup", "set-up: {cause}", cause=error))
    return type(error)(coded("atMove", "move {number}: {cause}", number=number, cause=error))


def cut_off(moves: int) -> HexlabError:
    return HexlabError(coded("cutOff", "the file is cut off after move {number}", number=moves))


def not_hex(reason: str) -> HexlabError:
    return HexlabError(coded("notHex", "not a game of Hex: {reason}", reason=reason))
