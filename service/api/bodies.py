"""Reading request bodies, whole and within their limits."""

import base64
from typing import Any, NoReturn

from flask import Request, g, request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType

from judge_models.errors import Faults, InputError
from service.api.schemas.fields import dotted
from service.json_text import BrokenJsonError, parse_json
from service.limits import MAX_BODY_BYTES, MAX_EXPERIMENT_BYTES, MAX_ROOM_BYTES, MIB

JSON, JSON_LINES, FORM = "application/json", "application/x-ndjson", "multipart/form-data"

_UNUSUAL_BODIES = {
    "debates.create_debate": ([JSON, FORM], MAX_BODY_BYTES),
    "debates.make_move": ([JSON], MIB),
    "experiments.create_experiment": ([JSON], MAX_EXPERIMENT_BYTES),
    "rooms.create_room": ([JSON], MAX_ROOM_BYTES),
    # Anyone may send one of these, with no API key.
    "seats.make_room_move": ([JSON], MIB),
}


def read_body(*media_types: str, limit: int = MAX_BODY_BYTES) -> bytes:
    """With no `media_types`, any will do."""
    if media_types and request.mimetype not in media_types:
        raise UnsupportedMediaType(f"The Content-Type must be {' or '.join(media_types)}.")
    if request.headers.get("Content-Encoding", "identity") != "identity":
        raise UnsupportedMediaType("Send the body without a Content-Encoding.")
    too_large = RequestEntityTooLarge(f"The body may be {limit // MIB} MiB at most.")
    if (request.content_length or 0) > limit:
        raise too_large
    # Werkzeug hands over a body that was cut short, by its limit or by the client, as if whole.
    request.max_content_length = limit + 1
    body = request.get_data()
    if len(body) > limit:
        raise too_large
    if len(body) < (request.content_length or 0):
        raise BadRequest("The body ended before its Content-Length.")
    return body


def read_document() -> Any:
    """The parsed body, which is also left in `g.document`."""
    media_types, limit = _UNUSUAL_BODIES.get(request.endpoint or "", ([JSON], MAX_BODY_BYTES))
    body = read_body(*media_types, limit=limit)
    try:
        g.document = _read_form() if request.mimetype == FORM else parse_json(body)
    except BrokenJsonError as error:
        raise BadRequest(str(error)) from error
    return g.document


class Parser(FlaskParser):
    """webargs' parser, less lenient."""

    def load_json(self, req: Request, schema: Schema) -> Any:
        return read_document()

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> NoReturn:
        (messages,) = error.messages_dict.values()
        raise InputError.of_fields(dotted(messages))


def _read_form() -> Any:
    """The JSON request that a file part `image` and an optional part `request` stand for."""
    request.max_form_memory_size, request.max_form_parts = MAX_BODY_BYTES, 16
    names = [name for parts in (request.files, request.form) for name, _ in parts.items(multi=True)]
    faults = Faults()
    for name in names:
        if name not in ("image", "request") or names.count(name) > 1:
            faults.add(name, "A form has one part `image`, and the other fields in `request`.")
    if "image" not in request.files:
        faults.add("image", "Must be a file part, with a file name.")
    faults.raise_any()
    file = request.files.get("request")
    document = parse_json(
        file.read() if file is not None else request.form.get("request", "{}").encode()
    )
    if not isinstance(document, dict) or "image" in document:
        raise InputError("Must be a JSON object of the fields other than image.", field="request")
    return document | {"image": base64.b64encode(request.files["image"].read()).decode()}
