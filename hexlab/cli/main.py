"""Parse the command line, run the command, and turn a user's mistake into exit status 2."""

import argparse
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from hexlab import __version__
from hexlab.errors import HexlabError, PlayerError

# Python's own value has it spend a sixth of the start looking for garbage among the imports.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

# Each module has `register(commands)`, and imports heavy libraries only inside its handlers.
_COMMAND_MODULES: tuple[str, ...] = (
    "studies",
    "reports",
    "tune",
    "listing",
    "export",
    "train",
    "solve",
    "review",
    "records",
    "htp",
    "play",
    "bench",
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hexlab",
        description="Find out whether one Hex player is really stronger than another.",
    )
    parser.add_argument("--version", action="version", version=f"hexlab {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMAND_MODULES:
        import_module(f"hexlab.cli.{module}").register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    # argparse leaves over the KEY=VALUE words that follow an option.
    if rest and (not hasattr(arguments, "words") or any(word.startswith("-") for word in rest)):
        parser.exit(2, f"hexlab: unknown arguments: {' '.join(rest)}; see --help\n")
    arguments.words = [*getattr(arguments, "words", []), *rest]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows could not take Chinese labels
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(format="hexlab: %(message)s")
    try:
        arguments.handler(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except HexlabError as error:
        print(f"hexlab: {error}", file=sys.stderr)
        return 2
    except PlayerError as error:
        print(f"hexlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
