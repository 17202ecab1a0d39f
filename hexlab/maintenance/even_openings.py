"""Print openings that the shipped network's search finds even, one a line."""

import argparse
from itertools import islice

import numpy as np

from hexlab.arena.openings import LISTED_SIZE, drawn
from hexlab.game.cells import MAX_SIZE, MIN_SIZE


def main(argv: list[str] | None = None) -> None:
    name = "python -m hexlab.maintenance.even_openings"
    parser = argparse.ArgumentParser(prog=name, description=__doc__)
    parser.add_argument("count", type=int)
    sizes = range(MIN_SIZE, MAX_SIZE + 1)
    parser.add_argument("--size", type=int, choices=sizes, default=LISTED_SIZE, metavar="N")
    parser.add_argument("--playouts", type=int, default=200, help="evaluations for each position")
    arguments = parser.parse_args(argv)
    openings = drawn.even(arguments.size, np.random.default_rng(0), arguments.playouts)
    for opening in islice(openings, arguments.count):
        print(*opening, flush=True)


if __name__ == "__main__":
    main()
