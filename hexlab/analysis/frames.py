"""Games, moves and ratings as DataFrames, each with a column for each swept key."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from hexlab.analysis.player_stats import column_name
from hexlab.analysis.scaling import Scaling
from hexlab.analysis.scores import Score
from hexlab.analysis.standings import rank
from hexlab.errors import HexlabError
from hexlab.study.game import Game
from hexlab.study.study import Study

_GAME_FIELDS = (
    *("id", "pair", "opening", "size", "swap", "black", "white", "a_colour"),
    *("winner", "a_won", "reason", "detail", "moves"),
)
_RATINGS = "player", "elo", "elo_low", "elo_high", "wins", "played", "seconds_per_move"
_MEASURES = ("seconds", "candidates", "playouts", "depth", "value", "score", "clock")
# Moves are packed as they are read: ten million would not fit in memory as Python objects.
_MOVE = np.dtype(
    [("move", "i4"), ("phase", "i4"), ("proved", "?"), *((name, "f8") for name in _MEASURES)]
)


def games_frame(study: Study, games: Iterable[Game]) -> pd.DataFrame:
    """Return a row for each game, in the order of the schedule."""
    return _games_and_places(study, games)[0]


def _games_and_places(study: Study, games: Iterable[Game]) -> tuple[pd.DataFrame, list[Any]]:
    """Return the frame of the games, and the `place` of the game in each of its rows."""
    rows = {}
    for game in games:
        pairing = study.pairings[game.row]
        rows[game.place] = (
            pairing.condition
            | {"a": pairing.a.label, "b": pairing.b.label, "length": len(game.moves)}
            | {name: getattr(game, name) for name in _GAME_FIELDS}
            | {"id": game.shown_id, "run": game.origin.run if game.origin else None}
        )
    columns = [*study.swept, "a", "b", *_GAME_FIELDS, "length"]
    if any(row["run"] for row in rows.values()):
        columns.append("run")
    places = sorted(rows)
    frame = pd.DataFrame([rows[place] for place in places], columns=list(dict.fromkeys(columns)))
    return frame, places


def moves_frame(
    study: Study, read_games: Callable[[], Iterable[Game]], stat_names: list[str]
) -> pd.DataFrame:
    """Return a row for each move, with a column for each of those names in its `stats`.

    The games are read twice, so that they need not all be in memory. The first reading finds the
    row at which each game starts, and the second fills in its moves.
    """
    games, places = _games_and_places(study, read_games())
    lengths = games["length"].to_numpy(dtype=int)
    starts = lengths.cumsum() - lengths
    start_of = dict(zip(places, starts, strict=True))
    packed = np.empty(lengths.sum(), _MOVE)
    # Each name gets a code when it is first seen. To pandas, the code -1 is a missing value.
    cells: dict[str, int] = {}
    phases: dict[str | None, int] = {None: -1, "alphabeta": 0, "uct": 1}
    kept = ("line", "visits") if any(each.keep == "search" for each in study.pairings) else ()
    searches = {name: np.full(len(packed), None) for name in kept}
    stats = {name: np.full(len(packed), np.nan) for name in stat_names}
    for game in read_games():
        start = start_of[game.place]
        decisions: list[Any] = [notes or {} for notes in game.decisions]
        packed[start : start + len(decisions)] = [
            (
                cells.setdefault(move, len(cells)),
                phases.setdefault(notes.get("phase"), len(phases) - 1),
                notes.get("proved", False),
                *map(notes.get, _MEASURES),
            )
            for move, notes in zip(game.moves, decisions, strict=True)
        ]
        for name, column in searches.items():
            for row, notes in enumerate(decisions, start):
                column[row] = notes.get(name)
        for name, values in stats.items():
            for row, notes in enumerate(decisions, start):
                values[row] = notes.get("stats", {}).get(name, np.nan)

    game_row = np.repeat(np.arange(len(games), dtype=np.int32), lengths)  # for each move
    number = (np.arange(len(packed)) - starts[game_row] + 1).astype(np.int32)
    colour = (number - 1) % 2  # 0 for Black and 1 for White
    players = pd.Categorical(games[["black", "white"]].to_numpy().ravel())  # two for each game
    columns: dict[str, Any] = {key: games[key].array.take(game_row) for key in study.swept}
    if "run" in games:
        columns["run"] = pd.Categorical(games["run"]).take(game_row)
    columns |= {
        "id": pd.Categorical(games["id"]).take(game_row),
        "number": number,
        "colour": pd.Categorical.from_codes(colour, pd.Index(["black", "white"])),
        "player": players.take(2 * game_row + colour),
        "move": pd.Categorical.from_codes(packed["move"], pd.Index(list(cells))),
        "phase": pd.Categorical.from_codes(packed["phase"], pd.Index(list(phases)[1:])),
    }
    columns |= {name: packed[name] for name in (*_MEASURES, "proved")}
    own = {column_name(name, study.swept): values for name, values in stats.items()}
    return pd.DataFrame(columns | searches | own, copy=False)


def ratings_frame(study: Study, scores: list[Score]) -> pd.DataFrame:
    """Return a row for each player under each condition."""
    ranking = rank(scores, study)
    if ranking.obstacle:
        first, second = ranking.obstacle
        raise HexlabError(
            f"the players cannot be rated together: no games connect {first} with {second}. "
            "Play a pairing between these groups, or name an anchor to rate its group."
        )
    rows = [
        [*map(each.condition.get, study.swept), label, *rating, wins, games, seconds]
        for each in ranking.standings
        for label, rating, wins, games, seconds, *_ in each.players
    ]
    return pd.DataFrame(rows, columns=[*study.swept, *_RATINGS])


def scale_ratings_frame(found: Scaling) -> pd.DataFrame:
    """Return a row for each rung. Its `series` is the player without the budget.

    A rung that is in both ladders is shown in the first.
    """
    rows = [
        [
            each.rung.label,
            *each.rating,
            each.wins,
            each.games,
            each.seconds,
            each.rung.player,
            each.rung.budget,
            each.playouts,
            unit,
        ]
        for unit, ladder in found.ladders.items()
        for each in ladder.points
    ]
    frame = pd.DataFrame(rows, columns=[*_RATINGS, "series", "budget", "playouts", "ladder"])
    return frame.drop_duplicates("player", ignore_index=True)
