"""`hexlab.review`: judge every move of a run's games, or of records, on all cores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from os.path import isdir
from typing import TYPE_CHECKING, Any, TypeAlias

from joblib import cpu_count, delayed

from hexlab.arena.workers import local_pool
from hexlab.errors import HexlabError
from hexlab.game.board import Board
from hexlab.game.cells import Colour, opponent
from hexlab.records import Record, read_records
from hexlab.reviewing.judge import MISTAKE, judge_game
from hexlab.runs.run import Run, load_run
from hexlab.study.game import Game
from hexlab.study.pairing import Condition
from hexlab.support.progress import status_line

if TYPE_CHECKING:
    from pandas import DataFrame

MISTAKE_COLUMNS = [
    "game",
    "number",
    "player",
    "phase",
    "move",
    "better",
    "before",
    "after",
    "proved",
]

Source: TypeAlias = Run | Record | Iterable[Record] | str | PathLike[str]


@dataclass(frozen=True)
class Reviewed:
    """A game to review. `name` is its id in a run, or its number in a file."""

    name: str | int
    record: Record
    opening_moves: int = 0
    swap: bool = False
    phases: dict[int, str | None] = field(default_factory=dict)  # by the move's number
    condition: Condition = field(default_factory=dict)

    def player(self, colour: Colour) -> str:
        """Who makes the moves of that colour, after any change of sides."""
        started = opponent(colour) if self.record.swap_sides else colour
        return getattr(self.record, f"{started}_name") or colour.title()


def review(source: Source, *, jobs: int | None = None, progress: bool = True) -> "DataFrame":
    """Find the mistakes in games, and return a table with a row for each mistake.

    Args:
        source: A run, a record, a list of records, or the path of a run folder or a record file.
        jobs: The number of worker processes; by default one for each core.
        progress: Whether to show a progress bar.
    """
    return mistakes_in(judge_moves(games_of(source), jobs=jobs, progress=progress))


def mistakes_in(moves: "DataFrame") -> "DataFrame":
    return moves[moves["cost"] >= MISTAKE].drop(columns="lost").reset_index(drop=True)


def games_of(source: Source) -> list[Reviewed]:
    if isinstance(source, str | PathLike):
        source = load_run(source) if isdir(source) else read_records(source)  # noqa: PTH112
    if isinstance(source, Run):
        games = sorted(source.counted_games(), key=lambda game: game.place)
        return [_of_run(game) for game in games]
    records = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(each, Record) for each in records):
        raise HexlabError("review takes a run, a record, a list of records, or a path")
    return [Reviewed(number, record) for number, record in enumerate(records, 1)]


def _of_run(game: Game) -> Reviewed:
    names: dict[str, Any] = {"black_name": game.black, "white_name": game.white}
    record = Record(game.moves, size=game.size, result=game.winner, **names)
    phases = {n: notes.get("phase") for n, notes in enumerate(game.decisions, 1) if notes}
    return Reviewed(game.shown_id, record, len(game.opening), game.swap, phases, game.condition)


def judge_moves(games: list[Reviewed], *, jobs: int | None, progress: bool) -> "DataFrame":
    """A row for each move. `lost` says whether its player lost the game."""
    from pandas import DataFrame

    if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
        raise HexlabError(f"jobs must be a whole number from 1, not {jobs!r}")
    if not games:
        raise HexlabError("there are no finished games to review")
    for size in {game.record.size for game in games}:  # compiles here, and not in every worker
        judge_game(Record(Board(size).legal_moves[:1], size=size))
    tasks = (delayed(judge_game)(game.record, game.opening_moves, game.swap) for game in games)
    rows: list[dict[str, Any]] = []
    done = 0
    with (
        local_pool(min(jobs or cpu_count(), len(games))) as pool,
        pool.stream(tasks, ordered=True) as stream,
        status_line(lambda: f"{done:,}/{len(games):,} games reviewed", shown=progress) as report,
    ):
        for game, judged in zip(games, stream, strict=True):
            rows += _rows(game, judged)
            done += 1
            report()
    swept = dict.fromkeys(key for game in games for key in game.condition)
    return DataFrame(rows, columns=[*swept, *MISTAKE_COLUMNS, "cost", "lost"])


def _rows(game: Reviewed, judged: list[Any]) -> Iterator[dict[str, Any]]:
    record = game.record
    winner = record.winner or record.declared_colour()
    for each in judged:
        colour = record.colours[each.number - 1]
        who = {
            "game": game.name,
            "player": game.player(colour),
            "phase": game.phases.get(each.number),
        }
        outcome = {"cost": each.cost, "lost": winner == opponent(colour)}
        yield game.condition | who | each._asdict() | outcome
