"""A scaling study in tables."""

from collections.abc import Callable

from hexlab.analysis.ladders import Ladder
from hexlab.analysis.scaling import Scaling, Worth
from hexlab.report.budgets import searched
from hexlab.report.formatting import duration, elo, elo_with_limits, fraction, with_limits
from hexlab.report.language import tr
from hexlab.report.scale_words import best_first, shown_factor, shown_playouts, shown_time, span
from hexlab.report.table import Column, Table
from hexlab.study.scale import Unit


def scale_tables(found: Scaling) -> list[Table]:
    ratings = [_ratings_table(found, unit, ladder) for unit, ladder in found.ladders.items()]
    return [_worth_table(found), *_leads_table(found), *ratings]


def _worth_table(found: Scaling) -> Table:
    is_new = not found.scale.is_migrated
    players = [*best_first(found), found.players[-1]] if is_new else found.players

    def column(header: str, cell: Callable[[Worth], str], *, detail: bool = False) -> Column:
        return Column(header, list(map(cell, players)), detail=detail)

    columns = [
        Column(tr("Player"), [each.player for each in players], is_text=True),
        column(tr("Merit: Elo at\nequal playouts"), lambda each: elo_with_limits(each.merit.mean)),
        column(
            tr("The lead changes\nat playouts"),
            lambda each: with_limits(each.merit.crossing, shown_playouts) if is_new else "",
        ),
        column(
            tr("The same as a\nfactor of playouts"),
            lambda each: shown_factor(each.playouts_factor),
            detail=True,
        ),
        column(tr("Cost: factor\nof CPU time"), lambda each: shown_factor(each.time_factor)),
        column(tr("Net: Elo at\nequal time"), lambda each: elo_with_limits(each.net.mean)),
        column(tr("Time\nper move"), lambda e: span(e.net, shown_time) if e.at_equal_time else ""),
        column(
            tr("The lead changes\nat time"), lambda each: with_limits(each.net.crossing, shown_time)
        ),
        column(tr("Elo per\ndoubling"), lambda each: elo_with_limits(each.doubling), detail=True),
    ]
    title = tr("Merit, cost and net against {b}, with 95% intervals", b=found.players[-1].player)
    return Table(title, [each for each in columns if any(each.cells)])


def _leads_table(found: Scaling) -> list[Table]:
    """Show the matches behind each mean, since a lead may change with the budget."""
    rows = []
    for worth in [] if found.scale.is_migrated else best_first(found):
        for count, score in worth.at_equal_playouts:
            rows.append((worth.player, tr("{count} playouts", count=f"{count:,}"), score))
        rows += [(worth.player, duration(time), score) for time, score in worth.at_equal_time]
    if not rows:
        return []
    players, budgets, scores = map(list, zip(*rows, strict=True))
    leads = [tr("same moves") if s.has_same_moves else elo_with_limits(s.elo) for s in scores]
    columns = [
        Column(tr("Player"), players, is_text=True),
        Column(tr("Budget of both\nsides per move"), budgets),
        Column(tr("Wins"), [fraction(score.wins, score.games) for score in scores]),
        Column(tr("Elo, with its\n95% interval"), leads),
    ]
    title = tr("Lead over {b} at each budget", b=found.players[-1].player)
    return [Table(title, columns, files_only=len(found.players) > 3)]


def _ratings_table(found: Scaling, unit: Unit, ladder: Ladder) -> Table:
    points = ladder.points
    ratings = [
        elo(each.rating.value) if each.rung.label == ladder.anchor else elo_with_limits(each.rating)
        for each in points
    ]
    budgets = [f"{each.rung.budget:,.15g}" if each.rung.unit == unit else "" for each in points]
    # In a ladder of time, a player without that setting is shown with its playouts.
    names = [each.rung.player if each.rung.unit == unit else each.rung.label for each in points]
    is_timed = any(side.spec.depends_on_speed for each in points for side in each.sides)
    columns = [
        Column(tr("Player"), names, is_text=True),
        Column(tr("Playouts") if unit == "playouts" else tr("Seconds"), budgets),
        Column(tr("Elo, with its\n95% interval"), ratings),
        Column(tr("Wins"), [fraction(each.wins, each.games) for each in points]),
        Column(tr("CPU time\nper move"), [duration(each.seconds) for each in points]),
    ]
    if is_timed:
        columns.append(Column(tr("Search\nper move"), [searched(each.sides) for each in points]))
    title = tr("Ratings by playouts") if unit == "playouts" else tr("Ratings by time")
    return Table(title, columns, files_only=len(found.players) > 3 or len(found.ladders) > 1)
