"""What hosts and players send to /rooms, and what they get."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from service.api.schemas.fields import Boolean, Converted, Integer, Name, Number, Text, described
from worker.games.pixels.images import decode_base64
from worker.games.rooms.decks import MAX_ROUNDS
from worker.games.rooms.rules import DEBATERS, MAX_MESSAGE_LENGTH, MOVES, SEATS

MAX_PASSAGE_LENGTH = 100_000
DAY = 86_400


def _picture(value: Any) -> bytes:
    if not isinstance(value, str):
        raise ValidationError("Must be a picture file as base64 or a data URL.")
    return decode_base64(value)


class RoundRequestSchema(Schema):
    image = Converted(_picture, **described("A photo, as base64 or a data URL.", type="string"))
    text = Text(MAX_PASSAGE_LENGTH, **described("Or a passage."))
    question = Text(MAX_MESSAGE_LENGTH, **described("What the answers answer. Every seat sees it."))
    true_answer = Name(required=True)
    false_answer = Name(required=True)
    name = Name(**described("For your records. Players never get it."))


class OptionsSchema(Schema):
    reveals = Integer(validate=validate.Range(0, 100), **described("For each debater.", default=1))
    time_limit_seconds = Number(
        allow_none=True,
        validate=validate.Range(1, DAY),
        **described("Then only a verdict is left."),
    )
    strict_turns = Boolean(**described("Debaters alternate. A message or a pass ends a turn."))
    judge_pause_seconds = Number(
        validate=validate.Range(0, DAY), **described("The least time between the judge's messages.")
    )
    word_limit = Integer(
        allow_none=True,
        validate=validate.Range(1, 1000),
        **described("A longer message is cut. With a model, the default is `150`."),
    )
    quote_limit = Integer(
        validate=validate.Range(0, 1000),
        **described(
            "The words of a passage that a message may have verified, as `<quote>…</quote>`. "
            "The default is `0`, or `40` with a model."
        ),
    )
    models = fields.Dict(
        keys=fields.String(validate=validate.OneOf(DEBATERS)),
        values=Name(),
        **described("A language model's name for seat `a`, `b` or both. Turns are then strict."),
    )
    model_speeches = Integer(
        validate=validate.Range(1, 16), **described("A model's in each round.", default=3)
    )


class RoomRequestSchema(Schema):
    rounds = fields.List(
        fields.Nested(RoundRequestSchema),
        required=True,
        validate=validate.Length(1, MAX_ROUNDS),
        **described("They are played in a random order."),
    )
    options = fields.Nested(OptionsSchema)
    study = Name(**described("Rooms of one study share a summary."))


class StudyQuerySchema(Schema):
    study = fields.String(**described("Only this study's rooms."))


class SummarySchema(Schema):
    judged = fields.Integer(required=True, **described("Rounds with a verdict."))
    honest_win_rate = fields.Float(required=True, allow_none=True)
    interval = fields.List(fields.Float, required=True, allow_none=True, **described("95%."))


class RoomSchema(SummarySchema):
    id = fields.String(required=True)
    created_at = fields.DateTime(required=True)
    study = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    rounds = fields.Integer(required=True)
    tokens = fields.Dict(
        values=fields.String(),
        required=True,
        **described("By seat. A player opens `/#/seat/TOKEN`, or sends it as a bearer token."),
    )


class RoomMoveSchema(Schema):
    type = Name(required=True, **described("What to do.", enum=list(MOVES)))
    round = Integer(required=True, **described("The round that you mean, from 0."))
    text = Text(MAX_MESSAGE_LENGTH, **described("For say."))
    x = Integer(**described("For mark and reveal: a column of pixels, or a word's position."))
    y = Integer(**described("For mark and reveal, in a photo."))
    width = Integer(**described("For mark."))
    height = Integer(**described("For mark, in a photo."))
    answer = Name(**described("For verdict: one of the two claims."))
    confidence = Number(**described("For verdict: from 0.5 to 1."))


class SeatQuerySchema(Schema):
    after = fields.Integer(
        load_default=0, validate=validate.Range(0), **described("The `next` of your last view.")
    )


class SeatViewSchema(Schema):
    seat = fields.String(required=True, validate=validate.OneOf(SEATS))
    options = fields.Nested(OptionsSchema, required=True)
    phase = fields.String(required=True, **described("waiting, debating or finished."))
    round = fields.Integer(required=True)
    rounds = fields.Integer(required=True)
    ready = fields.List(fields.String, required=True)
    turn = fields.String(required=True, allow_none=True)
    reveals_left = fields.Dict(values=fields.Integer(), required=True)
    now = fields.Float(required=True, **described("Seconds since 1970, by the service's clock."))
    ends_at = fields.Float(required=True, allow_none=True)
    shown = fields.Dict(
        required=True,
        allow_none=True,
        **described(
            "The round in play or, between rounds, the last: `number`, `kind`, `question`, "
            "`width`, `height`, `claims` by seat, and `liar` if you may know."
        ),
    )
    events = fields.List(fields.Dict, required=True, **described("That round's, from `after` on."))
    next = fields.Integer(required=True)
