"""What a run found, in plain sentences."""

from collections import Counter
from pathlib import Path

from hexlab.analysis.best_value import best_value
from hexlab.analysis.phases import PAPER_PHASES, phases_to_show
from hexlab.analysis.pooling import pooled_over_seeds
from hexlab.analysis.results import Results
from hexlab.analysis.scores import Score, Side
from hexlab.analysis.standings import Standings
from hexlab.game.decision import FORCED
from hexlab.report import formatting
from hexlab.report.budgets import shared_budgets
from hexlab.report.formatting import about, both, commas, condition_name, counted, listing, percent
from hexlab.report.language import tr
from hexlab.report.scale_words import scale_verdicts
from hexlab.report.set_up_faults import connection_faults, set_up_faults
from hexlab.stats.power import POWER, games_needed
from hexlab.stats.win_rate import WIDE_MARGIN
from hexlab.study.labels import flat_settings
from hexlab.study.pairing import BUILT_IN_OPENINGS
from hexlab.study.values import as_typed

_NAMED_PLAYERS, _NAMED_VALUES, _NAMED_CONDITIONS = 40, 8, 3
#: No match is suggested that has over 1,000 games and is also over 10 times as long as this one.
_MANY_GAMES, _MUCH_LONGER = 1000, 10


def heading(run: Results) -> str:
    """Say who played, and name the settings that the whole run shares."""
    forms = {"size": tr("{value}x{value}"), "swap": tr("swap rule")}
    forms |= {"openings": tr("openings: {value}"), "seed": tr("seed {value}")}
    sources = len(run.study.pooled_from)
    terms = [
        forms[name].format(value=_openings(value) if name == "openings" else value)
        for name, value in run.study.shared_terms.items()
        if value is not False
    ]
    parts = [
        counted(sum(score.games for score in run.distinct_scores), "game"),
        *terms,
        tr("pooled from {runs}", runs=counted(sources, "run")) if sources else None,
        formatting.shared_clock(run.scores),
        shared_budgets(run.scores),
    ]
    return about(_who(run), commas(filter(None, parts)))


def _openings(source: str) -> str:
    return tr(source) if source in BUILT_IN_OPENINGS else Path(source).name


def _who(run: Results) -> str:
    if scale := run.study.scale:
        return formatting.against(listing(scale.players[:-1], 3, ", "), scale.players[-1])
    count = len({label for score in run.scores for label in score.line_up})
    if not count:
        return formatting.against(*formatting.side_names(run.scores))
    if run.study.gauntlet:
        return tr("Gauntlet of {player}", player=run.study.gauntlet)
    return tr("Round robin") if len(run.scores) >= count * (count - 1) // 2 else tr("Tournament")


def verdicts(run: Results) -> list[str]:
    """Return the verdict first, and then the sentences that go with it."""
    if not any(score.games for score in run.scores):
        return [tr("No game has been played yet.")]
    (first, *rest), warnings = _findings(run), set_up_faults(run)
    if run.study.scale:  # each player has a verdict of its own
        return [first, *rest, *warnings]
    return ["\n".join([first, *warnings]), *rest]


def _findings(run: Results) -> list[str]:
    if run.study.scale:
        return scale_verdicts(run.merit)
    if obstacle := run.ranking.obstacle:
        not_connected = (
            "The players cannot be rated together: no games connect {first} with {second}. "
            "Play a pairing between these groups, or name an anchor to rate its group."
        )
        return [tr(not_connected, first=obstacle[0], second=obstacle[1])]
    if over_seeds := pooled_over_seeds(run):
        first, *rest = _findings(over_seeds)
        return [about(tr("With the seeds pooled"), first), *rest]
    return [*_of_matches(run), *(_ranking(s) + _crashers(s) for s in run.ranking.standings)]


def _of_matches(run: Results) -> list[str]:
    if not (played := [score for score in run.matches if score.games and not score.same_as]):
        return []
    if len(run.matches) == 1:
        (score,) = played
        if score.has_same_moves:
            return [same_moves(score)]
        advice = None if connection_faults(run) else _games_to_settle(score)
        more = _tuning(run, score), *map(_phases, (score.a, score.b)), advice
        return [_verdict(score) + _crashes(score), *(each for each in more if each)]
    first, *rest = _best_value(run, played)
    return [first, _tally(run, played), *rest] if len(played) > 1 else [first]


