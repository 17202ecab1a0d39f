"""Games to choose from and replay: those of a record file, or of a run."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hexlab.arena import journal
from hexlab.arena.folder import read_folder
from hexlab.arena.study import Pairing
from hexlab.errors import HexlabError
from hexlab.records import Record
from hexlab.web.game_state import Line
from hexlab.web.roster import rule_of

Json = dict[str, Any]


@dataclass(frozen=True)
class Library:
    """`rows` are what the list of games shows; `game(i)` is the whole game of `rows[i]`."""

    title: str
    rows: list[Json]
    game: Callable[[int], Json]
    is_run: bool = False

    def listing(self) -> Json:
        return {"title": self.title, "rows": self.rows, "is_run": self.is_run}


def of_records(title: str, records: list[Record]) -> Library:
    rows = [
        _row(record.black_name, record.white_name, _ending(record), record.moves, record.event)
        for record in records
    ]
    return Library(title, rows, lambda index: _recorded_game(records[index], rows[index]))


def of_run(path: Path) -> Library:
    folder = read_folder(path)
    pairings = {pairing.key: pairing for pairing in folder.study.pairings}
    ranks = {key: rank for rank, key in enumerate(pairings)}
    entries = []
    for game in folder.games():
        condition = ", ".join(f"{key}={value}" for key, value in game.condition.items())
        ending = {"winner": game.winner, "reason": game.reason}
        row = _row(game.black, game.white, ending, game.moves, condition)
        # Packed, since 100,000 games with their reports would take gigabytes as objects.
        packed = zlib.compress(journal.encode(game), 1)
        entries.append(((ranks[game.pairing], game.pair, game.a_colour), row, packed))
    if not entries:
        raise HexlabError(f"{path} has no finished games yet")
    entries.sort(key=lambda entry: entry[0])

    def unpack(index: int) -> Json:
        _, row, packed = entries[index]
        game = journal.decode(zlib.decompress(packed))
        return _played_game(game, pairings[game.pairing], row)

    return Library(path.resolve().name, [row for _, row, _ in entries], unpack, is_run=True)


def _row(black: str, white: str, ending: Json | None, moves: tuple[str, ...], note: str) -> Json:
    return {"black": black, "white": white, "ending": ending, "length": len(moves), "note": note}


def _ending(record: Record) -> Json | None:
    if winner := record.winner:
        return {"winner": winner, "reason": "connected"}
    return record.result and {"winner": record.result, "reason": record.reason or "declared"}


def _recorded_game(record: Record, row: Json) -> Json:
    return Line.of(record).model_dump() | {
        "reports": [None] * len(record.moves),
        "ending": row["ending"],
        "swap_sides": record.swap_sides,
        "header": {
            "black": record.black_name,
            "white": record.white_name,
            "date": record.date,
            "place": record.place,
            "event": record.event,
        },
    }


def _played_game(game: journal.Game, pairing: Pairing, row: Json) -> Json:
    black, white = (pairing.a, pairing.b) if game.a_colour == "black" else (pairing.b, pairing.a)
    reports = [
        notes and {**notes, "move": move, "count": notes.get("candidates")}
        for move, notes in zip(game.moves, game.decisions, strict=True)
    ]
    return Line(size=game.size, swap=game.swap, setup=None, moves=game.moves).model_dump() | {
        "reports": reports,
        "ending": row["ending"] | {"detail": game.detail},
        "header": {"black": game.black, "white": game.white, "event": row["note"]},
        "rules": {"black": rule_of(black), "white": rule_of(white)},
    }
