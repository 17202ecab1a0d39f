"""Keep other sites and accounts away from the server, and turn every refusal into a message."""

from functools import partial
from hmac import compare_digest

from flask import Flask, Response, abort, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from hexlab.config.messages import invalid
from hexlab.errors import HexlabError

MAX_UPLOAD_BYTES = 20_000_000
MAX_REQUEST_BYTES = 100_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def guard(app: Flask, token: str) -> None:
    # A foreign Host is a site whose name was pointed at this machine.
    app.config.update(
        TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES
    )
    app.before_request(_refuse_other_sites)
    app.before_request(partial(_refuse_other_accounts, token))
    app.after_request(_add_headers)
    for kind in (HexlabError, ValidationError, HTTPException):
        app.register_error_handler(kind, _as_message)


def _refuse_other_sites() -> None:
    if request.origin not in (None, f"http://{request.host}"):
        abort(403, "requests from other sites are refused")


def _refuse_other_accounts(token: str) -> None:
    """The token is in no cookie, since a cookie would go to every port of this machine."""
    given = request.headers.get("X-Token") or request.args.get("token", "")
    if request.endpoint != "static" and not compare_digest(given.encode(), token.encode()):
        abort(403, "open the whole address that `hexlab play` printed, with its token")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _as_message(error: Exception) -> tuple[dict[str, str], int]:
    if isinstance(error, RequestEntityTooLarge):
        return {"error": f"larger than the limit of {request.max_content_length:,} bytes"}, 413
    if isinstance(error, HTTPException):
        return {"error": error.description or error.name}, error.code or 500
    return {"error": str(invalid(error) if isinstance(error, ValidationError) else error)}, 400
