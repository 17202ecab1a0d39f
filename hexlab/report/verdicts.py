"""What a run found, in plain sentences."""

from pathlib import Path

from hexlab.analysis.best_value import best_value
from hexlab.analysis.phases import name_of_phase, phases_of
from hexlab.analysis.pooling import pooled_over_seeds
from hexlab.analysis.results import Results
from hexlab.analysis.scores import Score, Side
from hexlab.analysis.standings import Standings
from hexlab.report import formatting
from hexlab.report.formatting import condition_name, counted, listing, percent
from hexlab.stats.win_rate import WIDE_MARGIN
from hexlab.study.labels import flat_settings
from hexlab.study.values import as_typed

_NAMED_RIVALS = 40


def heading(run: Results) -> str:
    """Who played, and under what settings the whole run shares."""
    scores, study = run.scores, run.study
    if study.ranks_players:
        count = len({side.label for score in scores for side in (score.a, score.b)})
        who = "Round robin" if len(scores) >= count * (count - 1) // 2 else "Tournament"
        who = f"Gauntlet of {study.gauntlet}" if study.gauntlet else who
    else:
        who = "{} against {}".format(*formatting.side_names(scores))
    shared = {
        "size": "{0}x{0}",
        "swap": "swap rule",
        "openings": "openings: {}",
        "seed": "seed {}",
    }
    if study.pooled_from:
        shared["seed"] = f"pooled from {counted(len(study.pooled_from), 'run')}"
    parts = [counted(sum(score.games for score in scores), "game")]
    for name, form in shared.items():
        value, *others = {getattr(pairing, name) for pairing in study.pairings}
        if not others and value is not False and value is not None:
            parts.append(form.format(Path(value).name if name == "openings" else value))
    parts += filter(None, [formatting.shared_clock(scores)])
    return f"{who}: {', '.join(parts)}"


def verdicts(run: Results) -> list[str]:
    """The verdict first, then what goes with it."""
    played = [score for score in run.scores if score.games]
    if not played:
        return ["No game has been played yet."]
    if run.study.ranks_players and run.why_unrated:
        return [run.why_unrated[0].upper() + run.why_unrated[1:]]
    if over_seeds := pooled_over_seeds(run):
        first, *rest = verdicts(over_seeds)
        return [f"With the seeds pooled: {first}", *rest]
    if run.study.ranks_players:
        return [_ranking(standings) + _crashers(standings) for standings in run.standings]
    if len(run.scores) == 1:
        (score,) = played
        more = _tuning(run, score), *map(_phases, (score.a, score.b))
        return [_verdict(score) + _crashes(score), *(each for each in more if each)]
    return _best_value(run, played)


def _tuning(run: Results, retest: Score) -> str | None:
    if not (best := run.study.best):
        return None
    start = {key: flat_settings(retest.b.spec.settings).get(key.removeprefix("a.")) for key in best}
    advice = "" if retest.verdict in ("stronger", "wide margin") else " No gain has been shown."
    return (
        f"The tuning found {condition_name(best)}. It started from {condition_name(start)}.{advice}"
    )


def _evidence(score: Score) -> str:
    low, high = map(percent, score.interval)
    return f"{percent(score.rate)}, 95% interval {low} to {high}"


def _verdict(score: Score) -> str:
    a, b = score.a.label, score.b.label
    finding, claim = {
        "wide margin": (f"{a} beats {b} by a wide margin", "the paper's claim held"),
        "stronger": (
            f"{a} is stronger than {b}",
            f"the paper's claim held in direction, though not clearly above {WIDE_MARGIN:.0%}",
        ),
        "weaker": (f"{a} is weaker than {b}", "the paper's claim did not hold"),
        "undecided": (
            f"The match of {a} against {b} is undecided",
            "the paper's claim "
            + ("did not hold" if score.interval.high < WIDE_MARGIN else "is not confirmed"),
        ),
    }[score.verdict]
    sentence = f"{finding} ({score.wins:,} of {score.games:,} games, {_evidence(score)})"
    if (score.pairing.a.player, score.pairing.b.player) == ("phased", "uct"):
        return f"{sentence}: at these settings, {claim}."
    return f"{sentence}."


