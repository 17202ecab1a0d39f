"""`hexlab htp`."""

import os
import sys
from argparse import Namespace
from contextlib import closing

from hexlab.cli.options import Commands, add_config_dir, check_seed, named_player
from hexlab.cli.overview import add_command
from hexlab.cli.stopping import hear_ctrl_c_in_compiled_code

_DEFAULT_PLAYER = "phased"


def register(commands: Commands) -> None:
    htp = add_command(commands, "htp", example="zero time=1")
    htp.add_argument(
        "words",
        nargs="*",
        metavar="PLAYER KEY=VALUE",
        help=f"the player (default: {_DEFAULT_PLAYER}) and its settings",
    )
    add_config_dir(htp)
    htp.add_argument("--seed", type=int, metavar="N", help="repeat the same moves at each start")
    htp.add_argument(
        "--benzene-swap",
        action="store_true",
        help="swap-pieces leaves the stone where it is, as in Benzene's scripts",
    )
    htp.set_defaults(handler=_serve)


def _serve(arguments: Namespace) -> None:
    from hexlab.config.players import resolve_player
    from hexlab.htp.commands import Commands as EngineCommands
    from hexlab.htp.framing import serve

    check_seed(arguments.seed)
    words = arguments.words
    has_name = words and "=" not in words[0]
    name, overrides = named_player(words if has_name else [_DEFAULT_PLAYER, *words])
    # From here on, whatever a player or its libraries print goes to standard error.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    spec = resolve_player(name, overrides, arguments.config_dir)
    if spec.factory.has_jitted_parts:
        hear_ctrl_c_in_compiled_code()
    commands = EngineCommands(spec, seed=arguments.seed, benzene_swap=arguments.benzene_swap)
    with replies, closing(commands):
        serve(commands.execute, sys.stdin.buffer, replies)
