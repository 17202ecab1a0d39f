"""The benchmark in the terminal."""

from itertools import groupby
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

_LABELS = {
    "playouts": "random playouts / s",
    "uct_10k": "uct simulations / s, 10,000 per move",
    "uct_1m": "uct simulations / s, 1,000,000 per move",
    "fixed_share": "a move with 1 playout, % of one with 10,000",
    "openspiel": "OpenSpiel simulations / s, 10,000",
    "uct_10k / openspiel": "  uct at 10,000, times OpenSpiel",
    "uct_1m / openspiel": "  uct at 1,000,000, times OpenSpiel",
    "uct_jitted": "uct simulations / s, with a jitted playout",
    "uct_jitted / openspiel": "  the same, times OpenSpiel",
    "uct_own_rule": "uct simulations / s, with a user's jitted UCB1",
    "uct_10k / uct_own_rule": "  its time, times the built-in's",
    "uct_10k / uct_own_playout": "a part that calls jit.random_playout: time, times uct's",
    "uct_10k / mcts": "recipes.mcts: time, times uct's",
    "uct_10k / last_good_reply": "recipes.last_good_reply: time, times uct's",
    "mcts / grave": "recipes.grave: time, times recipes.mcts's",
    "mcts / mast": "recipes.mast: time, times recipes.mcts's",
    "phased_uct / recipe_uct": "recipes.phased by UCT: time, times phased's",
    "phased_alphabeta / recipe_alphabeta": "recipes.phased by alpha-beta: time, times phased's",
    "plain_zero / puct": "recipes.puct: time per evaluation, times zero's",
    "reply_offsets / reply_neighbours": "a reply with jit.neighbours: time, times with offsets",
    "uct_10k / amaf": "selection=amaf: time, times uct's",
    "amaf_bridges": "uct simulations / s, with amaf and bridges",
    "uct_10k / amaf_bridges": "  its time, times uct's",
    "amaf_bridges / openspiel": "  the same, times OpenSpiel",
    "rave": "rave playouts / s",
    "evaluate_moves": "evaluate_moves / s",
    "scipy": "the same by SciPy / s",
    "evaluate_moves / scipy": "  evaluate_moves, times SciPy",
    "alphabeta_nodes": "alpha-beta nodes / s, 15 wide",
    "alphabeta_depth": "alpha-beta depth in 1 s",
    "alphabeta_plain": "alphabeta moves / s",
    "alphabeta_plain / alphabeta_resistances": "  its time with cell_resistance, times plain",
    "alphabeta_plain / alphabeta_bridge": "  its time with bridge, times plain",
    "jitted_call": "µs that alpha-beta adds to a jitted evaluation",
    "python_call": "µs that alpha-beta adds to a Python evaluation",
    "network": "network evaluations / s, alone",
    "zero": "network evaluations / s, in zero's search",
    "zero_share": "  the search's own share of the time, %",
    "rave_threads": "rave on two threads, times one",
    "zero_threads": "zero on two threads, times one",
    "memory_1k": "peak MB, 1,000 playouts",
    "memory_1m": "peak MB, 1,000,000 playouts",
}


def print_benchmark(results: dict[str, Any]) -> None:
    console = Console(highlight=False)
    console.print(f"hexlab {results['hexlab']} on {results['machine']}: median (lowest-highest)")
    if results["effort"] < 1:
        console.print(f"A quick run: all budgets are {results['effort']:.0%} of those named.")
    for size, group in groupby(results["positions"], lambda position: position["size"]):
        stages = {position["stage"]: position["measures"] for position in group}
        table = _table(f"{size}x{size}, one core", *stages)
        for name, label in _LABELS.items():
            if name in stages["opening"]:
                table.add_row(label, *(_with_spread(stage[name]) for stage in stages.values()))
        console.print(table)
    table = _table("phased against uct", "games / minute", "speed-up")
    for row in results["workers"]:
        label = f"jobs={row['workers']}, size={row['size']}"
        table.add_row(label, _with_spread(row["games_a_minute"]), _with_spread(row["speed_up"]))
    console.print(table)
    console.print(f"Compiling a new jitted part: {_with_spread(results['compile_seconds'])} s")
    recipe = _with_spread(results["compile_recipe_seconds"])
    console.print(f"Compiling an edited recipe: {recipe} s")
    if "openspiel" not in results["positions"][0]["measures"]:
        console.print("For the comparison with OpenSpiel: pip install open-spiel")


def _table(title: str, *columns: str) -> Table:
    numbers = (Column(column, justify="right") for column in columns)
    return Table(title, *numbers, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def _with_spread(measure: dict[str, float]) -> str:
    top = measure["high"]
    unit, scale = ("M", 1e6) if top >= 999_500 else ("k", 1e3) if top >= 999.5 else ("", 1)
    middle, low, high = (f"{measure[key] / scale:.3g}" for key in ("median", "low", "high"))
    return middle + unit + (f" ({low}-{high})" if low != high else "")
