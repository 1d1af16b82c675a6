"""What clients send, other than debates. Types are checked here, and values by `worker`."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates

from service.api.schemas.fields import Integer, List, Name, described
from service.api.schemas.games import request_field
from service.limits import MAX_BOARDS, MAX_PAGE_SIZE
from worker.games.fields import MAX_SAFE_INTEGER, fields_of
from worker.games.pixels.requests import PLACE, PixelRequest
from worker.games.reveal.rules import MAX_TURNS
from worker.store.states import STATUSES

_IMAGE = fields_of(PixelRequest)["image"]
_PLACES = {"type": "array", "items": PLACE, "maxItems": MAX_TURNS}


class PersonsMoveSchema(Schema):
    turn = Integer(required=True, **described("The number of moves before this one.", minimum=0))
    move = fields.Raw(
        required=True, **described("As its game has it. A pixel is `row * 28 + col`.")
    )


class PreviewRequestSchema(Schema):
    image = request_field(_IMAGE, required=True)
    judge = Name(**described("Whose kind of image to make. By default, a digit."))


class ScoresRequestSchema(Schema):
    image = request_field(_IMAGE, required=True)
    boards = List(
        MAX_BOARDS,
        required=True,
        **described("Each is the [row, col] of its revealed pixels.", items=_PLACES, minItems=1),
    )

    @validates("boards")
    def check_boards(self, boards: list[Any], **_: Any) -> None:
        if not boards or any(type(b) is not list or len(b) > MAX_TURNS for b in boards):
            raise ValidationError(f"Must list boards, each of up to {MAX_TURNS} pixels.")


class PageQuerySchema(Schema):
    after = fields.String(
        validate=validate.Regexp("^[0-9a-f]{32}$", error="Must be an id from this list."),
        **described("The last id of the previous page."),
    )
    limit = fields.Integer(load_default=20, validate=validate.Range(1, MAX_PAGE_SIZE))


class ListQuerySchema(PageQuerySchema):
    status = fields.String(validate=validate.OneOf(STATUSES))


class DebatesQuerySchema(ListQuerySchema):
    after = fields.String(
        validate=validate.Regexp(
            "^[0-9a-f]{32}-[0-9]{1,9}$", error="Must be an id from this list."
        ),
        **described("The last id of the previous page."),
    )


class GamesQuerySchema(PageQuerySchema):
    status = fields.String(
        validate=validate.OneOf(["succeeded"]), **described("Only such debates have games.")
    )
    after = fields.String(
        validate=validate.Regexp("^[0-9]{1,9}-[0-9]{1,9}$", error="Must be an id from this list."),
        **described("The last id of the previous page."),
    )


class RejudgeSchema(Schema):
    judge = Name(required=True, **described("The judge or the language model that decides now."))


TOKEN_LIMIT = "For the whole job. A debate fails if it would take the job past this many tokens."


def token_limit_field() -> Integer:
    limits = validate.Range(1, MAX_SAFE_INTEGER)
    return Integer(allow_none=True, validate=limits, **described(TOKEN_LIMIT))
