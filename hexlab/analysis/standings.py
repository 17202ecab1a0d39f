"""A tournament's scores, gathered by player."""

from dataclasses import dataclass
from typing import NamedTuple

from hexlab.analysis.formatting import listing
from hexlab.analysis.scores import Score, seconds_per_move
from hexlab.arena.study import Condition, PlayerSpec
from hexlab.errors import HexlabError
from hexlab.stats.ratings import Rating, connected_groups, fit_ratings


class Standing(NamedTuple):
    label: str
    rating: Rating
    wins: int
    games: int
    seconds_per_move: float
    crashes: int
    #: The same for players that differ in their budget alone.
    family: str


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
    #: The player whose rating is 0. Without one, the mean is.
    anchor: str | None


def standings_by_condition(scores: list[Score], anchor: str | None) -> list[Standings]:
    """Raises `HexlabError` where no games connect some of the players."""
    groups: dict[tuple[object, ...], list[Score]] = {}
    for score in scores:
        if score.games:
            groups.setdefault(tuple(score.pairing.condition.values()), []).append(score)
    return [_standings(group, anchor) for group in groups.values()]


def _standings(scores: list[Score], anchor: str | None) -> Standings:
    tallies = {(score.a.label, score.b.label): score.tallies for score in scores}
    if len(groups := connected_groups(tallies)) > 1:
        first, second = (listing(group, 5, ", ") for group in groups[:2])
        raise HexlabError(
            f"the players cannot be rated together: no games connect {first} with {second}. "
            "Play a pairing between these groups."
        )
    anchor = anchor if anchor in groups[0] else None
    ratings = fit_ratings(tallies, paired=scores[0].paired, anchor=anchor)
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
        players.append(Standing(label, rating, wins, games, seconds, crashes, family))
    return Standings(
        scores[0].pairing.condition, players, ratings.leads, ratings.first_move, results, anchor
    )


def _family(spec: PlayerSpec) -> str:
    kept = {key: value for key, value in spec.settings.items() if key not in ("playouts", "time")}
    return f"{spec.player} {sorted(kept.items())}"
