"""The settings that several built-in players share, with their checks."""

from typing import Annotated, Any

from numpy.random import default_rng
from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from hexlab.evaluation.choice import new_evaluation
from hexlab.evaluation.onnx_data import with_external_data
from hexlab.game.board import Board
from hexlab.game.cells import STONE
from hexlab.parts.part import KINDS, read_part
from hexlab.search.alphabeta_search import LONGEST_GAME
from hexlab.search.limit import Limit
from hexlab.search.parts_tree import TREE_PARTS
from hexlab.search.phase_rules import CountRule, new_phase_rule
from hexlab.search.uct_search import UctSearch
from hexlab.study.values import by_name
from hexlab.support.files import LoadedFile
from hexlab.support.nested import values_in

MAX_PLAYOUTS = 20_000_000  # a tree of 1.3 GB at the very most


def try_parts(settings: dict[str, Any], board: Board) -> None:
    """Call each of the user's functions among the settings, as a search of the board would."""
    tree_parts = {kind: settings[kind] for kind in TREE_PARTS if kind in settings}
    if has_functions(tree_parts):
        options = {key: settings[key] for key in ("exploration", "widening")}
        UctSearch(**options, **tree_parts).search(board, Limit(playouts=2), default_rng(0))
    if has_functions([settings.get("evaluation"), settings.get("phase_rule")]):
        evaluation = new_evaluation(settings.get("evaluation", {}))
        moves = evaluation.candidates(board.cells, STONE[board.to_move], settings.get("cutoff", 0))
        rule = new_phase_rule(settings.get("phase_rule", {}), CountRule(0, "few"))
        rule(board, moves)


def has_functions(settings: Any) -> bool:
    return any(map(callable, values_in(settings)))


def _part(kind: str, description: str) -> list[Any]:
    """Its schema, which is all that the board's page offers, lists only the built-in names."""
    return [
        PlainValidator(lambda value: read_part(kind, value).as_setting),
        PlainSerializer(by_name),
        WithJsonSchema({"enum": list(KINDS[kind].built_in), "description": description}),
    ]


def _loaded(value: object) -> LoadedFile | None:
    if value is None or isinstance(value, LoadedFile):
        return value
    if not isinstance(value, str):
        raise ValueError("should be the path of a file")
    return with_external_data(LoadedFile.read(value))


EvaluationChoice = Annotated[Any, *_part("evaluation", "what a position is worth")]
PlayoutChoice = Annotated[Any, *_part("playout", "how a game is played to its end")]
PhaseRuleChoice = Annotated[Any, *_part("phase_rule", "what picks the search for a move")]
SelectionChoice = Annotated[Any, *_part("selection", "the rule that picks a move to search")]
PriorChoice = Annotated[Any, *_part("prior", "what ranks the moves of a new node")]
ReplyChoice = Annotated[Any, *_part("reply", "what answers the last move in a playout")]
WeightsFile = Annotated[
    LoadedFile | None,
    PlainValidator(_loaded),
    PlainSerializer(lambda file: file and file.path),
    WithJsonSchema({"type": "string", "description": "a file; else those that come with hexlab"}),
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
