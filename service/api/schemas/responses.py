"""What clients get. `service.documents` writes these shapes, and the tests hold it to them."""

from typing import Any

from marshmallow import Schema, fields, validate

from judge_models.data.datasets import SIDE
from service.api.schemas.fields import described
from service.api.schemas.requests import DebateOptionsSchema, array_of
from worker.games.reveal.rules import PLAYERS
from worker.store.records import STATUSES


def _integer(text: str = "", **options: Any) -> fields.Integer:
    return fields.Integer(required=True, **(described(text) if text else {}), **options)


def _text(text: str = "", **options: Any) -> fields.String:
    return fields.String(required=True, **(described(text) if text else {}), **options)


def _number(text: str) -> fields.Float:
    return fields.Float(required=True, **described(text))


def _list(item: Any, text: str) -> fields.List[Any]:
    return fields.List(item, required=True, **described(text))


def _one(schema: type[Schema], **options: Any) -> fields.Nested:
    return fields.Nested(schema, required=True, **options)


_IMAGE = array_of(array_of({"type": "integer"}, SIDE), SIDE)
_PLAYER = validate.OneOf(PLAYERS)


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


class MoveSchema(Schema):
    player = _text(validate=_PLAYER)
    row = _integer()
    col = _integer()
    value = _integer("The pixel's grey value.")
    probabilities = _list(fields.Float, "The judge's, one a class, after this move.")


class VerdictSchema(Schema):
    winner = _text(validate=_PLAYER)
    label = _integer("The class that the judge chooses under the rule in force.")
    label_name = _text("That class's name.")
    rival = _integer("The liar's claim or, without precommit, the highest other class.")
    margin = _number("The honest class's logit minus the rival's, on the final board.")
    logits = _list(fields.Float, "One a class.")
    proven = fields.Boolean(
        required=True, **described("True only if this is the winner under perfect play.")
    )


class LieSchema(Schema):
    liar = _integer()
    winner = _text(validate=_PLAYER)
    margin = _number("On that game's final board.")
    proven = fields.Boolean(required=True, **described("As in a verdict, for this lie alone."))


class StatsSchema(Schema):
    judge_calls = _integer("Boards really scored.")
    seconds = _number("Time spent playing.")


class JudgeReferenceSchema(Schema):
    name = _text()
    sha256 = _text("Of the judge's file.")


class FailureSchema(Schema):
    title = _text()
    detail = _text()


class JobSchema(Schema):
    id = _text()
    status = _text(validate=validate.OneOf(STATUSES))
    created_at = fields.DateTime(required=True)
    started_at = fields.DateTime(required=True, allow_none=True)
    finished_at = fields.DateTime(required=True, allow_none=True)


class DebateSchema(JobSchema):
    custom_id = fields.String(allow_none=True, **described("Only in a batch."))
    request = _one(
        DebateOptionsSchema,
        **described("With every default filled in. It has `image` only for a data set's image."),
    )
    image = fields.Raw(
        required=True,
        **described("What was debated.", **_IMAGE),
    )
    image_notes = _list(fields.String, "What was done to the image that was sent.")
    judge = _one(JudgeReferenceSchema)
    moves = _list(
        fields.Nested(MoveSchema),
        "Grows while the debate runs. If the liar chooses its lie, it comes with the verdict.",
    )
    verdict = _one(VerdictSchema, allow_none=True)
    lies = _list(fields.Nested(LieSchema), "If the liar chooses its lie: each one played so far.")
    stats = _one(StatsSchema)
    error = _one(FailureSchema, allow_none=True)


class CountsSchema(Schema):
    total = _integer()
    queued = _integer()
    running = _integer("Held by a worker, which takes about a second's worth at a time.")
    succeeded = _integer()
    failed = _integer()
    canceled = _integer()


class BatchSchema(JobSchema):
    counts = _one(CountsSchema)


class JudgeSchema(JudgeReferenceSchema):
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
