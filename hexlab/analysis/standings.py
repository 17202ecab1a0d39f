"""A tournament's scores, gathered by player."""

from dataclasses import dataclass
from typing import NamedTuple

from hexlab.analysis.scores import Score, seconds_per_move
from hexlab.errors import HexlabError
from hexlab.stats.ratings import Rating, connected_groups, fit_ratings
from hexlab.study.pairing import Condition
from hexlab.study.player import PlayerSpec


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
    #: The players whom no games connect with the anchor.
    unrated: list[str]


class NotConnectedError(HexlabError):
    def __init__(self, first: str, second: str) -> None:
        super().__init__(
            f"the players cannot be rated together: no games connect {first} with {second}. "
            "Play a pairing between these groups, or name an anchor to rate its group."
        )
        self.groups = first, second


class Ranking(NamedTuple):
    """Scores that are rated together. If they cannot be, `obstacle` names two groups of players
    that no games connect."""

    scores: list[Score]
    standings: list[Standings]
    obstacle: tuple[str, str] | None = None


def rank(scores: list[Score], anchor: str | None) -> Ranking:
    try:
        return Ranking(scores, standings_by_condition(scores, anchor))
    except NotConnectedError as error:
        return Ranking(scores, [], error.groups)


def standings_by_condition(scores: list[Score], anchor: str | None) -> list[Standings]:
    """Raises `HexlabError` where no games connect some of the players and there is no anchor."""
    groups: dict[tuple[object, ...], list[Score]] = {}
    for score in scores:
        if score.games:
            groups.setdefault(tuple(score.pairing.condition.values()), []).append(score)
    return [_standings(group, anchor) for group in groups.values()]


def _standings(scores: list[Score], anchor: str | None) -> Standings:
    tallies = {(score.a.label, score.b.label): score.tallies for score in scores}
    groups = sorted(connected_groups(tallies), key=lambda group: anchor not in group)
    anchor = anchor if anchor in groups[0] else None
    if len(groups) > 1 and anchor is None:
        raise NotConnectedError(*map(_first_names, groups[:2]))
    scores = [score for score in scores if score.a.label in groups[0]]
    tallies = {pair: each for pair, each in tallies.items() if pair[0] in groups[0]}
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
    condition, unrated = scores[0].pairing.condition, [p for group in groups[1:] for p in group]
    return Standings(
        condition, players, ratings.leads, ratings.first_move, results, anchor, unrated
    )


def _first_names(labels: list[str]) -> str:
    return ", ".join(labels if len(labels) <= 5 else [*labels[:5], "..."])


def _family(spec: PlayerSpec) -> str:
    kept = {key: value for key, value in spec.settings.items() if key not in ("playouts", "time")}
    return f"{spec.player} {sorted(kept.items())}"
