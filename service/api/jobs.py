"""What every kind of job does alike over HTTP: being created, waited for and listed."""

import contextlib
import hashlib
import json
import logging
import math
import re
import threading
import time
from collections.abc import Callable
from typing import Any

import msgspec
import redis
from flask import Response, g, request
from werkzeug.exceptions import NotFound, TooManyRequests

from judge_models.errors import InputError
from service.api.backend import backend
from service.documents import Document
from service.limits import MAX_NAME_LENGTH, MAX_WAIT_SECONDS, MAX_WAITING_CLIENTS
from worker.store.jobs import Idempotency, NewJob, QueueFullError
from worker.store.states import UNDER_WAY, Job

log = logging.getLogger(__name__)

Reader = Callable[[str], Document]
"""Gives the current document for an id, or raises NotFound."""

_WAIT = re.compile(r'(?:^|[,;])\s*wait\s*=\s*"?(\d+(?:\.\d+)?)', re.IGNORECASE | re.ASCII)
_places_to_wait = threading.BoundedSemaphore(MAX_WAITING_CLIENTS)


def json_response(document: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(document), status, content_type="application/json")


def _sorted_json() -> bytes:
    """With the id of the job that it is about, if any."""
    about = "".join((request.view_args or {}).values())
    return (about + json.dumps(g.document, sort_keys=True)).encode()


def create_job(job: NewJob, *, read: Reader, body: Callable[[], bytes] = _sorted_json) -> Response:
    """Store a job, then tell the workers. `body` is what an idempotent repeat must match."""
    store, settings = backend().store, backend().settings
    try:
        job_id, ticket = store.create(
            job,
            owner=g.owner,
            max_unfinished=settings.max_queued_debates,
            idempotency=idempotency(body),
            keep_seconds=settings.result_ttl_seconds,
        )
    except QueueFullError:
        raise TooManyRequests(
            f"You may have {settings.max_queued_debates} unfinished debates at most. "
            "Wait for some to end, or cancel them.",
            retry_after=10,
        ) from None
    backend().broker.publish(ticket)
    if ticket:
        log.info("Accepted %d debates.", job.total, extra={"job_id": job_id})
    response = created_response(read_when_ended(job_id, read), 202, is_new=bool(ticket))
    response.headers["Retry-After"] = "1"
    return response


def created_response(document: Document, status: int, *, is_new: bool) -> Response:
    response = json_response(document, status)
    response.headers["Location"] = f"{request.script_root}/{request.blueprint}/{document['id']}"
    if not is_new:
        response.headers["Idempotent-Replayed"] = "true"
    return response


def idempotency(body: Callable[[], bytes]) -> Idempotency | None:
    key = request.headers.get("Idempotency-Key")
    if key is None:
        return None
    if not 1 <= len(key) <= MAX_NAME_LENGTH:
        raise InputError(f"Must have 1 to {MAX_NAME_LENGTH} characters.", field="Idempotency-Key")
    return Idempotency(key, hashlib.sha256(body()).hexdigest())


def read_when_ended(id_: str, read: Reader) -> Document:
    """Or when it waits for a person's move."""
    return read_when(id_, read, lambda job: job["status"] not in UNDER_WAY)


def read_when(
    id_: str,
    read: Reader,
    is_awaited: Callable[[Document], bool],
    *,
    recheck_seconds: float = math.inf,
) -> Document:
    """The document once it is the one awaited, or when the client's `Prefer: wait` runs out."""
    document = read(id_)
    asked = _WAIT.search(request.environ.get("HTTP_PREFER", ""))
    if not asked or is_awaited(document) or not _places_to_wait.acquire(blocking=False):
        return document
    deadline = time.monotonic() + min(float(asked[1]), MAX_WAIT_SECONDS)
    try:
        # If Redis goes away meanwhile, the job is still stored, and the client must hear its id.
        with (
            contextlib.suppress(redis.RedisError),
            backend().store.watch(id_.partition("-")[0]) as wait_for_news,
        ):
            while not is_awaited(document) and (left := deadline - time.monotonic()) > 0:
                wait_for_news(min(left, recheck_seconds))
                document = read(id_)
    finally:
        _places_to_wait.release()
    return document


def list_jobs(kind: str, query: dict[str, Any], read: Reader) -> Response:
    limit, status = query["limit"], query.get("status")
    ids = backend().store.list_ids(
        kind, owner=g.owner, status=status, after=query.get("after"), limit=limit + 1
    )
    documents = []
    for job_id in ids[:limit]:
        # A job can be deleted between the two reads.
        with contextlib.suppress(NotFound):
            documents.append(read(job_id))
    return json_response({"data": documents, "has_more": len(ids) > limit})


def find_job(kind: str, job_id: str) -> Job:
    job = backend().store.job(job_id, owner=g.owner)
    if not job or job.kind != kind:
        raise NotFound(f"There is no such {kind}.")
    return job


def cancel_job(job: Job) -> None:
    backend().store.cancel(job)
    log.info("Asked to cancel.", extra={"job_id": job.id})


def delete_job(job: Job) -> Response:
    backend().store.delete(job)
    log.info("Deleted.", extra={"job_id": job.id})
    return no_content()


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response
