"""What a reader must know before trusting the figures."""

from collections import Counter, defaultdict
from collections.abc import Callable

from hexlab.analysis.results import Results
from hexlab.analysis.scores import Score, Side, seconds_per_move
from hexlab.game.decision import TREE_FULL
from hexlab.report.effect_words import effect_caveats
from hexlab.report.formatting import (
    about,
    both,
    commas,
    counted,
    duration,
    listing,
    pairing_name,
    probability,
)
from hexlab.report.language import tr
from hexlab.report.openings_used import partial_use
from hexlab.report.scale_words import scale_caveats
from hexlab.report.verdicts import crashed
from hexlab.stats.win_rate import TAIL
from hexlab.study.study import Caveat

_NAMED_PAIRINGS = 8
_UNEQUAL_TIME = 2.0  # from this ratio of CPU times on, the extra time may explain a win
#: A note comes if a player's ratio of wall time to CPU time is this many times its opponents'.
_WAITING = 3.0
#: Per move, by whether the player is an engine. Its CPU time is counted in steps of up to 16 ms.
_NOTICEABLE_SECONDS = {False: 0.001, True: 0.02}

Remark = Callable[[Score], str | None]


def unfinished(scores: list[Score]) -> str | None:
    played, due = sum(each.games for each in scores), sum(each.games_due for each in scores)
    if played >= due:
        return None
    return tr(
        "This run is unfinished: {played} of {due} games are played, so all figures are "
        "provisional. The run's own command plays the rest.",
        played=f"{played:,}",
        due=f"{due:,}",
    )


def caveats_of(run: Results) -> list[str]:
    of_scale = scale_caveats(run.merit) if run.merit else []
    return [
        *map(_in_words, run.study.caveats),
        *of_scale,
        *caveats(run.scores),
        *_waiting(run),
        *_full_trees(run),
        *(effect_caveats(run.key_effects, run.scores) if run.key_effects else []),
    ]


def _full_trees(run: Results) -> list[str]:
    moves: Counter[str] = Counter()
    for side in (each for score in run.distinct_scores for each in (score.a, score.b)):
        moves[side.label] += side.stat_counts[TREE_FULL]
    told = [about(label, counted(count, "move")) for label, count in (+moves).items()]
    words = "A search tree was full ({who}). The remaining playouts did not grow the tree."
    return [tr(words, who=listing(told, 3))] if told else []


def _in_words(caveat: Caveat) -> str:
    sentences = {
        "repeats": "{count} games were there twice and count once. Another seed gives new games.",
        "same_book": "The trials and the re-test drew from the same file of openings, so the "
        "result holds for those openings only. Test best.yaml on others too.",
        "taken_for_the_same": "hexlab cannot know that these players were the same in all runs, "
        "and took them for the same: {players}.",
    }
    return tr(sentences.get(caveat.code, "{text}"), **caveat.values)


def caveats(scores: list[Score]) -> list[str]:
    remarks = [_sequential_test, _crashes, _forfeits, _partial_book]
    remarks += [_identical_games, _repeated_openings]
    if not scores[0].line_up:  # a rating has no verdict for each pairing
        remarks.append(_borderline)
    if len(scores) == 1:  # a sweep's or a tournament's table has the times side by side
        remarks.append(_unequal_time)
    else:
        remarks.append(_same_moves)
    notes = [note for remark in remarks for note in _gather(scores, remark)]
    return notes + _shared_games(scores)


def repetition_warnings(scores: list[Score]) -> list[str]:
    return _gather(scores, _few_distinct)


def _gather(scores: list[Score], remark: Remark) -> list[str]:
    """Each remark once, with the pairings that it is about unless it is about all."""
    subjects: dict[str, list[str]] = {}
    for score in scores:
        if score.games and (text := remark(score)):
            subjects.setdefault(text, []).append(pairing_name(score))
    found = [
        text if len(names) == len(scores) else about(listing(names, 3), text)
        for text, names in subjects.items()
    ]
    if len(found) > _NAMED_PAIRINGS:
        rest = sum(map(len, list(subjects.values())[_NAMED_PAIRINGS:]))
        found[_NAMED_PAIRINGS:] = [tr("Likewise for {rest}.", rest=counted(rest, "more pairing"))]
    return found


def _sequential_test(score: Score) -> str | None:
    if not (test := score.sprt):
        return None
    outcome = {
        "H1": tr("accepted H1 ({elo1} Elo) over H0 ({elo0} Elo)"),
        "H0": tr("accepted H0 ({elo0} Elo) over H1 ({elo1} Elo)"),
        None: tr("has not chosen between {elo0} and {elo1} Elo"),
    }[test.accepted]
    return tr(
        "SPRT {outcome} for {a} after {games}: log-likelihood ratio {ratio}, bounds {bounds}.",
        outcome=outcome.format(elo0=f"{test.elo0:+g}", elo1=f"{test.elo1:+g}"),
        a=score.a.label,
        games=counted(score.games, "game"),
        ratio=f"{test.llr:.2f}",
        bounds=both(f"{bound:.2f}" for bound in test.bounds),
    )


def _forfeits(score: Score) -> str | None:
    told = both(_forfeited(side) for side in (score.a, score.b) if side.forfeits)
    return tr("{forfeits}. A forfeit counts as a loss.", forfeits=told) if told else None


