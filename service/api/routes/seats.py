"""/rooms/seat, for players. A seat's token takes the place of an API key."""

import hmac
import math
from typing import Any

import msgspec
from flask import Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Conflict, Forbidden, Unauthorized

from service.api import jobs
from service.api.backend import backend
from service.api.model_seats import RECHECK_SECONDS, move_for_model
from service.api.openapi import IDEMPOTENCY_KEY, PREFER, Blueprint
from service.api.schemas.rooms import RoomMoveSchema, SeatQuerySchema, SeatViewSchema
from service.documents import Document
from worker.games.rooms import rules
from worker.store.rooms import StoredRoom

blueprint = Blueprint("seats", __name__, url_prefix="/rooms/seat", description="Playing in a room.")

_TOKEN: list[dict[str, list[str]]] = [{"seat": []}]
_FILE = {"schema": {"type": "string", "format": "binary"}}


@blueprint.after_request
def keep_private(response: Response) -> Response:
    # Every seat asks for the same addresses, perhaps from the same browser.
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.route("")
@blueprint.query(SeatQuerySchema)
@blueprint.response(200, SeatViewSchema)
@blueprint.problems(422, 503, parameters=[PREFER], security=_TOKEN)
def get_view(query: dict[str, Any]) -> Response:
    """See the room from your seat

    With `Prefer: wait`, the answer is held until there is an event from `after` on.
    """
    stored = _authenticate()[0]
    view = jobs.read_when(
        stored.id,
        lambda _: _view(query["after"]),
        lambda view: view["next"] != query["after"],
        recheck_seconds=RECHECK_SECONDS if stored.room.options.models else math.inf,
    )
    return jobs.json_response(view)


@blueprint.route("/moves", methods=["POST"])
@blueprint.arguments(RoomMoveSchema, example={"type": "ready", "round": 0})
@blueprint.response(204)
@blueprint.problems(400, 409, 413, 415, 422, 503, parameters=[IDEMPOTENCY_KEY], security=_TOKEN)
def make_room_move(move: dict[str, Any]) -> Response:
    """Get ready, speak, mark, reveal, pass or give the verdict"""
    repeat = jobs.idempotency(request.get_data)
    try:
        # Of two moves at once, one is checked again against the room as the other left it.
        while not backend().rooms.move(*_authenticate(), move, repeat and " ".join(repeat)):
            pass
    except rules.WrongSeatError as error:
        raise Forbidden(error.reason) from error
    except rules.OutOfOrderError as error:
        raise Conflict(error.reason) from error
    return jobs.no_content()


@blueprint.route("/rounds/<int:number>")
@blueprint.doc(
    responses={200: {"description": "It.", "content": {"image/png": _FILE, "text/plain": _FILE}}}
)
@blueprint.problems(404, 503, security=_TOKEN)
def get_content(number: int) -> Response:
    """Fetch a round's photo, or its words with one space between each"""
    stored, seat = _authenticate()
    if not backend().rooms.game(stored).may_see(stored.progress.state, seat, number):
        raise Forbidden("You may not see that yet.")
    kind = "image/png" if stored.room.rounds[number].kind == "photo" else "text/plain"
    content = backend().rooms.content(stored.id, number)
    return Response(content, mimetype=kind, headers={"X-Content-Type-Options": "nosniff"})


def _authenticate() -> tuple[StoredRoom, rules.Seat]:
    room_id, _, secret = request.headers.get("Authorization", "").rpartition(" ")[2].partition(".")
    if stored := backend().rooms.read(room_id):
        for seat, expected in stored.links.items():
            if hmac.compare_digest(secret.encode(), expected.encode()):
                return stored, seat
    raise Unauthorized("This link opens no seat.", www_authenticate=WWWAuthenticate("bearer"))


def _view(after: int) -> Document:
    stored, seat = _authenticate()
    if stored.room.options.models:
        move_for_model(stored)
        stored, seat = _authenticate()
    events = backend().rooms.events(
        stored.id, max(after, stored.progress.round_start), stored.events
    )
    return backend().rooms.game(stored).view(stored.progress.state, seat) | {
        "now": stored.now,
        "events": list(map(msgspec.Raw, events)),
        "next": stored.events,
    }
