"""`hexlab bench`: speed beside the peers."""

import argparse
import json
import sys

from hexlab.cli.options import Commands
from hexlab.cli.overview import add_command
from hexlab.errors import HexlabError


def register(commands: Commands) -> None:
    parser = add_command(commands, "bench", epilog="The whole benchmark takes about five minutes.")
    parser.add_argument(
        "--sizes",
        type=int,
        nargs="+",
        default=[7, 11, 19],
        metavar="N",
        help="the board sizes (default: 7 11 19)",
    )
    parser.add_argument(
        "--repeats",
        type=int,
        default=3,
        metavar="N",
        help="how often each figure is measured (default: %(default)s)",
    )
    parser.add_argument("--quick", action="store_true", help="use a fiftieth of every budget")
    parser.add_argument("--json", action="store_true", help="print the figures as data")
    parser.set_defaults(handler=_bench)


def _bench(arguments: argparse.Namespace) -> None:
    from hexlab.bench.suite import run_benchmark
    from hexlab.bench.tables import print_benchmark

    if not all(7 <= size <= 19 for size in arguments.sizes):
        raise HexlabError(
            "--sizes must be from 7 to 19: on a smaller board, a game is too short to be timed"
        )
    if not 1 <= arguments.repeats <= 100:
        raise HexlabError(f"--repeats must be from 1 to 100, not {arguments.repeats}")
    results = run_benchmark(
        sorted(set(arguments.sizes)),
        repeats=arguments.repeats,
        effort=0.02 if arguments.quick else 1.0,
        announce=lambda step: print(f"measuring {step}", file=sys.stderr),
    )
    if arguments.json:
        print(json.dumps(results, indent=1))
    else:
        print_benchmark(results)
