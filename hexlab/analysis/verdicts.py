"""What a run found, in plain sentences."""

import shlex
from pathlib import Path

from hexlab.analysis import formatting
from hexlab.analysis.formatting import condition_name, counted, listing, percent
from hexlab.analysis.run import Run
from hexlab.analysis.scores import Score, Side
from hexlab.analysis.standings import Standings
from hexlab.arena.folder import CONFIG
from hexlab.stats.selection import best_and_rivals
from hexlab.stats.win_rate import WIDE_MARGIN

_NAMED_RIVALS = 40


def heading(run: Run) -> str:
    """Who played, and under what settings the whole run shares."""
    scores, study = run.scores, run.study
    if study.kind == "tournament":
        who = f"Gauntlet of {study.gauntlet}" if study.gauntlet else "Round robin"
    else:
        who = "{} against {}".format(*formatting.side_names(scores))
    shared = {
        "size": "{0}x{0}",
        "swap": "swap rule",
        "openings": "openings: {}",
        "seed": "seed {}",
    }
    parts = [counted(sum(score.games for score in scores), "game")]
    for name, form in shared.items():
        value, *others = {getattr(pairing, name) for pairing in study.pairings}
        if not others and value is not False:
            parts.append(form.format(Path(value).name if name == "openings" else value))
    return f"{who}: {', '.join(parts)}"


def verdicts(run: Run) -> list[str]:
    """The verdict first, then what goes with it."""
    played = [score for score in run.scores if score.games]
    if not played:
        return ["No game has been played yet."]
    if run.study.kind == "tournament":
        return [_ranking(standings) for standings in run.standings]
    if len(run.scores) == 1:
        (score,) = played
        return [_verdict(score), *filter(None, map(_phases, (score.a, score.b)))]
    return _best_value(run, played)


def repeat_command(folder: Path) -> str:
    return _command(folder, f"out={_typed(folder)}-again")


def retest_command(run: Run) -> str | None:
    """Plays a sweep's best value on games that had no part in picking it."""
    played = [score for score in run.scores if score.games]
    if run.study.kind != "sweep" or len(played) < 2 or run.path is None:
        return None
    best, _ = _best_and_rivals(run, played)
    fresh = {"seed": max(pairing.seed for pairing in run.study.pairings) + 1}
    settings = best.pairing.condition | fresh
    return _command(run.path, *(f"{key}={formatting.setting(v)}" for key, v in settings.items()))


def _command(folder: Path, *overrides: str) -> str:
    return shlex.join(["hexlab", "run", f"{_typed(folder)}/{CONFIG}", *overrides])


def _typed(folder: Path) -> str:
    """From the current folder where possible: reports are passed on to others."""
    folder = folder.resolve()
    inside = Path.cwd().resolve() in folder.parents
    return (folder.relative_to(Path.cwd().resolve()) if inside else folder).as_posix()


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


def _phases(side: Side) -> str | None:
    if not side.phases["alphabeta"] and "threshold" not in side.spec.settings:
        return None
    shares = [
        f"{percent(side.share(phase))} by {name}" for phase, name in formatting.PHASES.items()
    ]
    return f"{side.label} made {counted(side.moves, 'move')}: {' and '.join(shares)}."


def _varies_only_b(run: Run) -> bool:
    players = {key.partition(".")[0] for key in run.study.swept}
    return "b" in players and "a" not in players


def _best_and_rivals(run: Run, played: list[Score]) -> tuple[Score, list[Score]]:
    for_b = _varies_only_b(run)
    best, rivals = best_and_rivals([s.sample.mirrored() if for_b else s.sample for s in played])
    return played[best], [played[index] for index in rivals]


def _best_value(run: Run, played: list[Score]) -> list[str]:
    best, rivals = _best_and_rivals(run, played)
    whose = f" for {formatting.side_names(run.scores)[1]}" if _varies_only_b(run) else ""
    result = (
        f"{condition_name(best.pairing.condition)}, where {best.a.label} won {best.wins:,} of "
        f"{best.games:,} games ({_evidence(best)})"
    )
    if len(played) == 1:
        return [f"The only value played so far is {result}."]
    names = (", ".join(map(formatting.setting, each.pairing.condition.values())) for each in rivals)
    values = [f"({name})" if "," in name else name for name in names]
    comparison = (
        f"These cannot be told from it: {listing(values, _NAMED_RIVALS, ', ')}."
        if rivals
        else "Every other value did measurably worse."
    )
    return [
        f"The best value{whose} is {result}. {comparison}",
        f"As the best of {len(played):,}, that result is flattered by being picked: "
        "re-test it on fresh games before quoting it.",
    ]


def _ranking(standings: Standings) -> str:
    first, second = standings.players[:2]
    lead, advantage = standings.leads[0], standings.first_move
    where = f"At {condition_name(standings.condition)}, " if standings.condition else ""
    doubt = "" if lead.low > 0 else ", but cannot be told from it"
    return (
        f"{where}{first.label} is rated highest, {lead.elo:.0f} Elo above {second.label} "
        f"(95% interval {formatting.elo_range(lead)}){doubt}. The first move (playing Black) is "
        f"worth {formatting.elo(advantage.elo)} Elo ({formatting.elo_range(advantage)})."
    )
