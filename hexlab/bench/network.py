"""How fast `zero` searches, and how much of that time is the search's own."""

from typing import cast

import numpy as np

from hexlab.bench.timing import calls_a_second
from hexlab.config.players import load_player
from hexlab.evaluation.network import load_network
from hexlab.game.board import Board
from hexlab.game.cells import STONE
from hexlab.kernels.planes import planes_of, seen_by
from hexlab.players.base import BuiltinPlayer
from hexlab.timing import Stopwatch

_POSITIONS_A_CALL = 20


def network_rates(board: Board, seconds: float, rng: np.random.Generator) -> dict[str, float]:
    """The search's share is all the time that the planes and the network do not take alone."""
    network = load_network(None)
    positions = np.repeat(seen_by(STONE[board.to_move], board.cells)[None], _POSITIONS_A_CALL, 0)
    player = cast(BuiltinPlayer, load_player("zero", time=seconds))
    player.prepare_for(board.size)
    planes_of(positions)  # compiles
    alone = _POSITIONS_A_CALL * calls_a_second(
        lambda: [network(planes[None]) for planes in planes_of(positions, network.planes)], seconds
    )
    watch = Stopwatch()
    searching = (player.choose(board, rng).playouts or 0) / watch.seconds
    return {"network": alone, "zero": searching, "zero_share": 100 * (1 - searching / alone)}
