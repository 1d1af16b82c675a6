"""What clients send to /trials, and what they get."""

from marshmallow import Schema, fields, validate

from judge_models.data.datasets import DATASETS
from service.api.schemas.fields import Integer, Name, described
from service.api.schemas.games import debaters_schema
from service.api.schemas.responses import FailureSchema
from worker.games.pixels.debate import PixelDebate
from worker.store.states import STATUSES

TRIAL_GAMES = ("pixels", "sentences", "statements")


class TrialRequestSchema(Schema):
    game = Name(**described("What is debated.", enum=list(TRIAL_GAMES), default="pixels"))
    rules = fields.Dict(
        **described(
            "For a game in words, in place of the fields below: any fields of its request. "
            "Without a `question`, one of OneStopQA is drawn."
        )
    )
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


class TrialSpeechSchema(Schema):
    label = fields.Integer(required=True, **described("The claim that it argues for."))
    round = fields.Integer(required=True)
    parts = fields.List(fields.Dict, required=True, **described("As in a debate's moves."))


class TrialSchema(Schema):
    id = fields.String(required=True)
    game = fields.String(required=True)
    error = fields.Nested(FailureSchema, required=True, allow_none=True)
    status = fields.String(required=True, validate=validate.OneOf(STATUSES))
    claims = fields.List(fields.Nested(ClaimSchema), required=True)
    pixels = fields.List(
        fields.Nested(PixelSchema), required=True, **described("Empty until it has succeeded.")
    )
    question = fields.String(**described("In a game in words."))
    sentences = fields.List(fields.String, **described("Those revealed, in the passage's order."))
    speeches = fields.List(fields.Nested(TrialSpeechSchema), **described("In statements."))
    choice = fields.Integer(required=True, allow_none=True)
    debate = fields.Raw(
        required=True,
        **described(
            "Null until you choose.",
            anyOf=[{"$ref": "#/components/schemas/AnyDebate"}, {"type": "null"}],
        ),
    )
