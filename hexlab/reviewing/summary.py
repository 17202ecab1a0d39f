"""A review's tables and its plot."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from matplotlib.figure import Figure
from pandas import DataFrame

from hexlab.report.formatting import commas, condition_name, counted, percent, phase_name
from hexlab.report.language import tr
from hexlab.report.plots.layout import Plot, phase_colours, wrapped
from hexlab.report.table import Column, Table
from hexlab.reviewing.judge import MISTAKE

_MOVES_A_BAND = 10
_COSTLIEST = 3  # of each game
_MOST_PANELS = 6
_NO_PHASE = "-"


def costliest_table(mistakes: DataFrame) -> Table:
    ranks = mistakes.groupby("game")["cost"].rank(method="first", ascending=False)
    rows = mistakes[ranks <= _COSTLIEST]
    return Table(
        tr("The costliest moves"),
        [
            Column(tr("game"), [str(each) for each in rows["game"]], is_text=True),
            Column(tr("player"), list(rows["player"]), is_text=True),
            Column(tr("number"), [str(each) for each in rows["number"]]),
            Column(tr("move"), list(rows["move"]), is_text=True),
            Column(tr("better"), list(rows["better"]), is_text=True),
            Column(tr("before"), [percent(each, 0) for each in rows["before"]]),
            Column(tr("after"), [percent(each, 0) for each in rows["after"]]),
            Column(
                tr("basis"),
                [tr("proved") if p else tr("opinion") for p in rows["proved"]],
                is_text=True,
            ),
        ],
    )


def sum_tables(moves: DataFrame) -> list[Table]:
    marked = _marked(moves)
    return [
        _sums(marked, "phase", tr("Mistakes by phase")),
        _sums(marked, "move number", tr("Mistakes by move number")),
    ]


def _marked(moves: DataFrame) -> DataFrame:
    """Add the columns to group by, and mark the mistakes and the last one of each lost game."""
    swept = list(moves.columns[: moves.columns.to_list().index("game")])
    who = moves["player"]
    for key in swept:
        who = who + [f", {condition_name({key: value})}" for value in moves[key]]
    band = (moves["number"] - 1) // _MOVES_A_BAND * _MOVES_A_BAND
    is_mistake = moves["cost"] >= MISTAKE
    last = moves[is_mistake & moves["lost"]].groupby("game").tail(1).index
    columns: dict[str, Any] = {
        "who": who,
        "phase": [phase_name(p) if isinstance(p, str) else _NO_PHASE for p in moves["phase"]],
        "move number": [f"{start + 1}-{start + _MOVES_A_BAND}" for start in band],
        "mistake": is_mistake,
        "lost chance": moves["cost"].where(is_mistake, 0.0),
        "proved": is_mistake & moves["proved"],
        "last": moves.index.isin(last),
    }
    return moves.assign(**columns).sort_values(["who", "number"], kind="stable")


def _sums(marked: DataFrame, key: str, title: str) -> Table:
    groups = marked.groupby(["who", key], sort=False)
    sums, moves = groups[["mistake", "lost chance", "proved", "last"]].sum(), groups.size()
    return Table(
        title,
        [
            Column(tr("player"), [who for who, _ in sums.index], is_text=True),
            Column(tr(key), [name for _, name in sums.index], is_text=True),
            Column(tr("moves"), [f"{each:,}" for each in moves]),
            Column(tr("mistakes"), [f"{each:,}" for each in sums["mistake"]]),
            Column(tr("of moves"), [percent(each) for each in sums["mistake"] / moves]),
            Column(tr("proved"), [f"{each:,}" for each in sums["proved"]]),
            Column(tr("wins\nthrown away"), [f"{each:.1f}" for each in sums["lost chance"]]),
            Column(tr("last mistake\nof a lost game"), [f"{each:,}" for each in sums["last"]]),
        ],
    )


def plots(moves: DataFrame, size: str) -> Iterator[Plot]:
    marked, games = _marked(moves), moves["game"].nunique()
    players = list(marked["who"].unique())[:_MOST_PANELS]
    raw = {phase_name(each): each for each in moves["phase"].dropna().unique()}
    phases = list(marked["phase"].value_counts().index[:6])
    colours = phase_colours([raw.get(each, each) for each in phases])
    bands = list(marked.sort_values("number")["move number"].unique())
    columns = min(len(players), 2)
    rows = ceil(len(players) / columns)
    figure = Figure(figsize=(3.9 * columns, 3.2 * rows + 0.4))
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, player in zip(grid, players, strict=False):
        own = marked[marked["who"] == player]
        sums = own.pivot_table("lost chance", "move number", "phase", aggfunc="sum")
        heights = sums.reindex(bands).fillna(0) / own["game"].nunique()
        bottom = heights.iloc[:, 0] * 0
        for phase in (each for each in phases if each in heights):
            axes.bar(
                bands,
                heights[phase],
                bottom=bottom,
                color=colours[raw.get(phase, phase)],
                label=phase,
            )
            bottom = bottom + heights[phase]
        axes.set(title=wrapped(player, 38), xlabel=tr("Move number"))
        axes.set_xticks(range(0, len(bands), ceil(len(bands) / 6)))
        axes.grid(axis="y")
        if set(heights) != {_NO_PHASE}:
            axes.legend()
    for axes in grid[len(players) :]:
        axes.remove()
    figure.supylabel(tr("Chance to win lost by mistakes, per game"))
    figure.suptitle(commas([size, counted(games, "game")]))
    yield Plot("mistakes", tr("What mistakes cost, by move number and phase."), figure)