def _forfeited(side: Side) -> str:
    causes = commas(about(tr(reason), str(n)) for reason, n in sorted(side.forfeits.items()))
    if side.illegal_answer:
        answer = side.illegal_answer.partition("\n")[0].removesuffix(
            "; the end of its standard error:"
        )
        causes += tr("; for example, {answer}", answer=answer[:200])
    games = counted(side.forfeits.total(), "game")
    return tr(
        "{player} forfeited {games} ({causes})", player=side.label, games=games, causes=causes
    )


def _crashes(score: Score) -> str | None:
    is_replayed = score.pairing.on_crash == "replay"  # or else they are among the forfeits
    events = [crashed(side) for side in (score.a, score.b) if side.crashes and is_replayed]
    advice = tr(" With on_crash=lose, a crash loses the game.") if events else ""
    if score.worker_deaths:
        events.append(tr("a worker died {times}", times=counted(score.worker_deaths, "time")))
    if not events:
        return None
    return tr("Games were played again, which can hide losses: {why}.", why=both(events)) + advice


def _same_moves(score: Score) -> str | None:
    words = tr("Both players made the same moves in every pair of games, so nothing was measured.")
    return words if score.has_same_moves else None


def _shared_games(scores: list[Score]) -> list[str]:
    words = tr(
        "Some rows share their games, because they differ only in a setting that is never used "
        "there. Each such match was played once, and counts once in the verdict."
    )
    return [words] if any(score.same_as for score in scores) else []


def _waiting(run: Results) -> list[str]:
    """Name the players whose work may not show in their CPU time, as work on a GPU does not.

    A busy machine slows both sides alike, so each player is compared with its opponents.
    """
    games: dict[str, list[tuple[Side, Side]]] = defaultdict(list)
    for score in run.distinct_scores:
        for side, rival in (score.a, score.b), (score.b, score.a):
            if side.moves and not (side.spec.is_known or side.has_clock):
                games[run.study.player_name(side.label)].append((side, rival))
    told = []
    for name, pairs in games.items():
        sides, rivals = map(list, zip(*pairs, strict=True))
        charged, wall = seconds_per_move(sides), _wall_per_move(sides)
        noticeable = _NOTICEABLE_SECONDS[sides[0].spec.is_engine]
        # An opponent that is very quick, or that may wait too, says little about the machine.
        known = [each for each in rivals if each.spec.is_known and each.moves]
        rival_wall, rival_cpu = _wall_per_move(known), seconds_per_move(known)
        slowdown = max((rival_wall + noticeable) / (rival_cpu + noticeable), 1) if known else 1
        if wall > _WAITING * slowdown * charged + noticeable:
            words = "{player} is charged {charged} per move, but took {wall}"
            told.append(tr(words, player=name, charged=duration(charged), wall=duration(wall)))
    advice = (
        "{who}. Waiting for a GPU, another machine or a free core is no CPU time. "
        "To charge it, play with a clock."
    )
    return [tr(advice, who=listing(told, 3))] if told else []


def _wall_per_move(sides: list[Side]) -> float:
    return sum(side.elapsed["wall"] for side in sides) / max(sum(side.moves for side in sides), 1)


def _partial_book(score: Score) -> str | None:
    return partial_use(score.pairing, score.games_due)


def _identical_games(score: Score) -> str | None:
    left = sum(group.counted().games for group in score.tallies)
    if left == score.games:
        return None
    if left == score.sample.games.sum():
        return tr(
            "There are only {distinct} in {games}: identical games count once, so the interval "
            "and the p-value are those of {left}.",
            distinct=counted(left, "distinct game"),
            games=f"{score.games:,}",
            left=counted(left, "game"),
        )
    if score.paired:
        return None  # they are within an opening, which counts once anyway
    return tr(
        "All games with one colour are the same game, which counts once, for that whole colour."
    )


def _few_distinct(score: Score) -> str | None:
    if 2 * score.distinct_games >= score.games:
        return None
    return tr(
        "Only {distinct} of {games} games are distinct. "
        "More openings or a larger board would vary them.",
        distinct=f"{score.distinct_games:,}",
        games=f"{score.games:,}",
    )


def _repeated_openings(score: Score) -> str | None:
    if not score.paired or len(score.tallies) == score.games:
        return None
    return tr(
        "The {games} games come from {openings}. The unit is the opening, with all its games, so "
        "only more openings narrow the interval much.",
        games=f"{score.games:,}",
        openings=counted(score.sample.units, "opening"),
    )


def _borderline(score: Score) -> str | None:
    low, high = score.interval
    if (score.p_value < 2 * TAIL) == (low > 0.5 or high < 0.5):
        return None
    return tr(
        "The interval and the exact test (p = {p}) disagree, so the match is undecided. That "
        "happens with very few games, or at the edge of significance.",
        p=probability(score.p_value),
    )


def _unequal_time(score: Score) -> str | None:
    winner, loser = (score.b, score.a) if score.verdict == "weaker" else (score.a, score.b)
    if score.verdict == "undecided" or not loser.seconds_per_move > 0:
        return None
    ratio = winner.seconds_per_move / loser.seconds_per_move
    if not ratio >= _UNEQUAL_TIME:
        return None
    words = tr("{winner} took {ratio} times as much CPU time per move as {loser}.")
    return words.format(winner=winner.label, ratio=f"{ratio:,.1f}", loser=loser.label)
