"""What the games show of a player that is not set up as its user thinks. The verdict says it."""

from collections import Counter, defaultdict

from scipy.special import bdtrc as binomial_tail

from hexlab.analysis.results import Results
from hexlab.analysis.scores import Side
from hexlab.report.formatting import counted, duration, listing
from hexlab.report.language import tr
from hexlab.study.pairing import COLOURS

#: From this multiple of its `time` on, the verdict says that a player has taken too long.
_OVERRUN = 1.25
#: Correct players were seen to join the wrong borders in up to a fifth of their games.
_CHANCE_OF_WRONG, _LEVEL = 1 / 3, 0.001
_MOST_NAMED = 30


def set_up_faults(run: Results) -> list[str]:
    return list(filter(None, [*connection_faults(run), _overruns(run)]))


def connection_faults(run: Results) -> list[str]:
    """Say which players misunderstand the game. More games would tell nothing about them."""
    sides: dict[str, list[Side]] = defaultdict(list)
    for side in (each for score in run.distinct_scores for each in (score.a, score.b)):
        sides[side.label].append(side)
    return [
        fault
        for symptom in (_wrong_borders, _unseen_openings)
        for fault in list(filter(None, map(symptom, sides, sides.values())))[:_MOST_NAMED]
    ]


def _wrong_borders(player: str, sides: list[Side]) -> str | None:
    """A correct player also joins the wrong borders at times, as when it runs along a wall."""
    counts = Counter(each for side in sides for each in side.borders.values())
    wrong, own = (sum(counts[colour, kind] for colour in COLOURS) for kind in ("wrong", "own"))
    games = counts.total()
    is_beyond_chance = wrong > 0 and binomial_tail(wrong - 1, games, _CHANCE_OF_WRONG) < _LEVEL
    # A player that fills row after row goes the wrong way with only one colour.
    with_each_colour = min(counts[colour, "wrong"] for colour in COLOURS) > wrong / 4
    if not (is_beyond_chance and with_each_colour and wrong > 3 * own):
        return None
    return tr(
        "{player} seems to aim at the wrong borders: its stones joined the opponent's pair in "
        "{wrong} of {games} distinct games. In hexlab, Black joins the top and bottom rows, and "
        "White joins the left and right columns. If the player has it the other way round, "
        "transpose its board and its moves.",
        player=player,
        wrong=f"{wrong:,}",
        games=f"{games:,}",
    )


def _unseen_openings(player: str, sides: list[Side]) -> str | None:
    on_opening = sum(side.moves_on_opening for side in sides)
    if 2 * on_opening <= max(sum(side.forfeits["illegal"] for side in sides), 2):
        return None
    return tr(
        "{player} forfeited {games} by playing on a stone of the opening. Games start from an "
        "opening, so a player must read all of board.moves, and not only the last move. To start "
        "from the empty board, give openings=none.",
        player=player,
        games=counted(on_opening, "game"),
    )


def _overruns(run: Results) -> str | None:
    """A heading of equal times would mislead if a player takes more than its `time`."""
    worst: dict[str, Side] = {}
    for side in (each for score in run.scores for each in (score.a, score.b)):
        if side.seconds_per_move > _OVERRUN * side.allowed_seconds:
            name = run.study.player_name(side.label)
            worst[name] = max(worst.get(name, side), side, key=_share_of_time_taken)
    told = [
        tr(
            "{player} took {taken} per move, which is {factor} times its time of {allowed}",
            player=name,
            taken=duration(side.seconds_per_move),
            factor=f"{_share_of_time_taken(side):,.1f}",
            allowed=duration(side.allowed_seconds),
        )
        for name, side in worst.items()
    ]
    return tr("The times were not as set: {who}.", who=listing(told, 3)) if told else None


def _share_of_time_taken(side: Side) -> float:
    return side.seconds_per_move / side.allowed_seconds
