"""`hexlab export`."""

import logging
from argparse import Namespace
from pathlib import Path

from hexlab.cli.options import Commands
from hexlab.cli.overview import add_command
from hexlab.errors import HexlabError


def register(commands: Commands) -> None:
    command = add_command(commands, "export", example="results/my-run moves.npz")
    command.add_argument("folder", type=Path, metavar="RUN_DIR", help="the run's folder")
    command.add_argument("destination", type=Path, metavar="DEST.npz", help="the file to write")
    command.add_argument(
        "--size", type=int, metavar="N", help="the board size to export, if the run has several"
    )
    command.add_argument("--force", action="store_true", help="overwrite an existing file")
    command.set_defaults(handler=_export)


def _export(arguments: Namespace) -> None:
    from hexlab.analysis.export import export_arrays
    from hexlab.runs.run import load_run
    from hexlab.support.files import writing

    destination = arguments.destination.expanduser()
    if destination.suffix != ".npz":
        raise HexlabError(f"{destination}: the name must end in .npz")
    if destination.exists() and not arguments.force:
        raise HexlabError(f"{destination} exists; use --force to overwrite it")
    run = load_run(arguments.folder)
    with writing(destination):
        destination.parent.mkdir(parents=True, exist_ok=True)
        count = export_arrays(run, destination, arguments.size)
    if any(pairing.keep != "search" for pairing in run.study.pairings):
        logging.getLogger("hexlab").warning(
            "this run did not keep its visits (keep=search), so each policy is just the move played"
        )
    print(f"{count:,} moves written to {destination}")
