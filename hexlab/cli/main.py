"""Parse the command line, run the command, and turn a user's mistake into exit status 2."""

import argparse
import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from hexlab import __version__
from hexlab.cli.hydra_habits import check_command, without_config_kind
from hexlab.cli.overview import overview
from hexlab.errors import HexlabError, PlayerError
from hexlab.support.guard import set_up_process

# Each module has `register(commands)`, and imports heavy libraries only inside its handlers.
_COMMAND_MODULES: tuple[str, ...] = (
    "studies",
    "reports",
    "tune",
    "new",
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
        usage="hexlab COMMAND [ARGUMENTS]",
        description=overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"hexlab {__version__}")
    # The description lists the commands, since argparse cannot put them into groups.
    commands = parser.add_subparsers(prog="hexlab", help=argparse.SUPPRESS, required=True)
    for module in _COMMAND_MODULES:
        import_module(f"hexlab.cli.{module}").register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    set_up_process()
    atexit.register(gc.freeze)  # This saves Python half a second of freeing objects at its exit.
    try:
        arguments = _parsed(list(sys.argv[1:] if argv is None else argv))
        arguments.handler(arguments)
        sys.stdout.flush()
    except OSError:
        if not _is_output_closed():
            raise
        # The reader has had enough, as `head` does. Python must not flush again at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except HexlabError as error:
        print(f"hexlab: {error}", file=sys.stderr)
        return 2
    except PlayerError as error:
        print(f"hexlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parsed(typed: list[str]) -> argparse.Namespace:
    parser = build_parser()
    if "_ARGCOMPLETE" in os.environ:  # The shell sets this when the user presses Tab.
        import argcomplete

        argcomplete.autocomplete(parser)
    words = without_config_kind(typed) or ["--help"]
    check_command(words)
    arguments, rest = parser.parse_known_args(words)
    # argparse leaves over the KEY=VALUE words that follow an option.
    if rest and (not hasattr(arguments, "words") or any(word.startswith("-") for word in rest)):
        parser.exit(2, f"hexlab: unknown arguments: {' '.join(rest)}; see --help\n")
    arguments.words = [*getattr(arguments, "words", []), *rest]
    arguments.typed = typed
    return arguments


def _is_output_closed() -> bool:
    """Try to write again, since Windows has one error code for this and for a lack of memory."""
    try:
        print(flush=True)
    except OSError as error:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return False
