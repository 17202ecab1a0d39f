"""The effects of a sweep's keys, as sentences and as a table."""

from hexlab.analysis.effects import Effect, Effects, Interaction, Level
from hexlab.analysis.scores import Score
from hexlab.report import formatting
from hexlab.report.formatting import condition_name, key_in_words, percent
from hexlab.report.language import tr
from hexlab.report.table import Column, Table
from hexlab.report.tables import early_stop_footnote
from hexlab.stats.win_rate import Interval
from hexlab.study.values import as_typed

_MOST_INTERACTIONS = 3


def effect_verdicts(found: Effects, player: str) -> list[str]:
    """Return a sentence for each key, the largest effect first, and then the interactions."""
    lines = [_effect(each, player) for each in found.largest_first()]
    significant = [each for each in found.interactions if each.is_significant]
    if significant or len(found.interactions) == 1:
        lines += map(_interaction, (significant or found.interactions)[:_MOST_INTERACTIONS])
    else:
        lines.append(tr("No two settings have a significant interaction."))
    return ["\n".join(lines)]


def effect_caveats(found: Effects, scores: list[Score]) -> list[str]:
    words = tr(
        "The conditions have different numbers of games. The effects use the first {count} "
        "of each, so that all have the same weight.",
        count=f"{found.games_per_condition:,}",
    )
    return [words] if any(score.games > found.games_per_condition for score in scores) else []


def effects_table(found: Effects, scores: list[Score]) -> Table:
    keys = [effect.key for effect in found.of_keys]
    headers = dict(zip(keys, formatting.key_headers(keys, scores), strict=True))
    rows = [(effect, level) for effect in found.largest_first() for level in effect.levels]
    names = [headers[effect.key] if level is effect.levels[0] else "" for effect, level in rows]
    levels = [level for _, level in rows]
    columns = [
        Column(tr("Setting"), names, is_text=True),
        Column(tr("Value"), [as_typed(level.value) for level in levels], is_text=True),
        Column(tr("Games"), [f"{level.games:,}" for level in levels]),
        Column(tr("Win\nrate"), [percent(level.rate) for level in levels]),
        Column(tr("95%\ninterval"), [formatting.percent_range(each.interval) for each in levels]),
    ]
    footnote = early_stop_footnote() if any(each.decided_by_sprt for each in scores) else None
    return Table(tr("Effect of each setting, averaged over the others"), columns, footnote=footnote)


def _effect(effect: Effect, player: str) -> str:
    def rate_at(level: Level) -> str:
        return formatting.at_condition(percent(level.rate), {effect.key: level.value})

    name = {"a": tr("The choice of the player"), "b": tr("The choice of the opponent")}
    key = name.get(effect.key) or key_in_words(effect.key)
    values = {"key": key, **_points(effect.spread, effect.interval)}
    if effect.interval.low > 0:
        return tr(
            "{key} has an effect of {points} percentage points (95% interval {limits}): "
            "{player} wins {low} and {high}.",
            player=player,
            low=rate_at(effect.lowest),
            high=rate_at(effect.highest),
            **values,
        )
    return tr(
        "{key} has no significant average effect: its highest and lowest win rates differ by "
        "{points} percentage points (95% interval {limits}).",
        **values,
    )


def _interaction(found: Interaction) -> str:
    keys = {"first": key_in_words(found.first), "second": key_in_words(found.second)}
    finding = (
        tr("{first} and {second} interact", **keys)
        if found.is_significant
        else tr("{first} and {second} have no significant interaction", **keys)
    )
    (left, left_gain), (right, right_gain) = found.gains
    return tr(
        "{finding}: from {start} to {end}, the win rate changes by {left_gain} percentage points "
        "at {left} and by {right_gain} at {right} (difference {points}, 95% interval {limits}).",
        finding=finding,
        start=condition_name({found.first: found.start}),
        end=as_typed(found.end),
        left=condition_name({found.second: left}),
        right=condition_name({found.second: right}),
        left_gain=f"{100 * left_gain:+.1f}",
        right_gain=f"{100 * right_gain:+.1f}",
        **_points(found.value, found.interval, "+.1f"),
    )


def _points(value: float, limits: Interval, form: str = ".1f") -> dict[str, str]:
    low, high = (f"{100 * each:{form}}" for each in limits)
    return {"points": f"{100 * value:{form}}", "limits": formatting.from_to(low, high)}
