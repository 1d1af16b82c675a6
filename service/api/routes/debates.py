"""/debates"""

import re
from typing import Any

from flask import Response, g
from werkzeug.exceptions import Conflict, NotFound

from service.api import jobs
from service.api.backend import backend
from service.api.bodies import FORM
from service.api.judges import find_card
from service.api.openapi import (
    CREATED_HEADERS,
    CREATION_PROBLEMS,
    IDEMPOTENCY_KEY,
    PREFER,
    Blueprint,
)
from service.api.schemas.requests import DebateRequestSchema, ListQuerySchema
from service.api.schemas.responses import DebateSchema, list_of
from service.documents import Document, debate_document
from service.entries import entry_from
from service.reports.figures import draw_debate
from worker.store.records import DebateRecord, Job, pack

blueprint = Blueprint("debates", __name__, url_prefix="/debates", description="Single debates.")

_ID = re.compile(r"([0-9a-f]{32})(?:-([0-9]{1,9}))?")
_EXAMPLE = {"image": {"dataset": "mnist", "index": 7}, "claims": {"liar": 4}}
_FORM_PARTS = {
    "image": {"type": "string", "format": "binary", "description": "A picture file."},
    "request": {"type": "string", "description": "The other fields, as a JSON object."},
}
_FORM = {
    "content": {
        FORM: {"schema": {"type": "object", "properties": _FORM_PARTS, "required": ["image"]}}
    }
}


@blueprint.route("", methods=["POST"])
@blueprint.arguments(DebateRequestSchema, example=_EXAMPLE)
@blueprint.response(202, DebateSchema, headers=CREATED_HEADERS)
@blueprint.problems(*CREATION_PROBLEMS, parameters=[PREFER, IDEMPOTENCY_KEY], requestBody=_FORM)
def create_debate(request: dict[str, Any]) -> Response:
    """Start a debate"""
    return jobs.create_job(
        "debate",
        [pack(entry_from(request, find_card))],
        read=_read,
    )


@blueprint.route("")
@blueprint.query(ListQuerySchema)
@blueprint.response(200, list_of(DebateSchema))
@blueprint.problems(422, 503)
def list_debates(query: dict[str, Any]) -> Response:
    """List single debates, newest first"""
    return jobs.list_jobs("debate", query, _read)


@blueprint.route("/<debate_id>")
@blueprint.response(200, DebateSchema)
@blueprint.problems(404, 503, parameters=[PREFER])
def get_debate(debate_id: str) -> Response:
    """Read a debate, single or of a batch"""
    return jobs.json_response(jobs.read_when_ended(debate_id, _read))


@blueprint.route("/<debate_id>/picture.png")
@blueprint.response(200, {"type": "string", "format": "binary"}, content_type="image/png")
@blueprint.problems(404, 503)
def get_picture(debate_id: str) -> Response:
    """Draw a debate as one figure"""
    record = _find(debate_id)
    debate, transcript = record.entry.debate, record.transcript
    figure = draw_debate(debate, transcript, find_card(debate.judge).classes)
    return Response(figure, mimetype="image/png")


@blueprint.route("/<debate_id>/cancel", methods=["POST"])
@blueprint.response(200, DebateSchema)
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


def _find(debate_id: str) -> DebateRecord:
    if parts := _ID.fullmatch(debate_id):
        for record in backend().store.debates(parts[1], [int(parts[2] or 0)], owner=g.owner):
            if record.id == debate_id:
                return record
    raise NotFound("There is no such debate.")


def _find_single(debate_id: str) -> Job:
    job = _find(debate_id).job
    if job.kind != "debate":
        raise Conflict(f"This debate is part of /batches/{job.id}, which goes as a whole.")
    return job


def _read(debate_id: str) -> Document:
    return debate_document(_find(debate_id))
