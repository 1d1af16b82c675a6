"""Every error, as an RFC 9457 problem document."""

import json
import logging
from http import HTTPStatus

import redis
from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from judge_models.errors import InputError
from worker.store.connection import ForgetfulError, FormatError
from worker.store.jobs import IdempotencyConflictError

log = logging.getLogger(__name__)

PROBLEM_JSON = "application/problem+json"
# A problem's `type` is this and its kind. Most statuses have only one kind.
_TYPE = "urn:debate-service:problem:"
_KINDS = {
    400: "malformed-request",
    401: "unauthorized",
    403: "forbidden",
    404: "not-found",
    405: "method-not-allowed",
    409: "conflict",
    413: "too-large",
    415: "unsupported-media-type",
    422: "invalid-field",
    429: "too-many-debates",
    503: "no-worker",
}


def answer_errors_as_problems(app: Flask) -> None:
    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        response = _problem(error.code or 500, error.description or "")
        response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
        return response

    @app.errorhandler(InputError)
    def invalid(error: InputError) -> Response:
        return _problem(422, str(error), error.errors)

    @app.errorhandler(IdempotencyConflictError)
    def reused(error: IdempotencyConflictError) -> Response:
        fault = InputError("Was used before with another body.", field="Idempotency-Key")
        return _problem(422, str(fault), fault.errors, kind="idempotency-key-reused")

    @app.errorhandler(redis.RedisError)
    def unavailable(error: redis.RedisError) -> Response:
        log.error("The job store is unavailable: %s", error)
        if isinstance(error, FormatError | ForgetfulError):
            kind, detail = "store-unsuitable", str(error)
        elif isinstance(error, redis.exceptions.OutOfMemoryError):
            kind = "store-full"
            detail = "The job store is full, and nothing was stored. Delete some finished jobs."
        elif isinstance(error, redis.AuthenticationError | redis.exceptions.NoPermissionError):
            kind = "store-unsuitable"
            detail = "The job store refuses this service's account. The service's log says why."
        else:
            kind = "store-unavailable"
            detail = "The job store is not answering. Try again shortly."
        response = _problem(503, detail, kind=kind)
        response.headers["Retry-After"] = "2"
        return response


def _problem(
    status: int, detail: str, errors: dict[str, list[str]] | None = None, *, kind: str = ""
) -> Response:
    document = {
        "type": _TYPE + (kind or _KINDS.get(status, "unexpected")),
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "errors": errors or {},
    }
    return Response(json.dumps(document), status, mimetype=PROBLEM_JSON)
