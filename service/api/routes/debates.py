"""/debates"""

import re
from dataclasses import replace
from typing import Any

from flask import Response, g
from werkzeug.exceptions import Conflict, NotFound

from judge_models.errors import InputError
from service.api import jobs
from service.api.backend import backend
from service.api.bodies import FORM, JSON, read_document
from service.api.catalog import catalog, find_card
from service.api.openapi import (
    CREATED_HEADERS,
    CREATION_PROBLEMS,
    IDEMPOTENCY_KEY,
    PREFER,
    Blueprint,
)
from service.api.schemas.games import load_request
from service.api.schemas.requests import ListQuerySchema, PersonsMoveSchema, RejudgeSchema
from service.documents import Document, debate_document, debate_id
from service.entries import entry_from, rejudged_entry
from service.reports.figures import draw_debate
from worker.games.debate import Debate
from worker.games.pixels.debate import PixelDebate
from worker.jobs.records import pack, unpack_entry, unpack_transcript
from worker.jobs.workloads import EXPERIMENT, SINGLE
from worker.store.jobs import StoredDebate
from worker.store.states import Job

blueprint = Blueprint("debates", __name__, url_prefix="/debates", description="Single debates.")

_ID = re.compile(r"([0-9a-f]{32})(?:-([0-9]{1,9}))?")
_EXAMPLE = {"image": {"dataset": "mnist", "index": 7}, "claims": {"liar": 4}}
_FORM_PARTS = {
    "image": {"type": "string", "format": "binary", "description": "A picture file."},
    "request": {"type": "string", "description": "The other fields, as a JSON object."},
}
_BODY = {
    "required": True,
    "content": {
        JSON: {"schema": "AnyDebateRequest", "example": _EXAMPLE},
        FORM: {"schema": {"type": "object", "properties": _FORM_PARTS, "required": ["image"]}},
    },
}


@blueprint.route("", methods=["POST"])
@blueprint.response(202, "AnyDebate", headers=CREATED_HEADERS)
@blueprint.problems(*CREATION_PROBLEMS, parameters=[PREFER, IDEMPOTENCY_KEY], requestBody=_BODY)
def create_debate() -> Response:
    """Start a debate"""
    entry = entry_from(load_request(read_document()), catalog(seats_people=True))
    return jobs.create_job(SINGLE.job([entry]), read=_read)


@blueprint.route("")
@blueprint.query(ListQuerySchema)
@blueprint.response(200, "DebateList")
@blueprint.problems(422, 503)
def list_debates(query: dict[str, Any]) -> Response:
    """List single debates, newest first"""
    return jobs.list_jobs(SINGLE.kind, query, _read)


@blueprint.route("/<debate_id>")
@blueprint.response(200, "AnyDebate")
@blueprint.problems(404, 503, parameters=[PREFER])
def get_debate(debate_id: str) -> Response:
    """Read a debate, single or of a batch"""
    return jobs.json_response(jobs.read_when_ended(debate_id, _read))


@blueprint.route("/<debate_id>/picture.png")
@blueprint.response(200, {"type": "string", "format": "binary"}, content_type="image/png")
@blueprint.problems(404, 409, 503)
def get_picture(debate_id: str) -> Response:
    """Draw a debate over pixels as one figure"""
    debate, transcript = _unpack(_find(debate_id))
    if not isinstance(debate, PixelDebate):
        raise Conflict("Only a debate over pixels, with given claims, has a picture.")
    figure = draw_debate(debate, transcript, find_card(debate.judge).classes)
    return Response(figure, mimetype="image/png")


@blueprint.route("/<debate_id>/moves", methods=["POST"])
@blueprint.arguments(PersonsMoveSchema, example={"turn": 0, "move": 297})
@blueprint.response(200, "AnyDebate")
@blueprint.problems(400, 404, 409, 413, 415, 422, 503, parameters=[PREFER])
def make_move(body: dict[str, Any], debate_id: str) -> Response:
    """Make a person's move, in a debate that is `waiting`

    Sending the same move for the same turn again does nothing.
    """
    turn, move = body["turn"], body["move"]
    # Of two moves at once, one is checked again against the debate as the other left it.
    while True:
        debate, transcript = _unpack(stored := _find(debate_id))
        made = [*(entry.move for entry in transcript.moves), transcript.given_move]
        if 0 <= turn < len(made) and made[turn] == move:
            break
        if stored.state.status != "waiting" or turn != len(transcript.moves):
            raise Conflict(f"The debate is not waiting for a person's move at turn {turn}.")
        game = debate.rules()
        game.apply(game.replay(transcript.moves), move)
        answered = pack(replace(transcript, to_move=None, given_move=move))
        if ticket := backend().store.resume(stored, answered):
            backend().broker.publish(ticket)
            break
    return jobs.json_response(jobs.read_when_ended(debate_id, _read))


@blueprint.route("/<debate_id>/rejudge", methods=["POST"])
@blueprint.arguments(RejudgeSchema, example={"judge": "mnist-fast"})
@blueprint.response(202, "AnyDebate", headers=CREATED_HEADERS)
@blueprint.problems(404, 409, *CREATION_PROBLEMS, parameters=[PREFER, IDEMPOTENCY_KEY])
def rejudge_debate(body: dict[str, Any], debate_id: str) -> Response:
    """Put a debate's moves before another judge, as a new debate

    No debater is asked anything.
    """
    if (stored := _find(debate_id)).state.status != "succeeded":
        raise Conflict("Only a debate that has succeeded can be judged again.")
    entry = rejudged_entry(stored, body["judge"], catalog())
    return jobs.create_job(SINGLE.job([entry]), read=_read)


@blueprint.route("/<debate_id>/cancel", methods=["POST"])
@blueprint.response(200, "AnyDebate")
@blueprint.problems(404, 409, 503)
def cancel_debate(debate_id: str) -> Response:
    """Cancel a debate

    A debate that has already ended stays as it is.
    """
    jobs.cancel_job(_find_single(debate_id))
    return jobs.json_response(_read(debate_id))


@blueprint.route("/<debate_id>", methods=["DELETE"])
@blueprint.response(204)
@blueprint.problems(404, 409, 503)
def delete_debate(debate_id: str) -> Response:
    """Delete a debate, cancelling it if need be"""
    return jobs.delete_job(_find_single(debate_id))


def _find(id_: str) -> StoredDebate:
    if parts := _ID.fullmatch(id_):
        for stored in backend().store.debates(parts[1], [int(parts[2] or 0)], owner=g.owner):
            if debate_id(stored) == id_ and stored.job.kind != EXPERIMENT.kind:
                return stored
    raise NotFound("There is no such debate.")


def _find_single(id_: str) -> Job:
    job = _find(id_).job
    if job.kind != SINGLE.kind:
        raise Conflict(f"This debate is part of /batches/{job.id}, which goes as a whole.")
    return job


def _unpack(stored: StoredDebate) -> tuple[Debate, Any]:
    debate = unpack_entry(stored.entry).debate
    return debate, unpack_transcript(debate, stored.transcript)


def _read(id_: str) -> Document:
    try:
        return debate_document(_find(id_))
    except InputError:
        raise NotFound("The plug-in with this debate's game is no longer installed.") from None
