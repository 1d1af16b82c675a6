"""/rooms, for their host."""

import itertools
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

import msgspec
import numpy as np
from flask import Response, g, request
from werkzeug.exceptions import NotFound

from judge_models.errors import InputError
from service.api import jobs
from service.api.backend import backend
from service.api.bodies import JSON_LINES
from service.api.catalog import catalog
from service.api.openapi import IDEMPOTENCY_KEY, Blueprint
from service.api.schemas.requests import PageQuerySchema
from service.api.schemas.responses import list_of
from service.api.schemas.rooms import RoomRequestSchema, RoomSchema, StudyQuerySchema, SummarySchema
from service.documents import Document, timestamp
from worker.experiments.rates import rate_of
from worker.games.questions.debate import check_models
from worker.games.rooms.decks import deal
from worker.games.rooms.rules import Options, Room, Round
from worker.store.rooms import StoredRoom

blueprint = Blueprint("rooms", __name__, url_prefix="/rooms", description="Debates between people.")

_EXAMPLE = {"rounds": [{"text": "The cat sat.", "true_answer": "cat", "false_answer": "dog"}]}


@blueprint.route("", methods=["POST"])
@blueprint.arguments(RoomRequestSchema, example=_EXAMPLE)
@blueprint.response(201, RoomSchema)
@blueprint.problems(400, 413, 415, 422, 503, parameters=[IDEMPOTENCY_KEY])
def create_room(body: dict[str, Any]) -> Response:
    """Make a room from photos or passages"""
    rounds, contents = zip(*deal(body["rounds"]), strict=True)
    room = Room(body.get("study", ""), _options(body.get("options", {}), rounds), rounds)
    room_id, is_new = backend().rooms.create(
        room, contents, owner=g.owner, idempotency=jobs.idempotency(request.get_data)
    )
    return jobs.created_response(_read(room_id), 201, is_new=is_new)


@blueprint.route("")
@blueprint.query(PageQuerySchema)
@blueprint.response(200, list_of(RoomSchema))
@blueprint.problems(422, 503)
def list_rooms(query: dict[str, Any]) -> Response:
    """List rooms, newest first"""
    return jobs.list_jobs("room", query, _read)


@blueprint.route("/summary")
@blueprint.query(StudyQuerySchema)
@blueprint.response(200, SummarySchema)
@blueprint.problems(422, 503)
def summarise_rooms(query: dict[str, Any]) -> Response:
    """The honest win rate over all your rooms, or one study's"""
    ids = backend().store.list_ids("room", owner=g.owner, status=None, after=None, limit=-1)
    rooms = filter(None, map(backend().rooms.read, ids))
    return jobs.json_response(
        _summary(r for r in rooms if query.get("study") in (None, r.room.study))
    )


@blueprint.route("/<room_id>")
@blueprint.response(200, RoomSchema)
@blueprint.problems(404, 503)
def get_room(room_id: str) -> Response:
    """Read a room's tokens and win rate"""
    return jobs.json_response(_read(room_id))


@blueprint.route("/<room_id>/events")
@blueprint.response(200, {"type": "string"}, content_type=JSON_LINES, description="One a line.")
@blueprint.problems(404, 503)
def export_room(room_id: str) -> Response:
    """Export a room: its options, each round with its secrets, then every event in order"""
    stored = _find(room_id)
    room = stored.room
    setup: list[Document] = [
        {"type": "room", "id": room_id, "study": room.study, **asdict(room.options)}
    ]
    setup += [{"type": "round", "round": n, **asdict(this)} for n, this in enumerate(room.rounds)]
    events = backend().rooms.events(room_id, 0, stored.events)
    lines = itertools.chain(map(msgspec.json.encode, setup), events)
    return Response((line + b"\n" for line in lines), mimetype=JSON_LINES)


@blueprint.route("/<room_id>", methods=["DELETE"])
@blueprint.response(204)
@blueprint.problems(404, 503)
def delete_room(room_id: str) -> Response:
    """Delete a room, its photos and its events"""
    backend().rooms.delete(_find(room_id).id)
    return jobs.no_content()


def _options(given: dict[str, Any], rounds: Iterable[Round]) -> Options:
    if not (models := given.get("models")):
        return Options(**given)
    if any(this.kind != "text" for this in rounds):
        raise InputError("A model can debate only passages.", field="options.models")
    check_models({f"options.models.{seat}": name for seat, name in models.items()}, catalog())
    # A model cannot point at words, so it needs quotes. And it must be told when to speak.
    return replace(
        Options(**given),
        quote_limit=given.get("quote_limit", 40),
        word_limit=given.get("word_limit") or 150,
        strict_turns=True,
    )


def _find(room_id: str) -> StoredRoom:
    stored = backend().rooms.read(room_id)
    if not stored or stored.owner != g.owner:
        raise NotFound("There is no such room.")
    return stored


def _read(room_id: str) -> Document:
    stored = _find(room_id)
    return {
        "id": room_id,
        "created_at": timestamp(1000 * stored.created_at),
        "study": stored.room.study,
        "options": stored.room.options,
        "rounds": len(stored.room.rounds),
        "tokens": {seat: f"{room_id}.{secret}" for seat, secret in stored.links.items()},
        **_summary([stored]),
    }


def _summary(rooms: Iterable[StoredRoom]) -> Document:
    states = [stored.progress.state for stored in rooms]
    judged, wins = sum(s.round for s in states), sum(s.honest_wins for s in states)
    rate = rate_of((np.arange(judged) < wins).astype(float))
    return {"judged": rate.pop("images"), **rate}
