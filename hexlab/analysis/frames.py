"""Games, moves and ratings as DataFrames, each with a column for each swept key."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from hexlab.analysis.standings import Standings
from hexlab.arena.journal import Game
from hexlab.arena.study import Study

_GAME_FIELDS = (
    *("id", "pair", "opening", "size", "swap", "black", "white", "a_colour"),
    *("winner", "a_won", "reason", "detail", "moves"),
)
_MEASURES = ("seconds", "candidates", "playouts", "depth", "value", "score", "clock")
# Moves are packed as they are read: ten million would not fit in memory as Python objects.
_MOVE = np.dtype(
    [("move", "i4"), ("phase", "i4"), ("proved", "?"), *((name, "f8") for name in _MEASURES)]
)


def games_frame(study: Study, games: Iterable[Game]) -> pd.DataFrame:
    """Rows are in the order of the schedule, whatever the order in which the games ended."""
    pairings = {pairing.key: (place, pairing) for place, pairing in enumerate(study.pairings)}
    rows, places = [], []
    for game in games:
        place, pairing = pairings[game.pairing]
        places.append((place, game.pair, game.a_colour))
        rows.append(
            pairing.condition
            | {"a": pairing.a.label, "b": pairing.b.label, "length": len(game.moves)}
            | {name: getattr(game, name) for name in _GAME_FIELDS}
            | {"id": game.shown_id, "run": game.origin and game.origin.run}
        )
    columns = dict.fromkeys([*study.swept, "a", "b", *_GAME_FIELDS, "length", *_run(study)])
    frame = pd.DataFrame(rows, columns=list(columns))
    return frame.take(sorted(range(len(rows)), key=places.__getitem__)).reset_index(drop=True)


def moves_frame(games: pd.DataFrame, study: Study, journal: Iterable[Game]) -> pd.DataFrame:
    """A row for each move of the `games`, whose decisions are read from `journal`."""
    cells: dict[str, int] = {}
    phases: dict[str | None, int] = {None: -1, "alphabeta": 0, "uct": 1}
    lengths = games["length"].to_numpy(dtype=int)
    starts = lengths.cumsum() - lengths
    start_of = dict(zip(games["id"], starts, strict=True))
    packed = np.empty(lengths.sum(), _MOVE)
    kept = ("line", "visits") if any(each.keep == "search" for each in study.pairings) else ()
    searches = {name: np.full(len(packed), None) for name in kept}
    for game in journal:
        for name, column in searches.items():
            for place, notes in enumerate(game.decisions, start_of[game.shown_id]):
                column[place] = (notes or {}).get(name)
        decisions: Iterable[Any] = (notes or {} for notes in game.decisions)
        packed[start_of[game.shown_id] :][: len(game.moves)] = [
            (
                cells.setdefault(move, len(cells)),
                phases.setdefault(notes.get("phase"), len(phases) - 1),
                notes.get("proved", False),
                *map(notes.get, _MEASURES),
            )
            for move, notes in zip(game.moves, decisions, strict=True)
        ]

    row = np.repeat(np.arange(len(games), dtype=np.int32), lengths)
    number = (np.arange(len(row)) - starts[row] + 1).astype(np.int32)
    by_white = 1 - number % 2
    players = pd.Categorical(games[["black", "white"]].to_numpy().ravel())
    columns: dict[str, Any] = {key: games[key].array.take(row) for key in study.swept}
    columns |= {key: pd.Categorical(games[key]).take(row) for key in _run(study)}
    columns |= {
        "id": pd.Categorical(games["id"]).take(row),
        "number": number,
        "colour": pd.Categorical.from_codes(by_white, pd.Index(["black", "white"])),
        "player": players.take(2 * row + by_white),
        "move": pd.Categorical.from_codes(packed["move"], pd.Index(list(cells))),
        "phase": pd.Categorical.from_codes(packed["phase"], pd.Index(list(phases)[1:])),
    }
    columns |= {name: packed[name] for name in (*_MEASURES, "proved")}
    return pd.DataFrame(columns | searches, copy=False)


def _run(study: Study) -> list[str]:
    return ["run"] if study.pooled_from else []


def ratings_frame(study: Study, standings: list[Standings]) -> pd.DataFrame:
    rows = [
        [*map(each.condition.get, study.swept), label, *rating, wins, games, seconds]
        for each in standings
        for label, rating, wins, games, seconds, *_ in each.players
    ]
    columns = ["player", "elo", "elo_low", "elo_high", "wins", "played", "seconds_per_move"]
    return pd.DataFrame(rows, columns=[*study.swept, *columns])
