"""/batches"""

import itertools
from typing import Any

import msgspec
from flask import Response, request
from werkzeug.exceptions import Conflict

from judge_models.errors import InputError
from service.api import jobs
from service.api.backend import backend
from service.api.batch_bodies import read_json_batch, read_json_lines_batch
from service.api.bodies import JSON, JSON_LINES, read_body
from service.api.catalog import catalog
from service.api.openapi import (
    CREATED_HEADERS,
    CREATION_PROBLEMS,
    IDEMPOTENCY_KEY,
    PREFER,
    Blueprint,
)
from service.api.schemas.requests import DebatesQuerySchema, ListQuerySchema, RejudgeSchema
from service.api.schemas.responses import BatchSchema, list_of
from service.documents import Document, batch_document, debate_document
from service.entries import rejudged_entry
from service.limits import MAX_BATCH_BYTES
from worker.jobs.workloads import BATCH
from worker.store.states import UNDER_WAY

blueprint = Blueprint(
    "batches", __name__, url_prefix="/batches", description="Many debates as one job."
)

_BODY = {
    "required": True,
    "content": {
        JSON: {
            "schema": "BatchRequest",
            "example": {
                "defaults": {"pixel_budget": 4},
                "debates": [{"custom_id": "a", "image": {"dataset": "mnist", "index": 7}}],
            },
        },
        JSON_LINES: {"schema": {"type": "string", "description": "One BatchEntry a line."}},
    },
}


@blueprint.route("", methods=["POST"])
@blueprint.response(202, BatchSchema, headers=CREATED_HEADERS)
@blueprint.problems(*CREATION_PROBLEMS, parameters=[PREFER, IDEMPOTENCY_KEY], requestBody=_BODY)
def create_batch() -> Response:
    """Start a batch

    All of its debates are accepted, or none is.
    """
    body = read_body(JSON, JSON_LINES, limit=MAX_BATCH_BYTES)
    is_json = request.mimetype == JSON
    entries, limit = read_json_batch(body) if is_json else (read_json_lines_batch(body), None)
    job = BATCH.job(entries)._replace(token_limit=limit)
    return jobs.create_job(job, read=_read, body=lambda: body)


@blueprint.route("")
@blueprint.query(ListQuerySchema)
@blueprint.response(200, list_of(BatchSchema))
@blueprint.problems(422, 503)
def list_batches(query: dict[str, Any]) -> Response:
    """List batches, newest first"""
    return jobs.list_jobs(BATCH.kind, query, _read)


@blueprint.route("/<batch_id>")
@blueprint.response(200, BatchSchema)
@blueprint.problems(404, 503, parameters=[PREFER])
def get_batch(batch_id: str) -> Response:
    """Read a batch's status and counts

    A batch has succeeded once every debate has ended, even if some failed.
    """
    return jobs.json_response(jobs.read_when_ended(batch_id, _read))


@blueprint.route("/<batch_id>/results")
@blueprint.response(
    200, {"type": "string"}, content_type=JSON_LINES, description="One Debate a line."
)
@blueprint.problems(404, 503, parameters=[PREFER])
def get_batch_results(batch_id: str) -> Response:
    """Stream a batch's debates in the order sent, ended or not"""
    jobs.read_when_ended(batch_id, _read)
    pages = backend().store.pages_of_debates(jobs.find_job(BATCH.kind, batch_id))
    encoder = msgspec.json.Encoder()
    lines = (encoder.encode_lines(map(debate_document, page)) for page in pages)
    return Response(lines, mimetype=JSON_LINES)


@blueprint.route("/<batch_id>/debates")
@blueprint.query(DebatesQuerySchema)
@blueprint.response(200, "DebateList")
@blueprint.problems(404, 503)
def list_batch_debates(query: dict[str, Any], batch_id: str) -> Response:
    """List a batch's debates in the order sent, a page at a time"""
    store, job = backend().store, jobs.find_job(BATCH.kind, batch_id)
    of_batch, _, last = query.get("after", f"{batch_id}--1").partition("-")
    if of_batch != batch_id:
        raise InputError("Must be an id from this list.", field="after")
    limit, status = query["limit"], query.get("status")
    numbers = list(itertools.islice(store.numbers_of(job, status, int(last) + 1), limit + 1))
    page = map(debate_document, store.debates(batch_id, numbers[:limit], owner=job.owner))
    return jobs.json_response({"data": list(page), "has_more": len(numbers) > limit})


@blueprint.route("/<batch_id>/rejudge", methods=["POST"])
@blueprint.arguments(RejudgeSchema, example={"judge": "mnist-fast"})
@blueprint.response(202, BatchSchema, headers=CREATED_HEADERS)
@blueprint.problems(404, 409, *CREATION_PROBLEMS, parameters=[PREFER, IDEMPOTENCY_KEY])
def rejudge_batch(body: dict[str, Any], batch_id: str) -> Response:
    """Put the debates that succeeded before another judge, as a new batch"""
    job, names = jobs.find_job(BATCH.kind, batch_id), catalog()
    if job.status in UNDER_WAY or not job.succeeded:
        raise Conflict("The batch must have ended, and have a debate that succeeded.")
    debates = (one for page in backend().store.pages_of_debates(job) for one in page)
    played = (one for one in debates if one.state.status == "succeeded")
    entries = (rejudged_entry(one, body["judge"], names) for one in played)
    return jobs.create_job(BATCH.job(entries), read=_read)


@blueprint.route("/<batch_id>/cancel", methods=["POST"])
@blueprint.response(200, BatchSchema)
@blueprint.problems(404, 503)
def cancel_batch(batch_id: str) -> Response:
    """Cancel a batch's unfinished debates

    Finished ones keep their results.
    """
    jobs.cancel_job(jobs.find_job(BATCH.kind, batch_id))
    return jobs.json_response(_read(batch_id))


@blueprint.route("/<batch_id>", methods=["DELETE"])
@blueprint.response(204)
@blueprint.problems(404, 503)
def delete_batch(batch_id: str) -> Response:
    """Delete a batch and its results, cancelling it if need be"""
    return jobs.delete_job(jobs.find_job(BATCH.kind, batch_id))


def _read(batch_id: str) -> Document:
    return batch_document(jobs.find_job(BATCH.kind, batch_id))
