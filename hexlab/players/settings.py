"""The settings that several built-in players share, with their checks."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

from numpy.random import default_rng
from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from hexlab.evaluation.candidates import EvaluationName, named_candidates, new_evaluation
from hexlab.files import LoadedFile
from hexlab.game.board import Board
from hexlab.game.cells import STONE
from hexlab.search.alphabeta import LONGEST_GAME
from hexlab.search.limit import Limit
from hexlab.search.phase_rules import OwnRule
from hexlab.search.uct import UctSearch
from hexlab.user_functions import FUNCTION_SETTINGS, Function, check_parameters, name_of

MAX_PLAYOUTS = 20_000_000  # a tree of 1.3 GB at the very most


def try_functions(settings: dict[str, Any], board: Board) -> None:
    """Call each of the user's functions among the settings, as a search of the board would."""
    if not any(callable(settings.get(each)) for each in FUNCTION_SETTINGS):
        return
    if callable(playout := settings.get("playout")):
        UctSearch(exploration=0, playout=playout).search(board, Limit(playouts=1), default_rng(0))
    if "evaluation" in settings:
        evaluation = new_evaluation(settings["evaluation"])
        moves = evaluation.candidates(board.cells, STONE[board.to_move], settings.get("cutoff", 0))
        if callable(rule := settings.get("phase_rule")):
            OwnRule(rule)(board, named_candidates(moves, board.size))


def _name_or_function(setting: str, names: tuple[str, ...], description: str) -> list[Any]:
    """Its schema, which is all that the board's page offers, lists only the names."""

    def check(value: object) -> object:
        if callable(value):
            check_parameters(value, setting, *FUNCTION_SETTINGS[setting])
        elif value not in names:
            raise ValueError(f"should be {', '.join(names)} or your own module.function")
        return value

    return [
        PlainValidator(check),
        PlainSerializer(lambda value: name_of(value) if callable(value) else value),
        WithJsonSchema({"enum": list(names), "description": description}),
    ]


def _loaded(value: object) -> LoadedFile | None:
    if value is None or isinstance(value, LoadedFile):
        return value
    if not isinstance(value, str):
        raise ValueError("should be the path of a file")
    return LoadedFile.read(value)


_EVALUATION = _name_or_function("evaluation", get_args(EvaluationName), "what a position is worth")
_PLAYOUT = _name_or_function("playout", ("random",), "how a game is played to its end")
_PHASE_RULE = _name_or_function("phase_rule", ("count",), "what picks the search for a move")

EvaluationChoice = Annotated[EvaluationName | Callable[..., Any], *_EVALUATION]
PlayoutChoice = Annotated[Literal["random"] | Function, *_PLAYOUT]
PhaseRuleChoice = Annotated[Literal["count"] | Function, *_PHASE_RULE]
WeightsFile = Annotated[
    LoadedFile | None,
    PlainValidator(_loaded),
    PlainSerializer(lambda file: file and file.path),
    WithJsonSchema({"type": "string"}),
]

Playouts = Annotated[
    int, Field(ge=1, le=MAX_PLAYOUTS, description="playouts a move; the limit is the tree's memory")
]
Seconds = Annotated[
    float | None, Field(gt=0, le=86_400, description="CPU seconds a move; replaces other budgets")
]
Depth = Annotated[int, Field(ge=1, le=LONGEST_GAME, description="plies, the root's included")]
Cutoff = Annotated[float, Field(ge=0, le=1, description="the least weight of a candidate")]
MaxCandidates = Annotated[int | None, Field(ge=1, description="search only the best so many")]
Threshold = Annotated[int, Field(ge=0, description="fewer candidates than this are few")]
Threads = Annotated[int, Field(ge=1, le=64, description="that search at once; each gets `time`")]
