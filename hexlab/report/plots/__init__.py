"""A run's plots. To add one, write a function that returns a `Plot` and yield it below."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from hexlab.analysis.comparison import own_comparison
from hexlab.analysis.results import Results
from hexlab.errors import HexlabError
from hexlab.report.formatting import circumstances, setting_name
from hexlab.report.language import speaking, tr
from hexlab.report.plots import curve, grid, match, ratings
from hexlab.report.plots.differences import differences
from hexlab.report.plots.effects import effects
from hexlab.report.plots.handed_out import handed_out, with_drawable_text
from hexlab.report.plots.layout import Plot, is_numeric, mark_of, marked_value, swept_values
from hexlab.report.plots.scaling import scaling
from hexlab.report.style import plot_style, users_settings
from hexlab.study.values import as_typed

_MOST_CURVES = 4


def plots(run: Results) -> Iterator[Plot]:
    """Yield the run's plots. Draw and save them inside `plot_style()`."""
    if not any(score.games for score in run.scores):
        return
    if run.matches:
        yield from _of_matches(run)
    if run.key_effects:
        yield effects(run, run.key_effects)
    if run.merit:
        yield scaling(run.merit, circumstances(run.scores, tr("pairing")))
    if not run.study.scale and (standings := run.ranking.standings):
        about = circumstances(run.ranking.scores, tr("pairing"))
        yield ratings.ranking(standings, about)
        yield ratings.against_time(standings, about)
    if comparison := own_comparison(run):
        yield differences(comparison)


def named_plot(run: Results, name: str | None) -> Figure:
    """Draw the plot of that name, or the first, following the user's `rcParams`."""
    names, own = [], users_settings()
    with speaking(run.study.language), plot_style(own):
        for plot in plots(run):
            if name in (None, plot.name):
                return handed_out(with_drawable_text(plot.figure), own)
            names.append(plot.name)
    raise HexlabError(f"this run has no plot {name!r}; its plots are: {', '.join(names) or 'none'}")


def _of_matches(run: Results) -> Iterator[Plot]:
    """Choose the plots by the number of keys that vary."""
    values = {key: swept_values(run.study, key) for key in run.study.swept}
    keys = [key for key in values if len(values[key]) > 1] or list(values)[:1]
    if not keys:
        yield match.win_rates(run.matches[0])
        yield match.phases(run.matches[0])
        return
    if len(keys) == 1:
        yield curve.curves(run.study, keys[0], {"": run.scores})
        return
    along, across, *_ = sorted(keys, key=lambda k: (-len(values[k]), not is_numeric(values[k])))
    as_curves = len(keys) == 2 and len(values[across]) <= _MOST_CURVES
    if as_curves:
        mark = marked_value(run.study, across)
        series = {
            as_typed(value) + mark_of(value, mark): [
                each for each in run.scores if each.pairing.condition[across] == value
            ]
            for value in values[across]
        }
        yield curve.curves(run.study, along, series, setting_name(across, run.scores))
    yield from grid.heat_maps(run, keys, with_win_rate=not as_curves)
