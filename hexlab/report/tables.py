"""A run's tables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import isnan

from hexlab.analysis.phases import phases_to_show
from hexlab.analysis.pooling import pooled_over_seeds
from hexlab.analysis.results import Results
from hexlab.analysis.scores import Score, Side
from hexlab.analysis.standings import Ranking, Standings
from hexlab.report import formatting
from hexlab.report.budgets import budgets_of, searched
from hexlab.report.formatting import duration, fraction, percent, percent_range, probability
from hexlab.report.language import tr
from hexlab.report.scale_tables import scale_tables
from hexlab.report.stats_table import stats_table
from hexlab.report.table import Column, Table
from hexlab.stats.ratings import Rating, elo_of
from hexlab.stats.win_rate import Interval
from hexlab.study.values import as_typed

STOP_MARK = "*"
#: For a larger grid, the terminal shows only the table of effects.
_MOST_CONDITIONS_SHOWN = 16


def early_stop_footnote() -> str:
    return f"{STOP_MARK} " + tr(
        "Stopped early by a sequential test (SPRT), so the win rate, its interval and the "
        "p-value are biased towards the result that stopped it."
    )


def tables(run: Results) -> list[Table]:
    over_seeds = pooled_over_seeds(run)
    pooled = _tables(over_seeds) if over_seeds else []
    found = [
        *_tables(run),
        *(replace(each, title=tr("{title}, seeds pooled", title=each.title)) for each in pooled),
        *stats_table(run),
    ]
    stopped = any(score.decided_by_sprt for score in run.scores)
    return [replace(each, footnote=early_stop_footnote()) for each in found] if stopped else found


def _tables(run: Results) -> list[Table]:
    keys = run.study.swept
    conditions = [
        Column(header, [as_typed(each.condition[key]) for each in run.study.pairings], True)
        for key, header in zip(keys, formatting.key_headers(keys, run.scores), strict=True)
    ]
    if run.study.scale:
        pairings = replace(_pairings(run.scores, []), files_only=bool(run.merit))
        return [*(scale_tables(run.merit) if run.merit else []), pairings]
    if run.matches and conditions:
        is_large_grid = bool(run.key_effects) and len(run.matches) > _MOST_CONDITIONS_SHOWN
        results = [replace(_sweep(run.matches, conditions), files_only=is_large_grid)]
    else:
        results = [_match(score) for score in run.matches]
    return [*results, *_rankings(run.ranking, conditions), *_searches(run.scores, conditions)]


def _rankings(ranking: Ranking, conditions: list[Column]) -> Iterator[Table]:
    for standings in ranking.standings:
        yield _ratings(standings, ranking.scores)
        yield _cross_table(standings)
    if ranking.scores:
        is_all_rated = not (ranking.obstacle or any(each.unrated for each in ranking.standings))
        yield replace(_pairings(ranking.scores, conditions), files_only=is_all_rated)


def _match(score: Score) -> Table:
    """Make a table with a row for each player, and its wins with each colour."""
    first, firsts = score.with_colour(as_black=True)
    second, seconds = score.with_colour(as_black=False)
    wins, games, (low, high) = score.wins, score.games, score.interval
    columns = [
        Column(tr("Player"), [score.a.label, score.b.label], is_text=True),
        Column(
            tr("Wins as\nfirst"), [fraction(first, firsts), fraction(seconds - second, seconds)]
        ),
        Column(
            tr("Wins as\nsecond"), [fraction(second, seconds), fraction(firsts - first, firsts)]
        ),
        Column(tr("Total\nwins"), [fraction(wins, games), fraction(games - wins, games)]),
        Column(tr("Win\nrate"), [_rate(score), _rate(score, of_b=True)], headline=True),
        Column(
            tr("95%\ninterval"),
            [_interval(score), _interval(score, of_b=True)],
            headline=True,
        ),
        _elo([score] * 2, [score.elo, elo_of(1 - score.rate, Interval(1 - high, 1 - low))]),
        Column(tr("p-value"), [probability(score.p_value), ""]),
        _time(tr("CPU time\nper move"), [score.a, score.b]),
        *_search(tr("Search\nper move"), [[score.a], [score.b]], [score]),
        *_crashes(tr("Crashes"), [score.a, score.b]),
    ]
    return Table(tr("Results"), columns)


def _sweep(scores: list[Score], conditions: list[Column]) -> Table:
    a, b = formatting.side_names(scores)
    columns = [*conditions, *_win_rates(scores)]
    by_side = [score.a for score in scores], [score.b for score in scores]
    sides = list(zip(formatting.side_names(scores, short=True), by_side, strict=True))
    times = [_time(tr("CPU/move\n{side}", side=name), own) for name, own in sides]
    is_timed = all(each.spec.depends_on_speed for _, own in sides for each in own)
    columns += [replace(each, detail=is_timed) for each in times]
    for name, own in sides:
        columns += _search(tr("Search/move\n{side}", side=name), [[each] for each in own], scores)
    columns += [
        column for name, own in sides for column in _crashes(tr("Crashes\n{side}", side=name), own)
    ]
    columns += [column for name, own in sides for column in _phases(name, own)]
    if any(score.same_as for score in scores):
        columns.append(Column(tr("The same\ngames as"), list(map(_same_as, scores)), is_text=True))
    return Table(tr("Results of {a} against {b}", a=a, b=b), columns)


def _same_as(score: Score) -> str:
    """Name the earlier row by the settings in which it differs."""
    own, first = score.pairing.condition, (score.same_as or score).pairing.condition
    return formatting.condition_name({key: first[key] for key in own if first[key] != own[key]})


def _pairings(scores: list[Score], conditions: list[Column]) -> Table:
    players = [
        Column(tr("Player"), [score.a.label for score in scores], is_text=True),
        Column(tr("Opponent"), [score.b.label for score in scores], is_text=True),
    ]
    crashes = [
        *_crashes(tr("Player's\ncrashes"), [score.a for score in scores]),
        *_crashes(tr("Opponent's\ncrashes"), [score.b for score in scores]),
    ]
    return Table(tr("Pairings"), [*conditions, *players, *_win_rates(scores), *crashes])


def _searches(scores: list[Score], conditions: list[Column]) -> list[Table]:
    """Show how much each side searched. That tells a loss on merit from a loss on speed."""
    labels, measures = [], []
    for name, side in (tr("Player"), "a"), (tr("Opponent"), "b"):
        sides: list[Side] = [getattr(score, side) for score in scores]
        labels.append(Column(name, [each.label for each in sides], is_text=True))
        for measure, digits in ("playouts", 0), ("depth", 1):
            if any(each.reports[measure] for each in sides):
                means = [each.mean(measure) for each in sides]
                cells = ["" if isnan(mean) else f"{mean:,.{digits}f}" for mean in means]
                measures.append(
                    Column(tr("{side}'s\n{measure}", side=name, measure=tr(measure)), cells)
                )
    others = [each for each in conditions if each.header not in (tr("Player"), tr("Opponent"))]
    columns = [replace(each, detail=True) for each in (*others, *labels, *measures)]
    return [Table(tr("Search per move"), columns, files_only=True)] if measures else []


def _win_rates(scores: list[Score]) -> list[Column]:
    by_colour = [
        Column(header, [fraction(*score.with_colour(as_black=as_black)) for score in scores])
        for header, as_black in ((tr("Wins as\nfirst"), True), (tr("Wins as\nsecond"), False))
    ]
    return [
        *(replace(column, detail=True) for column in by_colour),
        Column(tr("Total\nwins"), [fraction(score.wins, score.games) for score in scores]),
        Column(tr("Win\nrate"), [_rate(score) for score in scores], headline=True),
        Column(tr("95%\ninterval"), list(map(_interval, scores)), headline=True),
        _elo(scores, [score.elo for score in scores]),
        Column(tr("p-value"), [probability(score.p_value) for score in scores], detail=True),
        Column(tr("Verdict"), [tr(score.verdict) for score in scores], is_text=True, detail=True),
    ]


def _rate(score: Score, *, of_b: bool = False) -> str:
    rate = percent(1 - score.rate if of_b else score.rate)
    return rate + STOP_MARK if score.decided_by_sprt else rate


def _time(header: str, sides: Iterable[Side]) -> Column:
    return Column(header, [duration(side.seconds_per_move) for side in sides])


def _interval(score: Score, *, of_b: bool = False) -> str:
    """Players that moved alike would get the narrowest interval, as if that had been measured."""
    low, high = score.interval
    limits = Interval(1 - high, 1 - low) if of_b else score.interval
    return tr("same moves") if score.has_same_moves else percent_range(limits)


def _elo(scores: list[Score], leads: list[Rating]) -> Column:
    rows = zip(scores, leads, strict=True)
    cells = ["" if each.has_same_moves else formatting.elo_with_limits(lead) for each, lead in rows]
    return Column(tr("Elo, with its\n95% interval"), cells, repeats=True)


def _search(header: str, rows: list[list[Side]], scores: list[Score]) -> list[Column]:
    """Under a limit of time, the times are equal and say nothing about what each side got done."""
    cells = list(map(searched, rows))
    is_timed = any(score.pairing.depends_on_speed for score in scores)
    return [Column(header, cells)] if is_timed and any(cells) else []


def _crashes(header: str, sides: list[Side]) -> list[Column]:
    counts = [side.crashes for side in sides]
    return [Column(header, [str(count) for count in counts])] if any(counts) else []


def _phases(name: str, sides: list[Side]) -> list[Column]:
    if not (phases := phases_to_show(sides)):
        return []
    shares = ["/".join(percent(side.share(phase), 0) for phase in phases) for side in sides]
    names = "/".join(map(formatting.phase_name, phases))
    return [Column(tr("Moves of {side}:\n{phases}", side=name, phases=names), shares, detail=True)]


def _ranked_names(standings: Standings) -> Column:
    names = [f"{rank}. {player.label}" for rank, player in enumerate(standings.players, start=1)]
    return Column(tr("Player"), names, is_text=True)


def _ratings(standings: Standings, scores: list[Score]) -> Table:
    players = standings.players
    leads = [formatting.elo_range(lead) for lead in standings.leads]
    columns = [
        _ranked_names(standings),
        Column(tr("Elo"), [formatting.elo(player.rating.elo) for player in players]),
        Column(tr("95%\ninterval"), [formatting.elo_range(player.rating) for player in players]),
        Column(tr("Lead over the next,\n95% interval"), [*leads, ""], detail=True),
        Column(tr("Wins"), [fraction(player.wins, player.games) for player in players]),
        Column(tr("CPU time\nper move"), [duration(player.seconds_per_move) for player in players]),
        *_search(tr("Search\nper move"), [player.sides for player in players], scores),
    ]
    if len(set(budgets := [formatting.commas(budgets_of(each.sides)) for each in players])) > 1:
        columns.append(Column(tr("Budget"), budgets, is_text=True))
    if any(player.crashes for player in players):
        columns.append(Column(tr("Crashes"), [str(player.crashes) for player in players]))
    return Table(formatting.at_condition(tr("Ratings"), standings.condition), columns)


def _cross_table(standings: Standings) -> Table:
    labels = [player.label for player in standings.players]
    results = {pairing: fraction(*result) for pairing, result in standings.results.items()}
    columns = [
        Column(
            tr("vs {rank}", rank=rank), [results.get((label, opponent), "-") for label in labels]
        )
        for rank, opponent in enumerate(labels, start=1)
    ]
    title = formatting.at_condition(tr("Cross table of each row's wins"), standings.condition)
    return Table(title, [_ranked_names(standings), *columns])
