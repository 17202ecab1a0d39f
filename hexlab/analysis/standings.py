"""A tournament's scores, gathered by player."""

from dataclasses import dataclass
from typing import NamedTuple

from hexlab.analysis.scores import Score, seconds_per_move
from hexlab.arena.study import Condition
from hexlab.stats.ratings import Rating, fit_ratings


class Standing(NamedTuple):
    label: str
    rating: Rating
    wins: int
    games: int
    seconds_per_move: float
    crashes: int


@dataclass(frozen=True)
class Standings:
    """The players that have played under one condition, strongest first."""

    condition: Condition
    players: list[Standing]
    #: Each player's lead over the next.
    leads: list[Rating]
    first_move: Rating
    #: (player, opponent) to the player's wins and their games.
    results: dict[tuple[str, str], tuple[int, int]]


def standings_by_condition(scores: list[Score]) -> list[Standings]:
    groups: dict[tuple[object, ...], list[Score]] = {}
    for score in scores:
        if score.games:
            groups.setdefault(tuple(score.pairing.condition.values()), []).append(score)
    return [_standings(group) for group in groups.values()]


def _standings(scores: list[Score]) -> Standings:
    tallies = {(score.a.label, score.b.label): score.tallies for score in scores}
    ratings = fit_ratings(tallies, paired=scores[0].paired)
    results = {}
    for score in scores:
        results[score.a.label, score.b.label] = score.wins, score.games
        results[score.b.label, score.a.label] = score.games - score.wins, score.games
    players = []
    for label, rating in ratings.players.items():
        own = [result for (player, _), result in results.items() if player == label]
        sides = [side for score in scores for side in (score.a, score.b) if side.label == label]
        wins, games = map(sum, zip(*own, strict=True))
        crashes = sum(side.crashes for side in sides)
        players.append(Standing(label, rating, wins, games, seconds_per_move(sides), crashes))
    return Standings(
        scores[0].pairing.condition, players, ratings.leads, ratings.first_move, results
    )
