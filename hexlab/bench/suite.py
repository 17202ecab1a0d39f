"""The whole benchmark, as plain data."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

import joblib
import numpy as np

from hexlab import __version__
from hexlab.bench.parts import seconds_to_compile
from hexlab.bench.rates import RATIOS, measure_position, positions
from hexlab.bench.resources import games_a_minute, peak_megabytes
from hexlab.game.board import Board
from hexlab.store.provenance import machine_name, this_machine


def run_benchmark(
    sizes: Sequence[int], *, repeats: int, effort: float, announce: Callable[[str], None]
) -> dict[str, Any]:
    rows = []
    for size in sizes:
        for stage, board in positions(size).items():
            announce(f"{size}x{size}, {stage}")
            rows.append(
                {"size": size, "stage": stage, "measures": _measures(board, repeats, effort)}
            )
    announce("compiling")
    compiling = [seconds_to_compile() for _ in range(repeats)]
    announce("games a minute")
    return {
        "hexlab": __version__,
        "machine": machine_name(this_machine()),
        "effort": effort,
        "positions": rows,
        "compile_seconds": _spread([each["part"] for each in compiling]),
        "compile_recipe_seconds": _spread([each["recipe"] for each in compiling]),
        "workers": _scaling(min(max(sizes), 11), repeats, effort),
    }


def _measures(board: Board, repeats: int, effort: float) -> dict[str, dict[str, float]]:
    rng = np.random.default_rng(0)
    samples = [measure_position(board, effort, rng) for _ in range(repeats)]
    # A ratio is taken within one repeat, so that a slow spell of the machine cancels out.
    for sample in samples:
        for name, (ours, peer) in RATIOS.items():
            if peer in sample:
                sample[name] = sample[ours] / sample[peer]
    small, large = peak_megabytes([(board, 1000), (board, round(1_000_000 * effort))])
    return {name: _spread([sample[name] for sample in samples]) for name in samples[0]} | {
        "memory_1k": _spread([small]),
        "memory_1m": _spread([large]),
    }


def _scaling(size: int, repeats: int, effort: float) -> list[dict[str, Any]]:
    cores, games_each = joblib.cpu_count(), 2 * max(round(30 * effort), 1)
    counts = sorted({2**power for power in range(cores.bit_length())} | {cores})
    rates = np.array(
        [[games_a_minute(n, size, games_each) for n in counts] for _ in range(repeats)]
    )
    return [
        {
            "workers": workers,
            "size": size,
            "games_a_minute": _spread(rate.tolist()),
            "speed_up": _spread((rate / rates[:, 0]).tolist()),
        }
        for workers, rate in zip(counts, rates.T, strict=True)
    ]


def _spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": median(values), "low": min(values), "high": max(values)}
