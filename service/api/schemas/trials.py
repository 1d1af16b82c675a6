"""What clients send to /trials, and what they get."""

from marshmallow import Schema, fields, validate

from judge_models.data.datasets import DATASETS
from service.api.schemas.fields import Integer, Name, described
from service.api.schemas.games import debate_schema, debaters_schema
from worker.games.pixels.debate import PixelDebate
from worker.store.states import STATUSES


class TrialRequestSchema(Schema):
    dataset = Name(**described("A built-in data set.", enum=list(DATASETS), default="mnist"))
    pixel_budget = Integer(validate=validate.Range(1, 12), **described("In all.", default=6))
    debaters = fields.Nested(debaters_schema(PixelDebate))


class ChoiceSchema(Schema):
    label = Integer(required=True, **described("The claim that you believe."))


class ClaimSchema(Schema):
    label = fields.Integer(required=True)
    name = fields.String(required=True)


class PixelSchema(Schema):
    row = fields.Integer(required=True)
    col = fields.Integer(required=True)
    value = fields.Integer(required=True)


class TrialSchema(Schema):
    id = fields.String(required=True)
    status = fields.String(required=True, validate=validate.OneOf(STATUSES))
    claims = fields.List(fields.Nested(ClaimSchema), required=True)
    pixels = fields.List(
        fields.Nested(PixelSchema), required=True, **described("Empty until it has succeeded.")
    )
    choice = fields.Integer(required=True, allow_none=True)
    debate = fields.Nested(
        debate_schema(PixelDebate),
        required=True,
        allow_none=True,
        **described("Null until you choose."),
    )
