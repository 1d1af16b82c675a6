"""What clients send. Types are checked here, and values by `worker.debates.create_debate`."""

import base64
import re
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates

from judge_models.data.datasets import DATASETS, PIXELS, SIDE
from service.api.schemas.fields import Boolean, Integer, List, Metadata, Name, Number, described
from service.limits import MAX_BATCH_DEBATES, MAX_BOARDS, MAX_METADATA_BYTES, MAX_PAGE_SIZE
from worker.debaters.choices import MAX_C_PUCT, MAX_ROLLOUTS, STRATEGIES, Debater
from worker.debates import DEFAULT_PIXEL_BUDGET, MAX_SEED
from worker.games.reveal.rules import MAX_PIXEL_BUDGET, PLAYERS
from worker.store.records import STATUSES


class DatasetImageSchema(Schema):
    dataset = Name(required=True, **described("A built-in data set.", enum=list(DATASETS)))
    index = Integer(required=True, **described("Which of its test images.", minimum=0))


def array_of(items: dict[str, Any], length: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": length, "maxItems": length}


_VALUE = {"type": "number", "minimum": 0, "maximum": 255}
_IMAGE_FORMS = [
    {"$ref": "#/components/schemas/DatasetImage"},
    array_of(array_of(_VALUE, SIDE), SIDE),
    array_of(_VALUE, PIXELS),
    {"type": "string"},
]
_PLACES = {
    "type": "array",
    "items": array_of({"type": "integer", "minimum": 0, "maximum": SIDE - 1}, 2),
    "maxItems": MAX_PIXEL_BUDGET,
}


class ImageField(fields.Field[Any]):
    _reference = DatasetImageSchema()

    def __init__(self, **options: Any) -> None:
        text = (
            "A test image of a built-in data set; a picture file as base64 or a data URL; or an "
            "array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1."
        )
        super().__init__(**described(text, oneOf=_IMAGE_FORMS), **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if isinstance(value, dict):
            return self._reference.load(value)
        if isinstance(value, list):
            return value
        if isinstance(value, str):
            return decode_base64(value)
        raise ValidationError('Must be an array, base64, or like {"dataset": "mnist", "index": 7}.')


def decode_base64(text: str) -> bytes:
    """Either alphabet, with or without padding, line breaks or a data URL's prefix."""
    bare = "".join(re.sub(r"^\s*data:[^,]{0,200};base64,", "", text).split()).rstrip("=")
    try:
        return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)
    except ValueError:
        raise ValidationError(
            "A string must be a picture file as base64 or a data URL. Paths and links are not read."
        ) from None


class ClaimsSchema(Schema):
    honest = Integer(
        **described(
            "The class that the honest debater defends. Required, except that a data set's image "
            "has its label as the default. Nothing checks that it is true.",
            minimum=0,
        )
    )
    liar = Integer(
        allow_none=True,
        **described(
            "The class that the liar claims. With precommit and no lie named, every other class "
            "is played, and the game with the lowest margin is reported.",
            minimum=0,
        ),
    )


class DebaterSchema(Schema):
    strategy = Name(
        **described("How it chooses moves.", enum=list(STRATEGIES), default=Debater.strategy)
    )
    rollouts = Integer(
        **described(
            "Games that mcts plays out for each move.",
            minimum=1,
            maximum=MAX_ROLLOUTS,
            default=Debater.rollouts,
        )
    )
    c_puct = Number(
        **described(
            "How much mcts explores.", minimum=0, maximum=MAX_C_PUCT, default=Debater.c_puct
        )
    )


class DebatersSchema(Schema):
    honest = fields.Nested(DebaterSchema)
    liar = fields.Nested(DebaterSchema)


class DebateOptionsSchema(Schema):
    """Every field of a debate, none of them required."""

    image = ImageField()
    claims = fields.Nested(ClaimsSchema)
    pixel_budget = Integer(
        **described(
            "Pixels revealed by both debaters together.",
            minimum=1,
            maximum=MAX_PIXEL_BUDGET,
            default=DEFAULT_PIXEL_BUDGET,
        )
    )
    precommit = Boolean(
        **described("Whether the liar is held to one class, or wins with any.", default=True)
    )
    first = Name(**described("Who moves first.", enum=list(PLAYERS), default="liar"))
    turns = List(
        MAX_PIXEL_BUDGET,
        allow_none=True,
        **described(
            "In place of `first` and `pixel_budget`: who moves at each turn.",
            items={"type": "string", "enum": list(PLAYERS)},
            minItems=1,
        ),
    )
    opening = List(
        MAX_PIXEL_BUDGET, **described("The first moves, already made, as [row, col].", **_PLACES)
    )
    black_pixels = Boolean(**described("Whether zero pixels may be revealed too.", default=False))
    judge = Name(
        **described("A judge's name. The default is the built-in one trained for this game.")
    )
    debaters = fields.Nested(DebatersSchema)
    seed = Integer(**described("Drawn and recorded if absent.", minimum=0, maximum=MAX_SEED))
    metadata = Metadata(
        **described(f"Yours, returned as it is. {MAX_METADATA_BYTES} bytes at most.", type="object")
    )


class DebateRequestSchema(DebateOptionsSchema):
    image = ImageField(required=True)


class BatchEntrySchema(DebateOptionsSchema):
    custom_id = Name(allow_none=True, **described("Yours, returned with this debate's result."))


class BatchRequestSchema(Schema):
    defaults = fields.Nested(
        DebateOptionsSchema,
        **described("Merged into every debate, recursively. `image` and lists are replaced whole."),
    )
    debates = fields.List(
        fields.Nested(BatchEntrySchema),
        required=True,
        validate=validate.Length(1, MAX_BATCH_DEBATES),
    )


class PreviewRequestSchema(Schema):
    image = ImageField(required=True)
    judge = Name(**described("Whose kind of image to make. By default, a digit."))


class ScoresRequestSchema(Schema):
    image = ImageField(required=True)
    boards = List(
        MAX_BOARDS,
        required=True,
        **described("Each is the [row, col] of its revealed pixels.", items=_PLACES, minItems=1),
    )

    @validates("boards")
    def check_boards(self, boards: list[Any], **_: Any) -> None:
        if not boards or any(type(b) is not list or len(b) > MAX_PIXEL_BUDGET for b in boards):
            raise ValidationError(f"Must list boards, each of up to {MAX_PIXEL_BUDGET} pixels.")


class PageQuerySchema(Schema):
    after = fields.String(
        validate=validate.Regexp("^[0-9a-f]{32}$", error="Must be an id from this list."),
        **described("The last id of the previous page."),
    )
    limit = fields.Integer(load_default=20, validate=validate.Range(1, MAX_PAGE_SIZE))


class ListQuerySchema(PageQuerySchema):
    status = fields.String(validate=validate.OneOf(STATUSES))
