"""A tournament's scores, gathered by player."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from hexlab.analysis.scores import Score, Side, seconds_per_move
from hexlab.stats.ratings import Rating, connected_groups, fit_ratings
from hexlab.stats.sample import Tally
from hexlab.study.pairing import Condition
from hexlab.study.player import PlayerSpec
from hexlab.study.study import Study


class Standing(NamedTuple):
    label: str
    rating: Rating
    wins: int
    games: int
    seconds_per_move: float
    crashes: int
    #: The same for players that differ in their budget alone.
    family: str
    #: What it did in each of its pairings.
    sides: list[Side]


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
    #: The player whose rating is fixed at `anchor_rating`. Without one, the mean is 0.
    anchor: str | None
    anchor_rating: float
    #: The players whom no games connect with the anchor.
    unrated: list[str]


class Ranking(NamedTuple):
    """The scores that are rated together, and their standings under each condition."""

    scores: list[Score]
    standings: list[Standings]
    #: If there can be no ratings, this names two groups of players that no games connect.
    obstacle: tuple[str, str] | None = None


def rank(scores: list[Score], study: Study) -> Ranking:
    """Rate the players. Where no games connect them all, rate only the group of the anchor."""
    anchor, by_condition = study.anchor, defaultdict(list)
    for score in scores:
        if score.games:
            by_condition[tuple(score.pairing.condition.values())].append(score)
    standings = []
    for own in by_condition.values():
        groups = connected_groups(tallies_of(own))
        rated, *others = sorted(groups, key=lambda group: anchor not in group)
        if others and anchor not in rated:
            return Ranking(scores, [], (_first_names(rated), _first_names(others[0])))
        counted = [score for score in own if score.a.label in rated]
        unrated = [label for group in others for label in group]
        standings.append(
            _standings(
                counted, (anchor, study.anchor_rating) if anchor in rated else (None, 0.0), unrated
            )
        )
    return Ranking(scores, standings)


def tallies_of(scores: list[Score]) -> dict[tuple[str, str], list[Tally]]:
    return {(score.a.label, score.b.label): score.tallies_for_ratings for score in scores}


def _standings(
    scores: list[Score], origin: tuple[str | None, float], unrated: list[str]
) -> Standings:
    anchor, level = origin
    ratings = fit_ratings(tallies_of(scores), anchor=anchor)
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
        seconds, family = seconds_per_move(sides), _family(sides[0].spec)
        players.append(
            Standing(label, rating.plus(level), wins, games, seconds, crashes, family, sides)
        )
    condition = scores[0].pairing.condition
    return Standings(
        condition, players, ratings.leads, ratings.first_move, results, anchor, level, unrated
    )


def _first_names(labels: list[str]) -> str:
    return ", ".join(labels if len(labels) <= 5 else [*labels[:5], "..."])


def _family(spec: PlayerSpec) -> str:
    kept = {key: value for key, value in spec.settings.items() if key not in ("playouts", "time")}
    return f"{spec.player} {sorted(kept.items())}"
