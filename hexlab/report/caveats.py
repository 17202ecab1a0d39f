"""What a reader must know before trusting the figures."""

from collections.abc import Callable

from hexlab.analysis.scores import Score
from hexlab.report.formatting import counted, duration, listing, pairing_name, probability
from hexlab.stats.win_rate import TAIL
from hexlab.study.pairing import partial_use

_NAMED_PAIRINGS = 8
_UNEQUAL_TIME = 2.0  # from this ratio of CPU times on, the extra time may explain a win
_WAITING = 3.0  # from this ratio of wall time to CPU time on, a note says so
#: Per move, by whether the player is an engine. Its CPU time is counted in steps of up to 16 ms.
_NOTICEABLE_SECONDS = {False: 0.001, True: 0.02}

Remark = Callable[[Score], str | None]


def unfinished(scores: list[Score]) -> str | None:
    played, due = sum(each.games for each in scores), sum(each.games_due for each in scores)
    if played >= due:
        return None
    return (
        f"This run is unfinished: {played:,} of {due:,} games are played, so all figures are "
        "provisional. The run's own command plays the rest."
    )


def caveats(scores: list[Score]) -> list[str]:
    remarks = [_sequential_test, _crashes, _forfeits, _uncharged_time, _partial_book]
    remarks += [_identical_games, _repeated_openings, _borderline]
    if len(scores) == 1:  # a sweep's or a tournament's table has the times side by side
        remarks.append(_unequal_time)
    return [note for remark in remarks for note in _gather(scores, remark)]


def repetition_warnings(scores: list[Score]) -> list[str]:
    return _gather(scores, _few_distinct)


def _gather(scores: list[Score], remark: Remark) -> list[str]:
    """Each remark once, with the pairings that it is about unless it is about all."""
    about: dict[str, list[str]] = {}
    for score in scores:
        if score.games and (text := remark(score)):
            about.setdefault(text, []).append(pairing_name(score))
    found = [
        text if len(names) == len(scores) else f"{listing(names, 3)}: {text}"
        for text, names in about.items()
    ]
    if len(found) > _NAMED_PAIRINGS:
        rest = sum(map(len, list(about.values())[_NAMED_PAIRINGS:]))
        found[_NAMED_PAIRINGS:] = [f"Likewise for {counted(rest, 'more pairing')}."]
    return found


def _sequential_test(score: Score) -> str | None:
    if not (test := score.sprt):
        return None
    lower, upper = test.bounds
    outcome = {
        "H1": f"accepted H1 ({test.elo1:+g} Elo) over H0 ({test.elo0:+g} Elo)",
        "H0": f"accepted H0 ({test.elo0:+g} Elo) over H1 ({test.elo1:+g} Elo)",
        None: f"has not chosen between {test.elo0:+g} and {test.elo1:+g} Elo",
    }[test.accepted]
    return (
        f"SPRT {outcome} for {score.a.label} after {counted(score.games, 'game')}: "
        f"log-likelihood ratio {test.llr:.2f}, bounds {lower:.2f} and {upper:.2f}."
    )


def _forfeits(score: Score) -> str | None:
    parts = [
        f"{side.label} forfeited {counted(side.forfeits.total(), 'game')} "
        f"({', '.join(f'{reason}: {count}' for reason, count in sorted(side.forfeits.items()))}"
        + (f"; for example, {_first_line(side.illegal_answer)})" if side.illegal_answer else ")")
        for side in (score.a, score.b)
        if side.forfeits
    ]
    return f"{' and '.join(parts)}. A forfeit counts as a loss." if parts else None


def _first_line(text: str) -> str:
    return text.partition("\n")[0].removesuffix("; the end of its standard error:")[:200]


def _crashes(score: Score) -> str | None:
    events = [
        f"{s.label} crashed {counted(s.crashes, 'time')}" for s in (score.a, score.b) if s.crashes
    ]
    if score.pairing.on_crash == "lose":
        events = []  # they are among the forfeits
    advice = " With on_crash=lose, a crash loses the game." if events else ""
    if score.worker_deaths:
        events.append(f"a worker died {counted(score.worker_deaths, 'time')}")
    if not events:
        return None
    return f"Games were played again, which can hide losses: {' and '.join(events)}.{advice}"


def _uncharged_time(score: Score) -> str | None:
    told = []
    for side in score.a, score.b:
        charged, wall = side.seconds_per_move, side.elapsed["wall"] / max(side.moves, 1)
        if wall > _WAITING * charged and wall > charged + _NOTICEABLE_SECONDS[side.spec.is_engine]:
            told.append(
                f"{side.label} is charged {duration(charged)} per move, but took {duration(wall)}."
            )
    advice = (
        "It waited for a GPU, another machine or a free core, which is no CPU time. "
        "A clock charges wall time."
    )
    return " ".join([*told, advice]) if told else None


def _partial_book(score: Score) -> str | None:
    return partial_use(score.pairing, score.games_due)


def _identical_games(score: Score) -> str | None:
    left = sum(group.counted().games for group in score.tallies)
    if left == score.games:
        return None
    if left == score.sample.games.sum():
        return (
            f"There are only {counted(left, 'distinct game')} in {score.games:,}: identical games "
            f"count once, so the interval and the p-value are those of {counted(left, 'game')}."
        )
    if score.paired:
        return None  # they are within an opening, which counts once anyway
    return "All games with one colour are the same game, which counts once, for that whole colour."


def _few_distinct(score: Score) -> str | None:
    if 2 * score.distinct_games >= score.games:
        return None
    return (
        f"Only {score.distinct_games:,} of {score.games:,} games are distinct. "
        "More openings or a larger board would vary them."
    )


def _repeated_openings(score: Score) -> str | None:
    if not score.paired or len(score.tallies) == score.games:
        return None
    return (
        f"The {score.games:,} games come from {counted(score.sample.units, 'opening')}. The unit "
        "is the opening, with all its games, so only more openings narrow the interval much."
    )


def _borderline(score: Score) -> str | None:
    low, high = score.interval
    if (score.p_value < 2 * TAIL) == (low > 0.5 or high < 0.5):
        return None
    return (
        f"A borderline result: the interval and the exact test (p = {probability(score.p_value)}) "
        "disagree, so it is undecided."
    )


def _unequal_time(score: Score) -> str | None:
    winner, loser = (score.b, score.a) if score.verdict == "weaker" else (score.a, score.b)
    if score.verdict == "undecided" or not loser.seconds_per_move > 0:
        return None
    ratio = winner.seconds_per_move / loser.seconds_per_move
    if not ratio >= _UNEQUAL_TIME:
        return None
    return f"{winner.label} took {ratio:,.1f} times as much CPU time per move as {loser.label}."