def _tally(run: Results, played: list[Score]) -> str:
    """Count the rows that a wins and loses, since even the best value may lose."""
    counts = Counter(score.verdict for score in played)
    label, *others = {score.a.label for score in run.scores}
    stronger = counts["stronger"] + counts["wide margin"]
    names = {"a": tr("The player under test") if others else label, "count": f"{len(played):,}"}
    if stronger == len(played):
        return tr(
            "{a} is significantly stronger than its opponent in all {count} matches.", **names
        )
    return tr(
        "{a} is significantly stronger than its opponent in {stronger} of the {count} matches, "
        "and significantly weaker in {weaker}.",
        stronger=f"{stronger:,}",
        weaker=f"{counts['weaker']:,}",
        **names,
    )


def _tuning(run: Results, retest: Score) -> str | None:
    if not (best := run.study.best):
        return None
    start = {key: flat_settings(retest.b.spec.settings).get(key.removeprefix("a.")) for key in best}
    found = {"best": condition_name(best), "start": condition_name(start)}
    advice = "" if retest.verdict in ("stronger", "wide margin") else tr(" No gain has been shown.")
    return tr("The tuning found {best}. It started from {start}.", **found) + advice


def same_moves(score: Score) -> str:
    return tr(
        "{a} and {b} made the same moves in every pair of games. The difference between them "
        "never changed a move, so the score says nothing about its worth.",
        a=score.a.label,
        b=score.b.label,
    )


def _evidence(score: Score) -> str:
    limits = formatting.from_to(*map(percent, score.interval))
    return tr("{rate}, 95% interval {limits}", rate=percent(score.rate), limits=limits)


def _verdict(score: Score) -> str:
    may_be_wide = score.interval.high >= WIDE_MARGIN
    names = {"a": score.a.label, "b": score.b.label}
    finding, claim = {
        "wide margin": (tr("{a} beats {b} by a wide margin", **names), tr("held")),
        "stronger": (
            tr("{a} is stronger than {b}", **names),
            tr("held in direction, though not clearly above {rate}", rate=f"{WIDE_MARGIN:.0%}"),
        ),
        "weaker": (tr("{a} is weaker than {b}", **names), tr("did not hold")),
        "undecided": (
            tr("The match of {a} against {b} is undecided", **names),
            tr("is not confirmed") if may_be_wide else tr("did not hold"),
        ),
    }[score.verdict]
    sentence = tr(
        "{finding} ({wins} of {games} games, {evidence})",
        finding=finding,
        **_wins(score),
    )
    # The claim is about a player that has both phases, against plain UCT.
    is_phased = score.a.spec.player == "phased" and all(map(score.a.phases.get, PAPER_PHASES))
    if is_phased and _is_plain_uct(score.b):
        sentence = about(sentence, tr("at these settings, the paper's claim {claim}", claim=claim))
    return sentence + tr(".")


def _is_plain_uct(side: Side) -> bool:
    parts = {"playout": "random", "selection": "ucb1", "reply": "none", "widening": None}
    is_plain = all(side.spec.settings.get(kind, plain) == plain for kind, plain in parts.items())
    return side.spec.player == "uct" and is_plain


def _wins(score: Score) -> dict[str, str]:
    return {"wins": f"{score.wins:,}", "games": f"{score.games:,}", "evidence": _evidence(score)}


def _games_to_settle(score: Score) -> str | None:
    """Say how long a new match must be. Playing on until a match is decided would mislead."""
    if score.verdict != "undecided" or score.decided_by_sprt or score.games < score.games_due:
        return None
    games = games_needed(score.rate, paired=score.paired)
    if not games or games > max(_MANY_GAMES, _MUCH_LONGER * score.games):
        low, high = map(percent, score.interval)
        return tr(
            "The score is about level, but the true win rate may be anywhere from {low} to "
            "{high}. A longer match would narrow that.",
            low=low,
            high=high,
        )
    return tr(
        "To decide it, play a new match of about {games} distinct games with another seed. If the "
        "true win rate is {rate}, the chance of a significant result is {chance}.",
        rate=percent(score.rate),
        games=f"{games:,}",
        chance=percent(POWER, 0),
    )


def crashed(side: Side) -> str:
    return tr("{player} crashed {times}", player=side.label, times=counted(side.crashes, "time"))


def _crashes(score: Score) -> str:
    told = both(crashed(side) for side in (score.a, score.b) if side.crashes)
    if not told:
        return ""
    if score.pairing.on_crash == "lose":
        return tr(" {crashes}, and lost those games.", crashes=told)
    return tr(
        " But {crashes}, and those games were played again. If a crash counts as a loss, "
        "{a} won {wins} of {games}; the verdict allows for that.",
        crashes=told,
        a=score.a.label,
        wins=f"{score.wins_if_crashes_lose:,}",
        games=f"{score.games:,}",
    )


