"""Games to choose from and replay: those of a record file, or of a run."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hexlab.analysis.results import Results
from hexlab.errors import HexlabError
from hexlab.game.cells import opponent
from hexlab.records.ccgc import Rows
from hexlab.records.formats import format_of_file, parse_trees
from hexlab.records.record import Record, Variation
from hexlab.store import journal
from hexlab.study.game import Game
from hexlab.study.pairing import Pairing
from hexlab.study.player import Entrant
from hexlab.support.digests import digest
from hexlab.web.game_state import Line
from hexlab.web.roster import rule_of

Json = dict[str, Any]


@dataclass(frozen=True)
class Library:
    """`rows` are what the list of games shows; `game(i)` is the whole game of `rows[i]`.

    `players(i)` are that game's players by colour, if they are a run's.
    """

    title: str
    rows: list[Json]
    game: Callable[[int], Json]
    players: Callable[[int], dict[str, Entrant]] = lambda _: {}
    is_run: bool = False

    @cached_property
    def id(self) -> str:
        """Tells a page that the server now has other games than its list."""
        return digest([self.title, self.rows])

    def listing(self) -> Json:
        return {"id": self.id, "title": self.title, "rows": self.rows, "is_run": self.is_run}


def of_file(title: str, data: bytes, source: str, rows: Rows = "bottom", size: int = 11) -> Library:
    """`source` names the data in messages. A championship record brings its view with it."""
    trees = parse_trees(data, source, rows, size)
    view = {"championship": True} if format_of_file(data, source) == "ccgc" else {}
    listed = [_recorded_row(tree[0].record) for tree in trees]
    return Library(title, listed, lambda index: _recorded_game(trees[index]) | view)


def of_run(path: Path) -> Library:
    run, entries = Results.read(path), []
    for game in run.counted_games():
        condition = ", ".join(f"{key}={value}" for key, value in game.condition.items())
        ending = {"winner": game.winner, "reason": game.reason}
        row = _row(game.black, game.white, ending, game.moves, condition)
        # Packed, since 100,000 games with their reports would take gigabytes as objects.
        packed = zlib.compress(journal.encode(game), 1)
        entries.append((game.place, row, packed))
    if not entries:
        raise HexlabError(f"{path} has no finished games yet")
    entries.sort(key=lambda entry: entry[0])

    rows = [row for _, row, _ in entries]

    def unpack(index: int) -> tuple[Game, Pairing]:
        game = journal.decode(zlib.decompress(entries[index][2]))
        return game, run.study.pairings[entries[index][0][0]]

    return Library(
        path.resolve().name,
        rows,
        game=lambda index: _played_game(*unpack(index), rows[index]),
        players=lambda index: _players(*unpack(index)),
        is_run=True,
    )


def _row(black: str, white: str, ending: Json | None, moves: tuple[str, ...], note: str) -> Json:
    return {"black": black, "white": white, "ending": ending, "length": len(moves), "note": note}


def _recorded_row(record: Record) -> Json:
    """The names go by the colours with which the game ended, as the winner does."""
    names = record.black_name, record.white_name
    black, white = names[::-1] if record.swap_sides else names
    connected = record.winner and {"winner": record.winner, "reason": "connected"}
    return _row(black, white, _declared(record) or connected, record.moves, record.event)


def _declared(record: Record) -> Json | None:
    winner = record.declared_colour()
    if winner is None:
        return None
    unexplained = "connected" if winner == record.winner else "declared"
    return {"winner": winner, "reason": record.reason or unexplained}


def _recorded_line(variation: Variation) -> Json:
    record, comments, extras, _ = variation
    facts = {"ending": _declared(record), "swap_sides": record.swap_sides}
    return Line.of(record).model_dump() | facts | {"comments": comments, "extras": extras}


def _recorded_game(tree: list[Variation]) -> Json:
    record = tree[0].record
    return _recorded_line(tree[0]) | {
        "reports": [None] * len(record.moves),
        "variations": list(map(_recorded_line, tree[1:])),
        "simplified": list(dict.fromkeys(each for line in tree for each in line.simplified)),
        "header": {
            "black": record.black_name,
            "white": record.white_name,
            "date": record.date,
            "place": record.place,
            "event": record.event,
        },
    }


def _players(game: Game, pairing: Pairing) -> dict[str, Entrant]:
    return {game.a_colour: pairing.a, opponent(game.a_colour): pairing.b}


def _played_game(game: Game, pairing: Pairing, row: Json) -> Json:
    reports = [
        notes and {**notes, "move": move, "count": notes.get("candidates")}
        for move, notes in zip(game.moves, game.decisions, strict=True)
    ]
    return Line(size=game.size, swap=game.swap, setup=None, moves=game.moves).model_dump() | {
        "reports": reports,
        "opening_moves": len(game.opening),
        "ending": row["ending"] | {"detail": game.detail},
        "header": {"black": game.black, "white": game.white, "event": row["note"]},
        "rules": {colour: rule_of(spec) for colour, spec in _players(game, pairing).items()},
    }
