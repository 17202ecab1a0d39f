"""How the harness copes with many runs and many games: `python -m hexlab.bench.scale`."""

import argparse
import shutil
import subprocess
import sys
from contextlib import chdir, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil

_QUICK = ("match", "a=random", "b=random", "openings=none")
_REPEATS = 5


def measure(*words: str) -> tuple[float, float]:
    """A command's wall seconds, and the most megabytes that all its processes held at one time."""
    command, started, peak = [sys.executable, "-m", "hexlab", *words], perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = process, *process.children(recursive=True)
                peak = max(peak, sum(map(_own_bytes, family)))
            sleep(0.05 if perf_counter() - started < 10 else 0.5)
    if process.returncode:
        raise RuntimeError(f"hexlab {' '.join(words)} ended with status {process.returncode}")
    return perf_counter() - started, peak / 1e6


def _own_bytes(process: psutil.Process) -> int:
    """A library that several processes share counts once, where the system can tell."""
    memory = process.memory_full_info()
    return int(getattr(memory, "pss", memory.rss))


def many_runs(count: int) -> None:
    """Every stored run has the first games of the new one, which is the most to look through."""
    for folder in "empty", "full":
        Path(folder).mkdir()
    measure(*_QUICK, "games=50", "out=first")
    for number in range(count):
        shutil.copytree("first", f"full/results/{number}", ignore=shutil.ignore_patterns("*.p*"))
    seconds: dict[str, list[float]] = {"empty": [], "full": []}
    for repeat in range(_REPEATS):
        for folder, times in seconds.items():
            with chdir(folder):
                times.append(measure(*_QUICK, f"games={52 + 2 * repeat}", "jobs=1")[0])
    empty, full = map(median, seconds.values())
    print(f"a small match takes {empty:.2f} s alone, and {full:.2f} s beside {count:,} runs")
    listing = median(measure("runs", "full/results")[0] for _ in range(_REPEATS))
    print(f"`hexlab runs` lists them in {listing:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m hexlab.bench.scale", description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--games", type=int, default=100_000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, chdir(folder):
        if arguments.runs:
            many_runs(arguments.runs)
        if arguments.games:
            seconds, megabytes = measure(*_QUICK, f"games={arguments.games}", "out=long")
            print(f"{arguments.games:,} games take {seconds:.0f} s and {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
