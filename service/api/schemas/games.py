"""Each game's request and answer, made from the described fields of its dataclasses."""

import dataclasses
import typing
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from marshmallow import Schema, fields

from judge_models.errors import InputError
from service.api.schemas.fields import (
    Boolean,
    Converted,
    Integer,
    List,
    Metadata,
    Name,
    Number,
    Text,
    described,
    load,
)
from service.api.schemas.responses import FailureSchema, JobSchema
from service.documents import shown_fields
from service.limits import MAX_METADATA_BYTES
from worker.debaters.choices import PERSON, Debater, Debaters
from worker.games.debate import Debate
from worker.games.fields import (
    MAX_LENGTH,
    REQUIRED,
    Field,
    fields_of,
    is_union,
    item_kind,
    once_per_class,
)
from worker.games.registry import DEFAULT_GAME, all_variants, game_of

Fields = dict[str, Any]

_JSON_TYPES = {int: "integer", float: "number", bool: "boolean", str: "string"}


def game_named_in(request: Any, defaults: Mapping[str, Any] = MappingProxyType({})) -> type[Debate]:
    if not isinstance(request, dict):
        raise InputError("Must be an object.", field="body")
    given = {**defaults, **request}
    return game_of(given.get("game", DEFAULT_GAME), given.get("claims"))


def load_request(document: Any) -> dict[str, Any]:
    """Check the types in the body of `POST /debates`. Its game checks the values."""
    return load(request_schema(game_named_in(document)), document)


@once_per_class
def request_schema(game: type[Debate]) -> Schema:
    return _schema(game, "DebateRequest", _request_fields(game, are_required=True))()


@once_per_class
def options_schema(game: type[Debate]) -> Schema:
    """Every field of a request, none of them required."""
    return _schema(game, "DebateOptions", _request_fields(game))()


@once_per_class
def batch_entry_schema(game: type[Debate]) -> Schema:
    custom_id = Name(allow_none=True, **described("Yours, returned with this debate's result."))
    return _schema(game, "BatchEntry", _request_fields(game) | {"custom_id": custom_id})()


@once_per_class
def debate_schema(game: type[Debate]) -> Schema:
    details = typing.get_type_hints(game.details)["return"]
    return _schema(
        game,
        "Debate",
        {
            **JobSchema().fields,
            "custom_id": fields.String(allow_none=True, **described("Only in a batch.")),
            "game": _game_field(game, required=True),
            "request": fields.Nested(
                options_schema(game), required=True, **described("With every default filled in.")
            ),
            **(_answer_fields(details) if dataclasses.is_dataclass(details) else {}),
            **_answer_fields(game.transcript_type),
            "error": fields.Nested(FailureSchema, required=True, allow_none=True),
        },
    )()


@once_per_class
def debaters_schema(game: type[Debate]) -> type[Schema]:
    strategies = ", ".join(f"`{name}`" for name in (*game.strategies, PERSON))
    text = f"How it chooses moves: {strategies} (in a single debate), or a plug-in's name."
    own = {name: request_field(fields_of(Debater)[name]) for name in game.debater_options}
    debater = _schema(
        game, "Debater", {"strategy": Name(**described(text, default=game.strategies[0])), **own}
    )
    return _schema(game, "Debaters", {seat: fields.Nested(debater) for seat in game.seats})


def any_game(schema_of: Callable[[type[Debate]], Schema]) -> dict[str, Any]:
    """In JSON Schema."""
    return {"anyOf": [schema_of(game) for game in all_variants()]}


def request_field(field: Field, *, required: bool = False) -> Any:
    kind, limits = field.json_kind, field.keywords
    shows_default = field.default is not REQUIRED and not dataclasses.is_dataclass(kind)
    keywords = {name: list(v) if isinstance(v, tuple) else v for name, v in limits.items()}
    if item_kind(kind):
        keywords = _json_schema(kind) | keywords
    options = described(field.text, default=field.default if shows_default else None, **keywords)
    options |= {"required": required, "allow_none": field.may_be_none}
    if field.from_json:
        return Converted(field.from_json, **options)
    if dataclasses.is_dataclass(kind):
        return fields.Nested(object_schema(kind), **options)
    if item_kind(kind):
        return List(limits.get("maxItems", MAX_LENGTH), **options)
    if kind is str:
        return Text(limits.get("maxLength", MAX_LENGTH), **options)
    return {int: Integer, float: Number, bool: Boolean}.get(kind, fields.Raw)(**options)


@once_per_class
def object_schema(kind: Any) -> type[Schema]:
    """For a dataclass inside a request."""
    own = {
        name: request_field(field, required=field.default is REQUIRED)
        for name, field in fields_of(kind).items()
    }
    return Schema.from_dict(own, name=f"{kind.__name__}Schema")


@once_per_class
def answer_schema(kind: Any) -> type[Schema]:
    """For a dataclass inside an answer."""
    return Schema.from_dict(_answer_fields(kind), name=f"{kind.__name__}Schema")


def _request_fields(game: type[Debate], *, are_required: bool = False) -> Fields:
    made = {"game": _game_field(game, required=are_required and game.game != DEFAULT_GAME)}
    for name, field in fields_of(game.request_type()).items():
        if field.kind is Debaters:
            made[name] = fields.Nested(debaters_schema(game), **described(field.text))
        else:
            made[name] = request_field(field, required=are_required and field.default is REQUIRED)
    text = f"Yours, returned as it is. {MAX_METADATA_BYTES} bytes at most."
    return made | {"metadata": Metadata(**described(text, type="object"))}


def _game_field(game: type[Debate], *, required: bool) -> Any:
    return Name(required=required, **described(summary_of(game), enum=[game.game]))


def summary_of(game: type[Debate]) -> str:
    return (game.__doc__ or "").partition("\n")[0]


def _answer_fields(kind: Any) -> Fields:
    made: Fields = {}
    for field in map(fields_of(kind).__getitem__, shown_fields(kind)):
        options: Fields = {"required": True, "allow_none": field.may_be_none}
        if dataclasses.is_dataclass(field.kind):
            made[field.name] = fields.Nested(
                answer_schema(field.kind), **options, **described(field.text)
            )
        elif dataclasses.is_dataclass(item := item_kind(field.kind)):
            items = fields.Nested(answer_schema(item))
            made[field.name] = fields.List(items, **options, **described(field.text))
        else:
            made[field.name] = fields.Raw(
                **options, **described(field.text, **_json_schema(field.kind))
            )
    return made


def _json_schema(kind: Any) -> dict[str, Any]:
    if item := item_kind(kind):
        return {"type": "array", "items": _json_schema(item)}
    if typing.is_typeddict(kind):
        hints = typing.get_type_hints(kind).items()
        return {"type": "object", "properties": {name: _json_schema(one) for name, one in hints}}
    if is_union(kind):
        return {"anyOf": list(map(_json_schema, typing.get_args(kind)))}
    return {"type": _JSON_TYPES[kind]} if kind in _JSON_TYPES else {}


def _schema(game: type[Debate], name: str, own: Fields) -> type[Schema]:
    """The default game's schemas have no prefix."""
    prefix = "" if game.game == DEFAULT_GAME else game.game.title()
    return Schema.from_dict(own, name=f"{game.variant.title()}{prefix}{name}Schema")
