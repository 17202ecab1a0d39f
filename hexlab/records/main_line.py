"""Collecting a game's stones, moves, passes and swap in the order of its file."""

from typing import Any

from hexlab.errors import IllegalMoveError
from hexlab.game.cells import SWAP, Colour, mirrored, opponent
from hexlab.records.record import Reason, Record


class MainLine:
    def __init__(self, size: int) -> None:
        self.size = size
        self.setup: dict[str, Colour] = {}
        self.moves: list[str] = []
        self.colours: list[Colour] = []
        self.to_move: Colour | None = None
        self.swap_sides = False
        self.given_up: tuple[Colour, Reason] | None = None
        self.comments: dict[int, list[str]] = {}  # by the number of moves before them
        self.extras: dict[int, list[tuple[str, str]]] = {}
        self.simplified: dict[str, None] = {}

    @property
    def next_in_turn(self) -> Colour:
        return self.to_move or (opponent(self.colours[-1]) if self.colours else "black")

    @property
    def winner_by_giving_up(self) -> Colour | None:
        """By the colour that the player started with."""
        if self.given_up is None:
            return None
        return self.given_up[0] if self.swap_sides else opponent(self.given_up[0])

    def play(self, colour: Colour, move: str) -> None:
        if move in ("resign", "forfeit"):
            self.given_up = colour, "resign" if move == "resign" else "forfeit"
        elif move in ("", "pass"):
            self.to_move, self.simplified["passes"] = opponent(colour), None
        else:
            self.moves.append(move)
            self.colours.append(colour)
            self.to_move = None

    def swap(self, colour: Colour, *, moves_the_stones: bool) -> None:
        """It answers the first move, or set-up stones."""
        if self.swap_sides or len(self.moves) > 1 or not (self.moves or self.setup):
            number = len(self.moves) + self.swap_sides + 1
            raise IllegalMoveError(f"move {number}: only move 2 can be a swap")
        if self.setup:
            self._make_moves_part_of_setup()
        if not moves_the_stones:
            self.swap_sides, self.to_move = True, colour
        elif self.setup:
            self.setup = {mirrored(c, self.size): opponent(own) for c, own in self.setup.items()}
            self.to_move = opponent(colour)
        else:
            self.play(colour, SWAP)

    def set_up(self, colour: Colour | None, cell: str) -> None:
        """Place or remove a stone."""
        self._make_moves_part_of_setup()
        if colour:
            self.setup[cell] = colour
        else:
            self.setup.pop(cell, None)

    def comment(self, text: str) -> None:
        self.comments.setdefault(len(self.moves), []).append(text)

    def keep(self, name: str, value: str) -> None:
        self.extras.setdefault(len(self.moves), []).append((name, value))

    def record(self, **header: Any) -> Record:
        return Record(
            tuple(self.moves),
            size=self.size,
            colours=tuple(self.colours),
            to_move=self.to_move,
            setup_black=tuple(cell for cell, colour in self.setup.items() if colour == "black"),
            setup_white=tuple(cell for cell, colour in self.setup.items() if colour == "white"),
            swap_sides=self.swap_sides,
            **header,
        )

    def _make_moves_part_of_setup(self) -> None:
        if self.moves:
            before = self.record()
            self.setup = {cell: owner for cell, (owner, _) in before.stones().items()}
            self.moves, self.colours, self.to_move = [], [], before.to_move
            earlier = self.comments.pop(0, [])
            for later in self.comments.values():
                earlier += later
            self.comments = {0: earlier}
            self.extras = {0: [each for extras in self.extras.values() for each in extras]}
            self.simplified["the order of the moves before set-up stones"] = None
