"""Reading request bodies, whole and within their limits."""

from typing import Any, NoReturn

from flask import Request, g, request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType

from judge_models.errors import InputError
from service.json_text import BrokenJsonError, parse_json
from service.limits import MAX_BODY_BYTES, MIB
from service.schemas.fields import dotted

JSON, JSON_LINES = "application/json", "application/x-ndjson"


def read_body(*media_types: str, limit: int = MAX_BODY_BYTES) -> bytes:
    if request.mimetype not in media_types:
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


class Parser(FlaskParser):
    """webargs' parser, less lenient. It leaves the parsed body in `g.document`."""

    def load_json(self, req: Request, schema: Schema) -> Any:
        try:
            g.document = parse_json(read_body(JSON))
        except BrokenJsonError as error:
            raise BadRequest(str(error)) from error
        return g.document

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> NoReturn:
        (messages,) = error.messages_dict.values()
        raise InputError.of_fields(dotted(messages))
