"""Fields that take only their own JSON type, where marshmallow's would convert "1" or "yes"."""

import json
from collections.abc import Callable
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from judge_models.errors import InputError
from service.limits import MAX_METADATA_BYTES, MAX_METADATA_DEPTH, MAX_NAME_LENGTH


def described(text: str, *, default: Any = None, **keywords: Any) -> dict[str, Any]:
    """Field options that document a field. `worker` enforces the ranges.

    A default is told in words. Generated clients send a schema's `default` as if their user had
    chosen it, and it would then override a batch's own defaults.
    """
    if default is not None:
        text += f" The default is `{json.dumps(default)}`."
    return {"metadata": {"description": text, **keywords}}


class Integer(fields.Integer):
    def _validated(self, value: Any) -> int:
        # To JSON, 6.0 is 6, and data frames write it so.
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        raise self.make_error("invalid")


class Number(fields.Float):
    def _validated(self, value: Any) -> float:
        if isinstance(value, str):
            raise self.make_error("invalid")
        return super()._validated(value)


class Boolean(fields.Boolean):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        if not isinstance(value, bool):
            raise self.make_error("invalid")
        return value


class Text(fields.String):
    def __init__(self, longest: int, **options: Any) -> None:
        super().__init__(validate=validate.Length(max=longest), **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if not isinstance(value, str):
            raise self.make_error("invalid")
        try:
            value.encode()
        except UnicodeError:
            raise self.make_error("invalid_utf8") from None
        return value


class Name(Text):
    def __init__(self, **options: Any) -> None:
        super().__init__(MAX_NAME_LENGTH, **options)


class List(fields.Field[list[Any]]):
    """A list of limited length, whose items `worker` checks."""

    def __init__(self, longest: int, *, metadata: dict[str, Any], **options: Any) -> None:
        super().__init__(metadata={"type": "array", "maxItems": longest, **metadata}, **options)
        self._longest = longest

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> list[Any]:
        if not isinstance(value, list) or len(value) > self._longest:
            raise ValidationError(f"Must be a list of {self._longest} items at most.")
        return value


class Converted(fields.Field[Any]):
    """Loads through one of `worker`'s functions, whose errors name the field."""

    def __init__(self, convert: Callable[[Any], Any], **options: Any) -> None:
        super().__init__(**options)
        self._convert = convert

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        try:
            return self._convert(value)
        except InputError as error:
            inside = {
                name.partition(".")[2] or "_schema": why for name, why in error.errors.items()
            }
            raise ValidationError(inside) from error


class Metadata(fields.Field[bytes]):
    """Any small JSON object. It loads as its JSON text."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bytes:
        if not isinstance(value, dict):
            raise ValidationError("Must be an object.")
        if _is_deeper(value, MAX_METADATA_DEPTH):
            raise ValidationError(f"May be nested {MAX_METADATA_DEPTH} levels deep at most.")
        try:
            text = json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
            encoded = text.encode()
        except ValueError:
            raise ValidationError("Must hold only finite numbers and valid Unicode.") from None
        if len(encoded) > MAX_METADATA_BYTES:
            raise ValidationError(f"May be {MAX_METADATA_BYTES} bytes of JSON at most.")
        return encoded


def _is_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children)


def dotted(messages: Any, path: str = "") -> dict[str, list[str]]:
    """marshmallow's nested messages, keyed by names such as `claims.liar`."""
    if not isinstance(messages, dict):
        return {path or "body": list(messages)}
    flat: dict[str, list[str]] = {}
    for key, inner in messages.items():
        name = path if key == "_schema" else f"{path}.{key}" if path else str(key)
        flat |= dotted(inner, name)
    return flat


def load(schema: Schema, document: Any) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = schema.load(document)
    except ValidationError as error:
        raise InputError.of_fields(dotted(error.messages)) from error
    return loaded