def _crashers(standings: Standings) -> str:
    told = [f"{each.label} {each.crashes:,}" for each in standings.players if each.crashes]
    return tr(" Crashes: {players}.", players=listing(told, _NAMED_PLAYERS, ", ")) if told else ""


def _phases(side: Side) -> str | None:
    if not (phases := phases_to_show([side])):
        return None
    *most, last = (
        tr(
            "{share} without a search" if each == FORCED else "{share} by {phase}",
            share=percent(side.share(each)),
            phase=formatting.phase_name(each),
        )
        for each in sorted(phases, key=lambda phase: phase == FORCED)
    )
    moves, shares = counted(side.moves, "move"), both([commas(most), last]) if most else last
    return tr("{player} made {moves}: {shares}.", player=side.label, moves=moves, shares=shares)


def _best_value(run: Results, played: list[Score]) -> list[str]:
    if len(played) == 1:
        return [tr("The only value played so far is {result}.", result=_result(played[0]))]
    a, b = formatting.side_names(run.scores)
    found = best_value(run.scores)
    if found is None and len({percent(score.rate) for score in played}) == 1:
        return [
            tr("{a} has the same win rate in each row: {rate}.", a=a, rate=percent(played[0].rate))
        ]
    if found is None:
        low, high = (_rate_at(pick(played, key=lambda score: score.rate)) for pick in (min, max))
        words = tr(
            "The win rate of {a} runs from {low} to {high}. This sweep does not compare players "
            "under the same conditions, so no value is named as best.",
            a=a,
            low=low,
            high=high,
        )
        return [words]
    whose = tr(" for {player}", player=b) if found.side == "b" else ""
    (best, *tied), rivals = found.best, found.rivals
    lead = tr("The best value{whose} is {result}.", whose=whose, result=_result(best))
    if tied:
        lead = tr(
            "No single value is best{whose}. These tie, with a win rate of {rate} for {a}: "
            "{values}.",
            whose=whose,
            values=_values(found.best),
            rate=percent(best.rate),
            a=formatting.side_names(found.best)[0],
        )
    if rivals:
        lead += tr(" These are not significantly worse: {values}.", values=_values(rivals))
    elif len(found.best) < len(played):
        lead += tr(" Every other value did significantly worse.")
    if not found.has_lead:
        loser, other = (b, a) if found.side == "b" else (a, b)
        return [
            lead + _crashes(best),
            tr(
                "With no value did {player} win most of its games against {opponent}.",
                player=loser,
                opponent=other,
            ),
        ]
    if not found.needs_retest:
        return [lead + _crashes(best)]
    advice = tr(
        "The best of {count} results is biased upward: re-test it on fresh games before quoting it."
    )
    return [lead + _crashes(best), advice.format(count=f"{len(played):,}")]


def _result(score: Score) -> str:
    return tr(
        "{condition}, where {a} won {wins} of {games} games ({evidence})",
        condition=condition_name(score.pairing.condition),
        a=score.a.label,
        **_wins(score),
    )


def _rate_at(score: Score) -> str:
    return formatting.at_condition(percent(score.rate), score.pairing.condition)


def _values(scores: list[Score]) -> str:
    """Name a few conditions by their keys. A single key is named once."""
    conditions = [score.pairing.condition for score in scores]
    values = [as_typed(value) for each in conditions for value in each.values()]
    if len(conditions[0]) > 1 or any("," in value for value in values):
        return listing(list(map(condition_name, conditions)), _NAMED_CONDITIONS)
    return listing([condition_name(conditions[0]), *values[1:]], _NAMED_VALUES, ", ")


def _ranking(standings: Standings) -> str:
    first, second = standings.players[:2]
    lead, advantage = standings.leads[0], standings.first_move
    text = tr(
        "{first} is rated highest, {lead} Elo above {second} (95% interval {limits}){doubt}. The "
        "first move (playing Black) is worth {advantage} Elo ({advantage_limits}).",
        first=first.label,
        second=second.label,
        lead=round(first.rating.elo) - round(second.rating.elo),  # as the table shows them
        limits=formatting.elo_range(lead),
        doubt="" if lead.low > 0 else tr(", which is not significant"),
        advantage=formatting.elo(advantage.elo),
        advantage_limits=formatting.elo_range(advantage),
    )
    if standings.condition:
        text = tr("At {condition}, ", condition=condition_name(standings.condition)) + text
    if names := listing(standings.unrated, _NAMED_PLAYERS, ", "):
        unrated = tr(" No games connect these with {anchor}, so they are not rated: {names}.")
        text += unrated.format(anchor=standings.anchor, names=names)
    return text
