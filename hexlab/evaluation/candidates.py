"""The moves that an evaluation finds worth searching."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from hexlab.evaluation.function import EvaluationFunction
from hexlab.game.cells import cell_names
from hexlab.game.decision import Candidate
from hexlab.kernels.circuit.candidates import Circuits
from hexlab.kernels.connections.linked_circuit import LinkedCircuits
from hexlab.kernels.distances import SHORTEST, TWO_DISTANCE, Distances
from hexlab.kernels.layout import Struct
from hexlab.kernels.one_ply import OnePly

EvaluationName = Literal["resistance", "distance", "two_distance", "connections"]

#: A workspace with `candidates(stones, mover, cutoff)`, which alpha-beta can search with.
Evaluation: TypeAlias = Circuits | OnePly


def new_evaluation(choice: EvaluationName | Callable[..., Any]) -> Evaluation:
    if callable(choice):
        return OnePly(EvaluationFunction(choice))
    if choice == "resistance":
        return Circuits()
    if choice == "connections":
        return OnePly(LinkedCircuits())
    return OnePly(Distances({"distance": SHORTEST, "two_distance": TWO_DISTANCE}[choice]))


def named_candidates(moves: Struct, size: int) -> tuple[Candidate, ...]:
    """An array of MOVE as a decision reports it."""
    names = cell_names(size)
    return tuple(Candidate(names[cell], weight) for _, weight, cell in moves.tolist())
