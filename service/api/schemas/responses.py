"""What clients get, other than debates."""

from typing import Any

from marshmallow import Schema, fields, validate

from judge_models.data.datasets import SIDE
from service.api.schemas.fields import described
from worker.games.pixels.images import array_of
from worker.store.states import STATUSES


def _integer(text: str = "", **options: Any) -> fields.Integer:
    return fields.Integer(required=True, **(described(text) if text else {}), **options)


def _text(text: str = "", **options: Any) -> fields.String:
    return fields.String(required=True, **(described(text) if text else {}), **options)


def _list(item: Any, text: str) -> fields.List[Any]:
    return fields.List(item, required=True, **described(text))


def _one(schema: type[Schema], **options: Any) -> fields.Nested:
    return fields.Nested(schema, required=True, **options)


_IMAGE = array_of(array_of({"type": "integer"}, SIDE), SIDE)


class ProblemSchema(Schema):
    type = _text()
    title = _text()
    status = _integer()
    detail = _text()
    errors = fields.Dict(
        values=fields.List(fields.String()),
        required=True,
        **described("Messages for each bad field, by names such as `debates.3.claims.liar`."),
    )


class FailureSchema(Schema):
    title = _text()
    detail = _text()


class JobSchema(Schema):
    id = _text()
    status = _text(validate=validate.OneOf(STATUSES))
    created_at = fields.DateTime(required=True)
    started_at = fields.DateTime(required=True, allow_none=True)
    finished_at = fields.DateTime(required=True, allow_none=True)


class CountsSchema(Schema):
    total = _integer()
    queued = _integer()
    running = _integer("Held by a worker, which takes about a second's worth at a time.")
    succeeded = _integer()
    failed = _integer()
    canceled = _integer()


class BatchSchema(JobSchema):
    counts = _one(CountsSchema)


class GameSchema(Schema):
    name = _text("What a request gives as its `game`.")
    description = _text()
    seats = _list(fields.String, "The keys of `debaters`, and the values of `player` and `winner`.")
    strategies = _list(fields.String, "Its own, of which the first is the default.")
    plug_ins = _list(fields.String, "The other strategies that workers offer, for any game.")


class ModelSchema(Schema):
    name = _text("What a request gives as a `judge` or a debater's `model`.")


class JudgeSchema(Schema):
    name = _text()
    sha256 = _text("Of the judge's file.")
    architecture = _text()
    dataset = _text("The data set that it was trained on.")
    classes = _list(fields.String, "Their names. A claim is an index into this list.")
    pixel_budgets = _list(fields.Integer, "The budgets that it was trained for.")
    black_pixels = fields.Boolean(
        required=True, **described("Whether it was trained on zero pixels too.")
    )
    accuracy = fields.Dict(
        values=fields.Float(),
        required=True,
        **described("From 0 to 1, on test images, by number of random pixels revealed."),
    )
    training = fields.Dict(required=True, **described("How it was trained."))


class PreviewSchema(Schema):
    image = fields.Raw(required=True, **described("What would be debated.", **_IMAGE))
    image_notes = _list(fields.String, "What was done to the image that was sent.")
    label = _integer("A test image's class, as the judge numbers it.", allow_none=True)


class ScoresSchema(Schema):
    logits = _list(fields.List(fields.Float), "For each board, one a class.")


class HealthSchema(Schema):
    status = _text()


def list_of(item: type[Schema]) -> type[Schema]:
    return Schema.from_dict(
        {
            "data": fields.List(fields.Nested(item), required=True),
            "has_more": fields.Boolean(required=True),
        },
        name=item.__name__.replace("Schema", "ListSchema"),
    )
