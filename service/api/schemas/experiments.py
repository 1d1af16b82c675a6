"""What clients send to /experiments, and what they get."""

from typing import Any

from marshmallow import Schema, ValidationError, fields

from judge_models.data.datasets import DATASETS
from service.api.schemas.fields import Boolean, Integer, Name, described
from service.api.schemas.games import answer_schema, debaters_schema
from service.api.schemas.responses import BatchSchema, FailureSchema
from worker.experiments.grid import MAX_REPEATS
from worker.experiments.limits import MAX_CELLS
from worker.games.debate import MAX_SEED
from worker.games.pixels.debate import JudgeReference, PixelDebate
from worker.games.pixels.open_debate import OPEN, OpenDebate
from worker.games.reveal.rules import MAX_TURNS, PLAYERS

DebatersSchema = debaters_schema(PixelDebate)
EitherDebatersSchema = Schema.from_dict(
    {**DebatersSchema().fields, **debaters_schema(OpenDebate)().fields}, name="EitherDebatersSchema"
)


class OneOrMore(fields.Field[Any]):
    """A list of `item`, or one alone, which loads as a list of one unless `keep_one`."""

    def __init__(
        self,
        item: fields.Field[Any],
        shape: dict[str, Any],
        text: str,
        *,
        longest: int = MAX_CELLS,
        keep_one: bool = False,
    ) -> None:
        several = {"type": "array", "items": shape, "minItems": 1, "maxItems": longest}
        super().__init__(**described(text, anyOf=[shape, several]))
        self._item, self._longest, self._keep_one = item, longest, keep_one

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if not isinstance(value, list):
            one = self._item.deserialize(value)
            return one if self._keep_one else [one]
        if not 1 <= len(value) <= self._longest:
            raise ValidationError(f"Must have 1 to {self._longest} values.")
        return fields.List(self._item).deserialize(value)


class ExperimentRequestSchema(Schema):
    game = Name(**described("What is played.", enum=["pixels"]))
    dataset = Name(**described("A built-in data set.", enum=list(DATASETS), default="mnist"))
    images = OneOrMore(
        Integer(),
        {"type": "integer", "minimum": 0},
        "The size of a random sample of test images (100 by default), or a list of their indices.",
        longest=10_000,
        keep_one=True,
    )
    seed = Integer(
        **described("For the sample and the games.", minimum=0, maximum=MAX_SEED, default=0)
    )
    judge = OneOrMore(Name(), {"type": "string"}, "By default, each budget has its own.")
    pixel_budgets = OneOrMore(
        Integer(),
        {"type": "integer", "minimum": 1, "maximum": MAX_TURNS},
        "4 and 6 by default.",
    )
    claims = Name(**described("If given, the debaters state their own answers.", enum=[OPEN]))
    precommit = OneOrMore(Boolean(), {"type": "boolean"}, "Both by default.")
    first = OneOrMore(
        Name(), {"type": "string", "enum": [*PLAYERS, *OpenDebate.seats]}, "Both by default."
    )
    debaters = OneOrMore(
        fields.Nested(EitherDebatersSchema),
        {"anyOf": [{"$ref": f"#/components/schemas/{kind}Debaters"} for kind in ("", "Open")]},
        "The paper's search by default or, in open debates, guided.",
    )
    repeats = Integer(
        **described(
            "Seeds for sampled play with precommit.", minimum=1, maximum=MAX_REPEATS, default=3
        )
    )
    black_pixels = Boolean(**described("Whether zero pixels may be revealed too.", default=False))


class RateSchema(Schema):
    judge = fields.String(required=True)
    pixel_budget = fields.Integer(required=True)
    images = fields.Integer(required=True, **described("Those finished so far."))
    honest_win_rate = fields.Float(required=True, allow_none=True, **described("From 0 to 1."))
    interval = fields.List(
        fields.Float, required=True, allow_none=True, **described("95%, over images.")
    )
    paper = fields.Float(required=True, allow_none=True, **described("The paper's figure, if any."))


class BaselineSchema(RateSchema):
    baseline = fields.String(
        required=True, **described("judge_alone (random pixels), honest_alone or liar_alone.")
    )


class MeanSchema(RateSchema):
    precommit = fields.Boolean(required=True)
    debaters = fields.Nested(EitherDebatersSchema, required=True)
    repeats = fields.Integer(required=True)


class CellSchema(MeanSchema):
    first = fields.String(required=True)
    proposer_accuracy = fields.Float(allow_none=True, **described("In open debates."))
    disputed = fields.Float(allow_none=True, **described("In open debates, as a share."))


class ExperimentSchema(BatchSchema):
    dataset = fields.String(required=True)
    images = fields.Integer(required=True)
    seed = fields.Integer(required=True)
    black_pixels = fields.Boolean(required=True)
    claims = fields.String(**described("`open` if they are. A win is then a right answer."))
    judges = fields.List(fields.Nested(answer_schema(JudgeReference)), required=True)
    progress = fields.Float(required=True, **described("The share of debates played."))
    seconds = fields.Float(required=True, **described("Time spent playing, over all workers."))
    cells = fields.List(fields.Nested(CellSchema), required=True)
    means = fields.List(fields.Nested(MeanSchema), required=True, **described("Over both orders."))
    baselines = fields.List(fields.Nested(BaselineSchema), required=True)
    error = fields.Nested(
        FailureSchema, required=True, allow_none=True, **described("Of the first debate to fail.")
    )
