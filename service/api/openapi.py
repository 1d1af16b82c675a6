"""The OpenAPI description."""

from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, TypeVar

import flask_smorest
from flask import Flask, current_app, request
from marshmallow import Schema

from judge_models.errors import Faults
from service.api.bodies import Parser
from service.api.problems import PROBLEM_JSON
from service.api.schemas import games
from service.api.schemas.experiments import ExperimentRequestSchema, ExperimentSchema
from service.api.schemas.question_experiments import (
    QuestionExperimentRequestSchema,
    QuestionExperimentSchema,
)
from service.api.schemas.requests import TOKEN_LIMIT
from service.api.schemas.responses import ProblemSchema
from service.limits import MAX_BATCH_DEBATES, MAX_NAME_LENGTH, MAX_WAIT_SECONDS
from worker.games.pixels.images import DatasetImage
from worker.games.questions.debate import DatasetQuestion

View = TypeVar("View", bound=Callable[..., Any])

PROBLEMS = {
    400: "The body is cut short, or is not JSON.",
    401: "The request lacks a valid API key, or seat's token.",
    403: "A seat may not do this. Or no keys are set, and it comes from another machine or page.",
    404: "There is no such thing, or it belongs to another key.",
    409: "The request conflicts with what is stored.",
    413: "The body or the batch is too large.",
    415: "The body has the wrong Content-Type.",
    422: "A field is invalid, and `errors` names it. Nothing was stored.",
    429: "Too many of your debates are unfinished.",
    503: "The service cannot do this now. Try again.",
}

PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": "`wait=N` holds the answer until the job ends or N seconds pass "
    f"({MAX_WAIT_SECONDS} at most).",
    "schema": {"type": "string"},
}
IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A repeat with the same key and body gets the same job, while it exists.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH},
}
CREATED_HEADERS = {
    "Location": {"description": "Where to poll.", "schema": {"type": "string"}},
    "Retry-After": {"description": "Seconds to wait first.", "schema": {"type": "integer"}},
    "Idempotent-Replayed": {"description": "`true` on a repeat.", "schema": {"type": "string"}},
}
CREATION_PROBLEMS = (400, 413, 415, 422, 429, 503)


def _refuse_stray_parameters() -> None:
    """A filter or a `dry_run` that was ignored would have a client act on the wrong jobs."""
    if not request.query_string:
        return
    known = getattr(current_app.view_functions[request.endpoint or ""], "query_names", ())
    faults = Faults()
    for name, values in request.args.lists():
        if name not in known:
            takes = ", ".join(sorted(known)) or "none"
            faults.add(name or "query", f"Unknown query parameter. This route takes: {takes}.")
        elif len(values) > 1:
            faults.add(name, "May be given only once.")
    faults.raise_any()


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = Parser()

    def __init__(self, *args: Any, checks_query: bool = True, **options: Any) -> None:
        super().__init__(*args, **options)
        if checks_query:
            self.before_request(_refuse_stray_parameters)

    def route(self, rule: str, **options: Any) -> Callable[[View], View]:
        """A view's name is its `operationId`, after which generated clients name their function."""
        register = super().route(rule, **options)

        def decorate(view: View) -> View:
            named: View = self.doc(operationId=options.get("endpoint", view.__name__))(view)
            return register(named)  # type: ignore[no-any-return]

        return decorate

    def query(self, schema: type[Schema]) -> Callable[[View], View]:
        """Pass a route its query's parameters. A route takes no others."""

        def decorate(view: View) -> View:
            parsing: View = self.arguments(schema, location="query")(view)
            parsing.query_names = set(schema().fields)  # type: ignore[attr-defined]
            return parsing

        return decorate

    def problems(self, *statuses: int, **operation: Any) -> Callable[[View], View]:
        """Document the errors that a route can answer with, and anything else in `operation`."""
        statuses += (403,) if operation.get("security") == [] else (401, 403, 422)
        responses = {status: HTTPStatus(status).name for status in sorted(set(statuses))}
        decorator: Callable[[View], View] = self.doc(responses=responses, **operation)
        return decorator


def _list_of(item: str) -> dict[str, Any]:
    page = {"data": {"type": "array", "items": item}, "has_more": {"type": "boolean"}}
    return {"type": "object", "properties": page, "required": list(page)}


def _shapes_of_any_game() -> dict[str, dict[str, Any]]:
    """Each is one of several schemas, which marshmallow has no way to say."""
    merging = "Each debate gets those that its game has. Objects merge, but `image` is replaced."
    entries = {"type": "array", "items": games.any_game(games.batch_entry_schema)}
    return {
        "AnyDebateRequest": games.any_game(games.request_schema),
        "AnyDebate": games.any_game(games.debate_schema),
        "DebateList": _list_of("AnyDebate"),
        "AnyExperimentRequest": {
            "anyOf": [ExperimentRequestSchema, QuestionExperimentRequestSchema]
        },
        "AnyExperiment": {"anyOf": [ExperimentSchema, QuestionExperimentSchema]},
        "GameRow": {"type": "object", "description": "As a line of an experiment's results."},
        "GameRowList": _list_of("GameRow"),
        "ExperimentList": _list_of("AnyExperiment"),
        "BatchRequest": {
            "type": "object",
            "properties": {
                "defaults": games.any_game(games.options_schema) | {"description": merging},
                "debates": entries | {"minItems": 1, "maxItems": MAX_BATCH_DEBATES},
                "token_limit": {"type": "integer", "minimum": 1, "description": TOKEN_LIMIT},
            },
            "required": ["debates"],
            "additionalProperties": False,
        },
    }


class Api(flask_smorest.Api):  # type: ignore[misc]
    DEFAULT_ERROR_RESPONSE_NAME = None

    def __init__(self, app: Flask) -> None:
        app.config.update(
            API_TITLE="debate-service",
            API_VERSION=version("debate-service"),
            API_SPEC_OPTIONS={
                "info": {"description": "The debates of *AI safety via debate*."},
                # Keys are needed only where the server sets them.
                "security": [{"key": []}, {}],
            },
            OPENAPI_VERSION="3.1.0",
            OPENAPI_URL_PREFIX="/",
            OPENAPI_SWAGGER_UI_PATH="/docs",
            OPENAPI_SWAGGER_UI_URL="/docs/",
            OPENAPI_SWAGGER_UI_CONFIG={"validatorUrl": None},
        )
        super().__init__(app)
        components = self.spec.components
        components.security_scheme("key", {"type": "http", "scheme": "bearer"})
        components.security_scheme("seat", {"type": "http", "scheme": "bearer"})
        for kind in (DatasetImage, DatasetQuestion):
            components.schema(kind.__name__, schema=games.object_schema(kind))
        for name, shape in _shapes_of_any_game().items():
            components.schema(name, self.ma_plugin.resolver.resolve_schema_dict(shape))

    def _register_responses(self) -> None:
        """In place of flask-smorest's own errors, which say application/json."""
        for status, description in PROBLEMS.items():
            content = {PROBLEM_JSON: {"schema": ProblemSchema}}
            self.spec.components.response(
                HTTPStatus(status).name, {"description": description, "content": content}
            )
