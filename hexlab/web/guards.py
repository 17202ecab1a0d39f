"""Keep other sites and accounts away from the server, and turn every refusal into a message."""

from functools import partial
from hmac import compare_digest
from typing import Any

from flask import Flask, Response, abort, render_template, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from hexlab.errors import HexlabError
from hexlab.study.messages import invalid
from hexlab.web.messages import refusal

MAX_UPLOAD_BYTES = 20_000_000
MAX_REQUEST_BYTES = 100_000

_NO_TOKEN = {
    "en": "This address lacks its token. Open the whole address that hexlab play has printed.",
    "zh": "这个地址缺少令牌（token）。请打开 hexlab play 打印出的完整地址。",
}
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


def _refuse_other_accounts(token: str) -> tuple[str, int] | None:
    """The token is in no cookie, since a cookie would go to every port of this machine."""
    given = request.headers.get("X-Token") or request.args.get("token", "")
    if request.endpoint == "static" or compare_digest(given.encode(), token.encode()):
        return None
    if request.endpoint == "page":
        wanted = (tag.partition("-")[0] for tag in request.accept_languages.values())
        language = next((each for each in wanted if each in _NO_TOKEN), "en")
        return render_template("no_token.html", language=language, words=_NO_TOKEN[language]), 403
    return abort(403, "open the whole address that `hexlab play` printed, with its token")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _as_message(error: Exception) -> tuple[dict[str, Any], int]:
    if isinstance(error, RequestEntityTooLarge):
        return {"error": f"larger than the limit of {request.max_content_length:,} bytes"}, 413
    if isinstance(error, HTTPException):
        return refusal(error.description or error.name), error.code or 500
    return refusal(invalid(error) if isinstance(error, ValidationError) else error), 400
