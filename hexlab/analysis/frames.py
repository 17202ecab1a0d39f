"""Games, moves and ratings as DataFrames, each with a column for each swept key."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from hexlab.analysis.standings import Standings
from hexlab.study.game import Game
from hexlab.study.study import Study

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
    return _games_and_places(study, games)[0]


def _games_and_places(study: Study, games: Iterable[Game]) -> tuple[pd.DataFrame, list[Any]]:
    rows, places = [], []
    for game in games:
        pairing = study.pairings[game.row]
        places.append(game.place)
        rows.append(
            pairing.condition
            | {"a": pairing.a.label, "b": pairing.b.label, "length": len(game.moves)}
            | {name: getattr(game, name) for name in _GAME_FIELDS}
            | {"id": game.shown_id, "run": game.origin and game.origin.run}
        )
    sources = ["run"] * any(row["run"] for row in rows)
    columns = dict.fromkeys([*study.swept, "a", "b", *_GAME_FIELDS, "length", *sources])
    frame = pd.DataFrame(rows, columns=list(columns))
    order = sorted(range(len(rows)), key=places.__getitem__)
    return frame.take(order).reset_index(drop=True), sorted(places)


def moves_frame(study: Study, read_games: Callable[[], Iterable[Game]]) -> pd.DataFrame:
    """A row for each move. The games are read twice, so that they need not all be in memory."""
    games, places = _games_and_places(study, read_games())
    cells: dict[str, int] = {}
    phases: dict[str | None, int] = {None: -1, "alphabeta": 0, "uct": 1}
    lengths = games["length"].to_numpy(dtype=int)
    starts = lengths.cumsum() - lengths
    start_of = dict(zip(places, starts, strict=True))
    packed = np.empty(lengths.sum(), _MOVE)
    kept = ("line", "visits") if any(each.keep == "search" for each in study.pairings) else ()
    searches = {name: np.full(len(packed), None) for name in kept}
    for game in read_games():
        for name, column in searches.items():
            for place, notes in enumerate(game.decisions, start_of[game.place]):
                column[place] = (notes or {}).get(name)
        decisions: Iterable[Any] = (notes or {} for notes in game.decisions)
        packed[start_of[game.place] :][: len(game.moves)] = [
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
    columns |= {key: pd.Categorical(games[key]).take(row) for key in {"run"} & set(games)}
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


def ratings_frame(study: Study, standings: list[Standings]) -> pd.DataFrame:
    rows = [
        [*map(each.condition.get, study.swept), label, *rating, wins, games, seconds]
        for each in standings
        for label, rating, wins, games, seconds, *_ in each.players
    ]
    columns = ["player", "elo", "elo_low", "elo_high", "wins", "played", "seconds_per_move"]
    return pd.DataFrame(rows, columns=[*study.swept, *columns])
