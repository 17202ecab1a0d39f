"""The circuit's and the network's answers about the position that a search has asked about."""

import math
from typing import Any

import numpy as np
from numba.types import CPointer, float64, voidptr

from hexlab.kernels.circuit.candidates import circuit_at, find_candidates, find_ratios
from hexlab.kernels.compilation import called_by_address, entry_point, inlined
from hexlab.kernels.custom_search.state import SEARCH
from hexlab.kernels.evaluations import moves_at
from hexlab.kernels.layout import BLACK, EMPTY, WHITE, Struct
from hexlab.kernels.playouts.on_cells import BUFFER, has_won
from hexlab.kernels.pointers import address_of


@entry_point(SEARCH)
def is_over(search: Struct) -> bool:
    return has_won(search.asked, BLACK) or has_won(search.asked, WHITE)


@called_by_address(SEARCH, BUFFER, CPointer(float64))
def evaluate_moves(search: Struct, asked: Struct, scores: Any) -> None:
    """Write a score for each cell. `search.answer` is 0 if the game is over."""
    search.answer = not is_over(search)
    if search.answer:
        circuit, ratios = _circuit_with(search, asked), search.by_move[:]
        for cell in range(asked.size * asked.size):
            scores[cell] = -math.inf
        sign = -1 if search.to_move == BLACK else 1
        for index in range(find_ratios(circuit, search.to_move, ratios)):
            scores[circuit.empty[index]] = sign * math.log(ratios[index])


@called_by_address(SEARCH, BUFFER, voidptr)
def list_candidates(search: Struct, asked: Struct, _: Any) -> None:
    """Write the candidates for the cutoff `search.number`, and count them in `search.answer`."""
    search.answer = 0
    if not is_over(search):
        circuit, moves = _circuit_with(search, asked), moves_at(address_of(search.candidates))
        search.answer = find_candidates(circuit, search.to_move, search.number, moves)


@inlined
def _circuit_with(search: Struct, asked: Struct) -> Struct:
    circuit = circuit_at(search.circuit)
    for cell in range(asked.size * asked.size):
        circuit.stones[cell] = asked.cells[cell]
    return circuit


@entry_point(SEARCH, [np.float32])
def read_policy(search: Struct, logits: Struct) -> bool:
    """Write the softmax over the empty cells. Returns False if a logit is not a finite number.

    The network has seen the board from the mover's side, and so for White it is transposed.
    """
    size, cells, policy = search.size, search.asked.cells, search.by_move
    highest, total = -math.inf, 0.0
    for row in range(size):
        for column in range(size):
            cell = row * size + column
            policy[cell] = logits[cell if search.to_move == BLACK else column * size + row]
            if cells[cell] == EMPTY:
                if not math.isfinite(policy[cell]):
                    return False
                highest = max(highest, policy[cell])
    for cell in range(size * size):
        policy[cell] = math.exp(max(policy[cell] - highest, -60.0)) if cells[cell] == EMPTY else 0.0
        total += policy[cell]
    for cell in range(size * size):
        policy[cell] /= total
    return True
