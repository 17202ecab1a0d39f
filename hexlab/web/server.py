"""Put the app on a port of this machine that only this machine can reach."""

import errno
import logging
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from werkzeug.serving import BaseWSGIServer, make_server

from hexlab.errors import HexlabError
from hexlab.web.app import create_app
from hexlab.web.library import Library
from hexlab.web.roster import Roster
from hexlab.web.token import own_token
from hexlab.web.workers import Workers

HOST = "127.0.0.1"


@contextmanager
def listening(
    port: int, library: Library | None = None, config_dir: Path | None = None
) -> Iterator[BaseWSGIServer]:
    """A server that accepts connections, ready for `serve_forever`. Port 0 is any free one."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # a request's line would show the token
    # Bound here, because Werkzeug ends the program itself if the port is taken.
    with _bind(port) as listener, closing(Workers(config_dir)) as workers:
        app = create_app(Roster(config_dir), workers, own_token(), library)
        with make_server(HOST, port, app, threaded=True, fd=listener.fileno()) as server:
            workers.warm_up()
            yield server


def address_of(server: BaseWSGIServer) -> str:
    return f"http://{HOST}:{server.port}/?token={own_token()}"


def _bind(port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise HexlabError(f"--port must be from 0 to 65535, not {port}")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = (
            "is in use"
            if error.errno == errno.EADDRINUSE
            else f"cannot be opened ({error.strerror})"
        )
        raise HexlabError(
            f"port {port} {cause}; choose another with --port, or any free one with --port 0"
        ) from error
