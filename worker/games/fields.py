"""The fields of requests and transcripts, each described once, on its dataclass.

Python's checks, the API's schemas, openapi.yaml and the command's options are all made from these.
"""

import dataclasses
import functools
import re
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from judge_models.errors import Faults

Function = TypeVar("Function", bound=Callable[..., Any])

REQUIRED: Any = dataclasses.MISSING

# JavaScript, and so many a client, rounds whole numbers beyond this.
MAX_SAFE_INTEGER = 2**53 - 1
# For a field that states no limit of its own.
MAX_LENGTH = 256

_NAMES = {int: "a whole number", float: "a number", bool: "true or false", str: "a string"}


def described(
    text: str,
    *,
    default: Any = REQUIRED,
    replaces: tuple[str, ...] = (),
    from_json: Callable[[Any], Any] | None = None,
    **keywords: Any,
) -> Any:
    """A dataclass field, with what its users need to know.

    `keywords` are JSON Schema's. `minimum`, `maximum`, `enum`, `pattern`, `maxLength` and
    `maxItems` are enforced, and any others are only shown. `replaces` names the fields in whose
    place this one is sent. `from_json` converts a value that JSON gives in another form than
    Python does.
    """
    about = {"text": text, "replaces": replaces, "from_json": from_json, "keywords": keywords}
    return dataclasses.field(default=default, metadata=about)


def derived(*, default: Any) -> Any:
    """A dataclass field that is worked out from the others and stored, but never sent or shown."""
    return dataclasses.field(default=default, metadata={"derived": True})


class Field(NamedTuple):
    name: str
    kind: Any  # its type, less `| None`
    may_be_none: bool
    default: Any
    text: str = ""
    replaces: tuple[str, ...] = ()
    from_json: Callable[[Any], Any] | None = None
    keywords: Mapping[str, Any] = types.MappingProxyType({})

    @property
    def json_kind(self) -> Any:
        """Where Python takes several types, JSON takes the first."""
        return typing.get_args(self.kind)[0] if is_union(self.kind) else self.kind


def is_union(kind: Any) -> bool:
    return typing.get_origin(kind) in (types.UnionType, typing.Union)


def item_kind(kind: Any) -> Any:
    """The type of a list's or a tuple's items, or None for any other type."""
    return typing.get_args(kind)[0] if typing.get_origin(kind) in (list, tuple) else None


def once_per_class(function: Function) -> Function:
    """`functools.cache`, whose own type hints take no dataclass for a key."""
    return typing.cast(Function, functools.cache(function))


@once_per_class
def fields_of(cls: Any) -> dict[str, Field]:
    found, hints = {}, typing.get_type_hints(cls)
    for field in dataclasses.fields(cls):
        if field.metadata.get("derived"):
            continue
        hint = hints[field.name]
        members = typing.get_args(hint) if is_union(hint) else (hint,)
        kinds = tuple(member for member in members if member is not types.NoneType)
        kind = typing.Union[kinds]  # type: ignore[valid-type]  # noqa: UP007
        found[field.name] = Field(
            field.name, kind, kinds != members, field.default, **field.metadata
        )
    return found


def check_fields(
    cls: Any, given: Mapping[str, Any], faults: Faults, path: str = ""
) -> dict[str, Any]:
    """The values that suit `cls`, as its own types. Any others are left out, and go to `faults`."""
    fields, values = fields_of(cls), {}
    for name, value in given.items():
        if not (field := fields.get(name)):
            faults.add(f"{path}{name}", f"Unknown field. These are known: {', '.join(fields)}.")
        elif value is not None or not field.may_be_none:
            faults_before = len(faults.errors)
            value = _convert(field.kind, value, field.keywords, faults, path + name)
            if len(faults.errors) == faults_before:
                values[name] = value
    for name in _required_names(cls):
        if name not in given:
            faults.add(path + name, "Missing data for required field.")
    return values


@once_per_class
def _required_names(cls: Any) -> list[str]:
    return [name for name, field in fields_of(cls).items() if field.default is REQUIRED]


def plain(value: Any) -> Any:
    """NumPy's and torch's values as Python's own, which kernels and JSON need.

    Arrays, ranges and tuples become lists.
    """
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(plain, value)) if isinstance(value, list | tuple | range) else value


def is_unicode(text: str) -> bool:
    """JSON can spell half of a surrogate pair, which cannot be stored."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def _convert(kind: Any, value: Any, limits: Mapping[str, Any], faults: Faults, path: str) -> Any:
    if kind is Any:
        return value
    if kind in _NAMES:
        return _convert_scalar(kind, plain(value), limits, faults, path)
    if dataclasses.is_dataclass(kind):
        return _convert_object(kind, value, faults, path)
    if (item := item_kind(kind)) is None:
        # Its game checks it.
        return value
    items, most = plain(value), limits.get("maxItems", MAX_LENGTH)
    if not isinstance(items, list) or len(items) > most:
        return faults.add(path, f"Must be a list of {most} items at most.")
    each = {"maxLength": limits.get("items", {}).get("maxLength", MAX_LENGTH)}
    converted = (_convert(item, one, each, faults, f"{path}.{n}") for n, one in enumerate(items))
    return typing.get_origin(kind)(converted)


def _convert_object(kind: Any, value: Any, faults: Faults, path: str) -> Any:
    given, faults_before = vars(value) if isinstance(value, kind) else value, len(faults.errors)
    if not isinstance(given, Mapping):
        return faults.add(path, f"Must be a {kind.__name__}, or a dictionary of its fields.")
    values = check_fields(kind, given, faults, f"{path}.")
    return kind(**values) if len(faults.errors) == faults_before else None


def _convert_scalar(
    kind: Any, value: Any, limits: Mapping[str, Any], faults: Faults, path: str
) -> Any:
    if kind is int or kind is float:
        low = limits.get("minimum", -MAX_SAFE_INTEGER)
        high = limits.get("maximum", MAX_SAFE_INTEGER)
        if type(value) in (int, float) and low <= value <= high and kind(value) == value:
            return kind(value)
        bounds = f" from {low}" * ("minimum" in limits) + f" to {high}" * ("maximum" in limits)
        faults.add(path, f"Must be {_NAMES[kind]}{bounds}.")
    elif kind is bool and value in (True, False):
        return bool(value)
    elif type(value) is not kind:
        faults.add(path, f"Must be {_NAMES[kind]}.")
    elif "enum" in limits:
        faults.check_choice(path, value, limits["enum"])
    elif len(value) > (longest := limits.get("maxLength", MAX_LENGTH)):
        faults.add(path, f"May have {longest} characters at most.")
    elif not is_unicode(value):
        faults.add(path, "Must be valid Unicode.")
    elif "pattern" in limits and not re.fullmatch(limits["pattern"], value):
        faults.add(path, f"Must match {limits['pattern']}.")
    return value
