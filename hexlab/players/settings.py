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


EvaluationChoice = Annotated[Any, *_part("evaluation", "the evaluation function")]
PlayoutChoice = Annotated[Any, *_part("playout", "the playout policy")]
PhaseRuleChoice = Annotated[Any, *_part("phase_rule", "the rule that chooses the phase of a move")]
SelectionChoice = Annotated[Any, *_part("selection", "the rule that selects a child in the tree")]
PriorChoice = Annotated[Any, *_part("prior", "the prior over the moves of a new node")]
ReplyChoice = Annotated[Any, *_part("reply", "how a playout answers the last move")]
WeightsFile = Annotated[
    LoadedFile | None,
    PlainValidator(_loaded),
    PlainSerializer(lambda file: file and file.path),
    WithJsonSchema(
        {
            "type": "string",
            "description": "a file of weights, in place of those that come with hexlab",
        }
    ),
]

Playouts = Annotated[
    int, Field(ge=1, le=MAX_PLAYOUTS, description="the number of playouts per move")
]
Seconds = Annotated[
    float | None,
    Field(gt=0, le=86_400, description="CPU seconds per move, in place of `playouts` and `depth`"),
]
Depth = Annotated[
    int, Field(ge=1, le=LONGEST_GAME, description="the depth of alpha-beta, in plies")
]
Cutoff = Annotated[
    float,
    Field(
        ge=0, le=1, description="a candidate gains at least this fraction of the best move's gain"
    ),
]
MaxCandidates = Annotated[
    int | None, Field(ge=1, description="only this many of the best candidates are searched")
]
Threshold = Annotated[
    int, Field(ge=0, description="the number of candidates at which the phase changes")
]
Threads = Annotated[
    int, Field(ge=1, le=64, description="the number of search threads; each gets `time`")
]
