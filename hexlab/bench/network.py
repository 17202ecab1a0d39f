"""How fast `zero` searches, and how much of that time is the search's own."""

from math import ceil
from typing import cast

import numpy as np

from hexlab.config.players import load_player
from hexlab.evaluation.network import load_network
from hexlab.game.board import Board
from hexlab.game.cells import STONE
from hexlab.kernels.planes import planes_of, seen_by
from hexlab.players.zero import Zero
from hexlab.search.limit import Limit
from hexlab.support.timing import Stopwatch

_TURN_SECONDS = 0.025


def network_rates(board: Board, seconds: float, rng: np.random.Generator) -> dict[str, float]:
    """The search's share is all the time that the planes and the network do not take alone.

    The two take short turns, so that a change in the machine's speed affects both alike.
    """
    network, player = load_network(None), cast(Zero, load_player("zero"))
    position = seen_by(STONE[board.to_move], board.cells)[None]
    planes_of(position)  # compiles
    search = player.new_puct()
    search.tree_at(board, rng)
    evaluations, searching, alone = 0, 0.0, 0.0
    for _ in range(ceil(seconds / _TURN_SECONDS)):
        watch = Stopwatch()
        decision = search.search(board, Limit(seconds=_TURN_SECONDS), rng)
        searching += watch.seconds
        evaluations += decision.playouts or 0
        positions, watch = np.repeat(position, decision.playouts or 0, 0), Stopwatch()
        for planes in planes_of(positions, network.planes):
            network(planes[None])
        alone += watch.seconds
        if decision.proved:
            break
    return {
        "network": evaluations / alone,
        "zero": evaluations / searching,
        "zero_share": 100 * (1 - alone / searching),
    }
