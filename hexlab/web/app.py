"""The routes. They serve the page alone, and are no public interface."""

import mimetypes
from functools import partial
from typing import Any

from flask import Flask, Response, abort, request

from hexlab.errors import coded
from hexlab.game.board import Board
from hexlab.game.cells import MAX_SIZE, MIN_SIZE
from hexlab.kernels.circuit.candidates import Circuits
from hexlab.kernels.compilation import compile_kernels
from hexlab.web import exact_analysis, position_analysis, record_io
from hexlab.web.game_state import Line, positions
from hexlab.web.guards import MAX_UPLOAD_BYTES, guard
from hexlab.web.library import Library
from hexlab.web.roster import ADVISER, PlayerChoice, Roster
from hexlab.web.thinking import MAX_CLOCK_SECONDS, MoveRequest
from hexlab.web.workers import Workers

Json = dict[str, Any]


def create_app(
    roster: Roster, workers: Workers, token: str, library: Library | None = None
) -> Flask:
    # Windows' registry may call scripts plain text, which a browser will not load as modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    guard(app, token)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/catalogue")
    def catalogue() -> Json:
        return {
            "players": roster.entries(),
            "adviser": ADVISER,
            "size": Board().size,
            "sizes": list(range(MIN_SIZE, MAX_SIZE + 1)),
            "max_clock": MAX_CLOCK_SECONDS,
            "max_upload": MAX_UPLOAD_BYTES,
            "library": library and library.listing(),
        }

    @app.get("/api/games/<int:index>")
    def game(index: int) -> Json:
        if library is None or index >= len(library.rows):
            abort(404, "there is no such game; reload the page")
        if request.args.get("library", library.id) != library.id:
            abort(409, coded("otherGames", "the server now has other games; reload the page"))
        seats = {colour: roster.seat_like(spec) for colour, spec in library.players(index).items()}
        return library.game(index) | {
            "seats": {colour: seat and seat.model_dump() for colour, seat in seats.items()}
        }

    @app.post("/api/compile")
    def compile_() -> Json:
        compile_kernels(Circuits.__module__)
        return {}

    @app.post("/api/positions")
    def positions_() -> Json:
        return {"positions": positions(Line.model_validate_json(request.data))}

    @app.post("/api/analysis")
    def analysis() -> Json:
        return position_analysis.analysis(
            position_analysis.AnalysisRequest.model_validate_json(request.data)
        )

    @app.post("/api/evaluations")
    def evaluations() -> Json:
        return {
            "evaluations": position_analysis.evaluations(Line.model_validate_json(request.data))
        }

    @app.post("/api/exact")
    def exact() -> Json:
        return exact_analysis.exact(Line.model_validate_json(request.data))

    @app.post("/api/review")
    def review() -> Response:
        asked = exact_analysis.ReviewRequest.model_validate_json(request.data)
        asked.line.record()  # a fault is named here, and not in the worker
        job = partial(exact_analysis.review, asked)
        return Response(workers.run(job), mimetype="application/json")

    @app.post("/api/seat")
    def seat() -> Json:
        roster.check(PlayerChoice.model_validate_json(request.data))
        return {}

    @app.post("/api/move")
    def move() -> Response:
        asked = MoveRequest.model_validate_json(request.data)
        roster.check(asked.seat)
        if asked.line.boards()[-1].winner:
            abort(400, "the game is over")
        return Response(workers.search(asked), mimetype="application/json")

    @app.post("/api/open")
    def open_() -> Json:
        request.max_content_length = MAX_UPLOAD_BYTES
        name, from_top = request.args.get("name", "the file"), request.args.get("rows") == "top"
        size = request.args.get("size", Board().size, type=int)
        return record_io.upload(request.get_data(), name, rows_from_top=from_top, size=size)

    @app.post("/api/save")
    def save() -> Json:
        request.max_content_length = MAX_UPLOAD_BYTES
        return record_io.save(record_io.SaveRequest.model_validate_json(request.data))

    return app
