"""Signs in a game that a player has been connected to hexlab wrongly."""

import re

from hexlab.game.cells import Colour, cell_index, opponent
from hexlab.game.chains import shortest_chain
from hexlab.game.position import position_after
from hexlab.study.game import Game

#: On a smaller board, stones join any two borders by chance.
_SMALLEST_SIZE = 4


def joined_wrong_borders(game: Game, colour: Colour) -> bool:
    """Tell whether the colour's stones joined the opponent's borders before they joined its own."""
    if game.size < _SMALLEST_SIZE:
        return False
    has_connected = game.reason == "connected" and game.winner == colour
    black, white, _ = position_after(game.moves[:-1] if has_connected else game.moves, game.size)
    stones = sum(
        1 << cell_index(cell, game.size) for cell in (black if colour == "black" else white)
    )
    return bool(shortest_chain(stones, opponent(colour), game.size))


def played_on_opening_stone(game: Game) -> bool:
    """Tell whether the game was forfeited by a move on a stone of its opening."""
    taken = game.reason == "illegal" and re.search(r"(\w+) is already taken", game.detail or "")
    black, white, _ = game.start
    return bool(taken and taken[1] in (*black, *white))