def _crashes(score: Score) -> str:
    sides = [side for side in (score.a, score.b) if side.crashes]
    told = " and ".join(f"{side.label} crashed {counted(side.crashes, 'time')}" for side in sides)
    if not sides or score.pairing.on_crash == "lose":
        return told and f" {told}, and lost those games."
    return (
        f" But {told}, and those games were played again. If a crash counts as a loss, "
        f"{score.a.label} won {score.wins_if_crashes_lose:,} of {score.games:,}; "
        "the verdict allows for that."
    )


def _crashers(standings: Standings) -> str:
    told = [f"{each.label} {each.crashes:,}" for each in standings.players if each.crashes]
    return f" Crashes: {listing(told, _NAMED_RIVALS, ', ')}." if told else ""


def _phases(side: Side) -> str | None:
    phases = phases_of([side])
    if not phases or (len(phases) == 1 and side.spec.is_builtin):
        return None
    *most, last = (f"{percent(side.share(each))} by {name_of_phase(each)}" for each in phases)
    shares = f"{', '.join(most)} and {last}" if most else last
    return f"{side.label} made {counted(side.moves, 'move')}: {shares}."


def _best_value(run: Results, played: list[Score]) -> list[str]:
    if len(played) == 1:
        return [f"The only value played so far is {_result(played[0])}."]
    if (found := best_value(run.scores)) is None:
        low, high = (pick(played, key=lambda score: score.rate) for pick in (min, max))
        return [
            f"The win rate of {formatting.side_names(played)[0]} runs from {_rate_at(low)} to "
            f"{_rate_at(high)}. This sweep does not compare players under the same conditions, "
            "so no value is named as best."
        ]
    whose = f" for {formatting.side_names(run.scores)[1]}" if found.side == "b" else ""
    (best, *tied), rivals = found.best, found.rivals
    lead = f"The best value{whose} is {_result(best)}."
    if tied:
        lead = (
            f"No single value is best{whose}: {_values(found.best)} tie, with a win rate of "
            f"{percent(best.rate)} for {formatting.side_names(found.best)[0]}."
        )
    if rivals:
        lead += f" These are not significantly worse: {_values(rivals)}."
    elif len(found.best) < len(played):
        lead += " Every other value did significantly worse."
    return [
        lead + _crashes(best),
        f"The best of {len(played):,} results is biased upward: "
        "re-test it on fresh games before quoting it.",
    ]


def _result(score: Score) -> str:
    return (
        f"{condition_name(score.pairing.condition)}, where {score.a.label} won {score.wins:,} of "
        f"{score.games:,} games ({_evidence(score)})"
    )


def _rate_at(score: Score) -> str:
    return f"{percent(score.rate)} at {condition_name(score.pairing.condition)}"


def _values(scores: list[Score]) -> str:
    names = (", ".join(map(as_typed, each.pairing.condition.values())) for each in scores)
    return listing([f"({name})" if "," in name else name for name in names], _NAMED_RIVALS, ", ")


def _ranking(standings: Standings) -> str:
    first, second = standings.players[:2]
    lead, advantage = standings.leads[0], standings.first_move
    where = f"At {condition_name(standings.condition)}, " if standings.condition else ""
    names = listing(standings.unrated, _NAMED_RIVALS, ", ")
    unrated = (
        names
        and f" No games connect these with {standings.anchor}, so they are not rated: {names}."
    )
    doubt = "" if lead.low > 0 else ", which is not significant"
    return (
        f"{where}{first.label} is rated highest, {lead.elo:.0f} Elo above {second.label} "
        f"(95% interval {formatting.elo_range(lead)}){doubt}. The first move (playing Black) is "
        f"worth {formatting.elo(advantage.elo)} Elo ({formatting.elo_range(advantage)}).{unrated}"
    )
