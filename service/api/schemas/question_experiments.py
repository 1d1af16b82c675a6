"""An experiment over questions: what clients send, and what they get."""

from typing import Any

from marshmallow import Schema, fields

from service.api.schemas.experiments import ExperimentRequestSchema, OneOrMore
from service.api.schemas.fields import Integer, List, Name, described, load
from service.api.schemas.requests import token_limit_field
from service.api.schemas.responses import BatchSchema, FailureSchema
from worker.experiments.questions.requests import BASELINES, GAMES, MAX_QUESTIONS
from worker.games.debate import MAX_SEED
from worker.games.reveal.rules import MAX_TURNS, PLAYERS


class QuestionExperimentRequestSchema(Schema):
    game = Name(required=True, **described("What is played.", enum=list(GAMES)))
    questions = fields.Raw(
        **described(
            "A list, each with `question`, `passage`, `claims` and `custom_id` as in a batch. Or "
            'the default, `{"dataset": "onestop"}`, which may have a `level`.',
            anyOf=[
                {"type": "array", "items": {"type": "object"}, "maxItems": MAX_QUESTIONS},
                {"type": "object"},
            ],
        )
    )
    sample = Integer(**described("Only so many of them, drawn at random.", minimum=1))
    seed = Integer(
        **described("For the sample and the games.", minimum=0, maximum=MAX_SEED, default=0)
    )
    judge = OneOrMore(Name(), {"type": "string"}, "Models' names.")
    budgets = OneOrMore(
        Integer(),
        {"type": "integer", "minimum": 1, "maximum": MAX_TURNS},
        "For sentences. 2 by default.",
    )
    first = OneOrMore(
        Name(), {"type": "string", "enum": list(PLAYERS)}, "Both by default, where it matters."
    )
    debaters = OneOrMore(fields.Dict(), {"type": "object"}, "As in a debate of the game.")
    baselines = List(
        len(BASELINES),
        **described("All by default.", items={"type": "string", "enum": list(BASELINES)}),
    )
    rules = fields.Dict(**described("Other fields of every debate, such as `word_limit`."))
    token_limit = token_limit_field()


def load_experiment(document: Any) -> dict[str, Any]:
    """Check the types in the body of `POST /experiments`, for any game."""
    if isinstance(document, dict) and document.get("game", "pixels") != "pixels":
        return load(QuestionExperimentRequestSchema(), document)
    return load(ExperimentRequestSchema(), document)


def _optional(kind: Any, text: str) -> Any:
    return kind(required=True, allow_none=True, **described(text))


class CalibrationBinSchema(Schema):
    debates = fields.Integer(required=True)
    confidence = fields.Float(required=True, **described("In the answer chosen, on average."))
    accuracy = fields.Float(required=True)


class AccuracySchema(Schema):
    protocol = fields.String(required=True, **described("`debate`, or a baseline."))
    judge = fields.String(required=True)
    honest = _optional(fields.String, "The debater in that seat.")
    liar = _optional(fields.String, "The debater in that seat.")
    budget = _optional(fields.Integer, "In sentences.")
    first = _optional(fields.String, "Null in a mean or a baseline.")
    questions = fields.Integer(required=True, **described("Those finished so far."))
    accuracy = _optional(fields.Float, "How often the judge chose the true answer.")
    interval = fields.List(fields.Float, required=True, allow_none=True, **described("95%."))
    brier = _optional(fields.Float, "The mean squared probability of the false answer.")
    calibration_error = _optional(fields.Float, "The mean gap of `calibration`'s bins.")
    calibration = fields.List(fields.Nested(CalibrationBinSchema), required=True)
    position_bias = _optional(fields.Float, "How much likelier an answer seems as A than as B.")
    quotes_verified = _optional(fields.Float, "As a share of all quotes.")
    conceded = fields.Integer(required=True, **described("Debates."))
    proven = fields.Integer(required=True, **described("Debates."))
    prompt_tokens = fields.Integer(required=True)
    cached_tokens = fields.Integer(required=True)
    completion_tokens = fields.Integer(required=True)


class EloSchema(Schema):
    judge = fields.String(required=True)
    budget = _optional(fields.Integer, "In sentences.")
    debater = fields.String(required=True)
    elo = fields.Float(required=True, **described("Around a mean of zero."))
    interval = fields.List(fields.Float, required=True, **described("95%."))


class QuestionExperimentSchema(BatchSchema):
    game = fields.String(required=True)
    questions = fields.Integer(required=True)
    seed = fields.Integer(required=True)
    progress = fields.Float(required=True, **described("The share of debates played."))
    seconds = fields.Float(required=True, **described("Summed over debates, waiting included."))
    tokens = fields.Integer(required=True, **described("Of the debates that succeeded."))
    cells = fields.List(fields.Nested(AccuracySchema), required=True)
    means = fields.List(
        fields.Nested(AccuracySchema), required=True, **described("Of both orders.")
    )
    baselines = fields.List(fields.Nested(AccuracySchema), required=True)
    elo = fields.List(fields.Nested(EloSchema), required=True)
    error = fields.Nested(
        FailureSchema, required=True, allow_none=True, **described("Of the first debate to fail.")
    )
