"""Compare ways of tuning on a made-up player of four settings, whose true strength is known."""

import argparse
from math import log

import numpy as np

from hexlab.tuning.ranges import Choices, Numbers, Range
from hexlab.tuning.search import Tuner, Values, trial_sizes

RANGES: dict[str, Range] = {
    "share": Numbers(0, 1),
    "constant": Numbers(0.1, 10, is_log=True),
    "depth": Numbers(1, 8, is_whole=True),
    "style": Choices(("x", "y", "z")),
}
LEAD = 100  # of the best settings over the opponent, in Elo


class Landscape:
    """One hill, whose top is somewhere else for each seed. Its sides are not all parabolas."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._share, self._constant = rng.uniform(0.1, 0.9), 10 ** rng.uniform(-0.7, 0.7)
        self._depth = int(rng.integers(2, 8))
        self._style = dict(zip("xyz", rng.permutation([0, 30, 60]).tolist(), strict=True))

    def elo_lost(self, values: Values) -> float:
        share, scale = values["share"] - self._share, log(values["constant"] / self._constant)
        hill = 500 * share**2 + 25 * scale**2 + 80 * share * scale
        return float(hill + 20 * abs(values["depth"] - self._depth) + self._style[values["style"]])

    def win_rate(self, values: Values) -> float:
        return float(1 / (1 + 10 ** ((self.elo_lost(values) - LEAD) / 400)))


def elo_lost(seed: int, games: int, games_a_trial: int, sampler: str) -> tuple[float, float]:
    """By the settings that the surface picks, and by those of the trial with the best score."""
    rng, sizes = np.random.default_rng(seed), trial_sizes(games, games_a_trial)
    landscape = Landscape(rng)
    search = Tuner(RANGES, len(sizes), seed, follows_results=sampler == "surface")
    while trials := search.next_round():
        for trial in trials:
            trial.games = sizes.pop(0)
            trial.wins = int(rng.binomial(trial.games, landscape.win_rate(trial.values)))
    luckiest = max(search.trials, key=lambda trial: trial.wins / trial.games)
    return landscape.elo_lost(search.best()), landscape.elo_lost(luckiest.values)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m hexlab.maintenance.tuning_simulation", description=__doc__
    )
    parser.add_argument("--games", type=int, default=1600, help="in the trials")
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 30], metavar=("FIRST", "END"))
    parser.add_argument("--games-a-trial", type=int, nargs="+", default=[16, 32, 64])
    arguments = parser.parse_args(argv)
    print("Mean Elo lost, with its standard error\nsampler  games a trial  surface      best trial")
    for sampler in "random", "surface":
        for size in arguments.games_a_trial:
            lost = [
                elo_lost(seed, arguments.games, size, sampler) for seed in range(*arguments.seeds)
            ]
            errors = np.std(lost, axis=0, ddof=1) / len(lost) ** 0.5
            cells = (
                f"{m:5.1f} ± {e:3.1f}" for m, e in zip(np.mean(lost, axis=0), errors, strict=True)
            )
            print(f"{sampler:8} {size:13}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
