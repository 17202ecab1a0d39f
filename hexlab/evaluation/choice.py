"""The moves that an evaluation finds worth searching."""

from typing import Any

from hexlab.evaluation.custom_circuits import CustomCircuits
from hexlab.evaluation.function import EvaluationFunction
from hexlab.game.cells import cell_names
from hexlab.game.decision import Candidate, Deferred
from hexlab.kernels.circuit.candidates import Circuits
from hexlab.kernels.connections.linked_circuit import LinkedCircuits
from hexlab.kernels.distances import SHORTEST, TWO_DISTANCE, Distances
from hexlab.kernels.evaluations import Evaluation
from hexlab.kernels.layout import Struct
from hexlab.kernels.one_ply import OnePly
from hexlab.parts.part import KINDS, read_part


def new_evaluation(setting: Any) -> Evaluation:
    """`setting` is a name, a function, or a mapping with its settings."""
    part = read_part("evaluation", setting)
    if part.function:
        return OnePly(EvaluationFunction(part))
    if part.choice == "resistance" and part.settings:
        own = {kind: read_part(kind, each) for kind, each in part.settings.items() if kind in KINDS}
        return CustomCircuits(part.settings.get("bridge"), own)
    if part.choice == "resistance":
        return Circuits()
    if part.choice == "connections":
        return OnePly(LinkedCircuits())
    return OnePly(Distances(SHORTEST if part.choice == "distance" else TWO_DISTANCE))


def deferred_candidates(moves: Struct, size: int) -> Deferred[Candidate]:
    return Deferred(lambda: named_candidates(moves, size), len(moves))


def named_candidates(moves: Struct, size: int) -> tuple[Candidate, ...]:
    """An array of MOVE as a decision reports it."""
    names = cell_names(size)
    return tuple(Candidate(names[cell], weight) for _, weight, cell in moves.tolist())
