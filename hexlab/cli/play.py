"""`hexlab play`: the board in the browser."""

import argparse
import threading
import webbrowser
from contextlib import ExitStack
from os.path import isdir
from pathlib import Path

from hexlab.cli.options import Commands, add_config_dir, add_record_options
from hexlab.cli.overview import add_command

_LINK_SECONDS = 60  # for the browser to start


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "play",
        epilog="The board is served to this machine only. Press Ctrl-C to stop the server.",
    )
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a record, link or run folder to replay"
    )
    parser.add_argument(
        "--port",
        type=int,
        default=8711,
        metavar="N",
        help="the port, or 0 for any free port (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_config_dir(parser)
    add_record_options(parser)
    parser.set_defaults(handler=_play)


def _play(arguments: argparse.Namespace) -> None:
    from hexlab.config.definitions import as_folder
    from hexlab.records.formats import content_of
    from hexlab.web.library import of_file, of_run
    from hexlab.web.server import address_of, listening
    from hexlab.web.token import private_link

    library, file = None, arguments.file
    if file and isdir(file):  # noqa: PTH112 (Path raises for a long link)
        library = of_run(Path(file))
    elif file:
        library = of_file(Path(file).name, *content_of(file), arguments.rows, arguments.size)
    with listening(arguments.port, library, as_folder(arguments.config_dir)) as server:
        address = address_of(server)
        print(f"The board is at {address} (Ctrl-C stops it)", flush=True)
        with ExitStack() as stack:
            if not arguments.no_browser:
                link = stack.enter_context(private_link(address))
                # A text browser would hold this call, and the server with it.
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
                (tidying := threading.Timer(_LINK_SECONDS, stack.close)).daemon = True
                tidying.start()
            server.serve_forever()
