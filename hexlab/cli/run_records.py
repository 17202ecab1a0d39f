"""The games of a run folder as records."""

from pathlib import Path

from hexlab.analysis.results import Results
from hexlab.errors import HexlabError
from hexlab.records.record import Reason, Record
from hexlab.store.folder import JOURNAL
from hexlab.study.game import Game

_REASONS: dict[str, Reason] = {
    "resign": "resign",
    "timeout": "timeout",
    "illegal": "forfeit",
    "crash": "forfeit",
}


def run_records(path: Path) -> list[Record]:
    """In the order of the schedule, however many workers played them."""
    run = Results.read(path)
    date = str(run.store.provenance.get("started", ""))[:10]
    records = {}
    for game in run.counted_games():
        try:
            records[game.place] = _record(game, date)
        except HexlabError as error:
            raise HexlabError(f"{path / JOURNAL}, game {game.id}: {error}") from None
    if not records:
        raise HexlabError(f"{path} has no finished games yet")
    return [records[place] for place in sorted(records)]


def _record(game: Game, date: str) -> Record:
    condition = (f"{key}={value}" for key, value in game.condition.items())
    return Record(
        game.moves,
        size=game.size,
        black_name=game.black,
        white_name=game.white,
        result=game.winner,
        reason=_REASONS.get(game.reason),
        date=date,
        event=" ".join(["hexlab", *condition]),
    )
