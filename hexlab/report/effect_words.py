"""The effects of a sweep's keys, as sentences and as a table."""

from hexlab.analysis.effects import Effect, Effects, Interaction, Level
from hexlab.analysis.scores import Score
from hexlab.report import formatting
from hexlab.report.formatting import condition_name, key_in_words, percent
from hexlab.report.language import tr
from hexlab.report.table import Column, Table
from hexlab.stats.win_rate import Interval
from hexlab.study.values import as_typed

_MOST_INTERACTIONS = 3


def effect_verdicts(found: Effects, player: str) -> list[str]:
    """Return a sentence for each key, the largest effect first, and then the interactions."""
    lines = [_effect(each, player) for each in found.largest_first()]
    lines += map(_interaction, found.interactions[:_MOST_INTERACTIONS])
    return ["\n".join(lines)]


def effect_caveats(found: Effects) -> list[str]:
    words = tr(
        "The conditions have different numbers of games. The effects use the same number "
        "from each, so that all have the same weight."
    )
    return [words] if found.is_trimmed else []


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
    return Table(tr("Effect of each setting, averaged over the others"), columns)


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
        "{key} has no significant effect: its highest and lowest win rates differ by {points} "
        "percentage points (95% interval {limits}).",
        **values,
    )


def _interaction(found: Interaction) -> str:
    first, second = found.first, found.second
    keys = {"first": key_in_words(first.key), "second": key_in_words(second.key)}
    is_significant = found.interval.low > 0 or found.interval.high < 0
    finding = (
        tr("{first} and {second} interact", **keys)
        if is_significant
        else tr("{first} and {second} have no significant interaction", **keys)
    )
    return tr(
        "{finding}: the gain from {change} changes by {points} percentage points with {other} "
        "(95% interval {limits}).",
        finding=finding,
        change=condition_name({first.key: first.levels[1].value}),
        other=condition_name({second.key: second.levels[1].value}),
        **_points(found.value, found.interval, "+.1f"),
    )


def _points(value: float, limits: Interval, form: str = ".1f") -> dict[str, str]:
    low, high = (f"{100 * each:{form}}" for each in limits)
    return {"points": f"{100 * value:{form}}", "limits": formatting.from_to(low, high)}
