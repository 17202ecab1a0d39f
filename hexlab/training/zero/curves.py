"""The plot of a training: rating and losses against CPU time."""

from io import BytesIO
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from hexlab.report.style import BLUE, ORANGE, plot_style
from hexlab.training.zero.history import ANCHOR, ANCHOR_PLAYOUTS


def curves_png(rows: list[dict[str, Any]], title: str) -> bytes:
    table = pd.DataFrame(rows, dtype=float)
    in_hours = table.cpu_hours.max() >= 2
    table.index = pd.Index(table.cpu_hours * (1 if in_hours else 60))
    rated = table.dropna(subset="elo")
    with plot_style():
        figure = Figure(figsize=(6.4, 6))
        rating, policy, value = figure.subplots(3, sharex=True, height_ratios=[2.4, 1, 1])
        rating.fill_between(
            rated.index, rated.elo_low, rated.elo_high, color=BLUE, alpha=0.15, lw=0
        )
        rating.plot(rated.elo, "o-", color=BLUE, markersize=3, linewidth=1.2)
        rating.set_ylabel(
            f"Elo above {ANCHOR} at {ANCHOR_PLAYOUTS:,} playouts,\nwith its 95% interval"
        )
        rating.set_title(title)
        for axes, name in (policy, "policy"), (value, "value"):
            axes.plot(table[f"{name}_loss"], "o-", color=ORANGE, markersize=2, linewidth=1.2)
            axes.set_ylabel(f"{name.capitalize()} loss")
        for axes in rating, policy, value:
            axes.grid()
        value.set(xlabel=f"CPU {'hours' if in_hours else 'minutes'}", xlim=(0, None))
        figure.align_ylabels()
        figure.savefig(content := BytesIO(), format="png")
    return content.getvalue()
