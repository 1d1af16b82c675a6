"""Checking a batch one debate at a time, so that its images are never all in memory as lists."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from judge_models.data.text import decode_text
from judge_models.errors import Faults, InputError
from service.api.judges import find_card
from service.api.schemas.fields import load
from service.api.schemas.requests import BatchEntrySchema, DebateOptionsSchema
from service.entries import entry_from
from service.json_text import BrokenJsonError, numbered_lines, parse_json
from service.limits import MAX_BATCH_DEBATES, MAX_BODY_BYTES, MIB
from worker.store.records import pack

MAX_ERRORS = 100

_ENTRY, _DEFAULTS = BatchEntrySchema(), DebateOptionsSchema()


class _Envelope(msgspec.Struct, forbid_unknown_fields=True):
    debates: list[msgspec.Raw]
    defaults: Any = {}


def pack_json_batch(body: bytes) -> list[bytes]:
    try:
        envelope = msgspec.json.decode(body, type=_Envelope)
    except (ValueError, RecursionError):
        return _pack(*_open_odd_envelope(body))
    return _pack(envelope.debates, envelope.defaults)


def pack_json_lines_batch(body: bytes) -> list[bytes]:
    numbered = itertools.islice(numbered_lines(decode_text(body)), MAX_BATCH_DEBATES + 1)
    lines = [line for _, line in numbered]
    # A body that does not even begin as a request is malformed as a whole, not in one debate.
    if lines and not re.match(rb'\s*{\s*"', lines[0]):
        _parse_body(lines[0])
    return _pack(list(map(msgspec.Raw, lines)), {})


def _parse_body(body: bytes) -> Any:
    try:
        return parse_json(body)
    except BrokenJsonError as error:
        raise BadRequest(str(error)) from error


def _open_odd_envelope(body: bytes) -> tuple[list[Any], Any]:
    """Parse the whole body, which is slow, to say what is wrong with it and where."""
    document = _parse_body(body)
    if not isinstance(document, dict):
        raise InputError('Must be an object, like {"debates": [...]}.', field="body")
    faults = Faults()
    for name in document.keys() - _Envelope.__struct_fields__:
        faults.add(name, "Unknown field.")
    if not isinstance(document.get("debates"), list):
        faults.add("debates", "Must be a list of debates.")
    faults.raise_any()
    return document["debates"], document.get("defaults", {})


def _pack(debates: list[Any], defaults: Any) -> list[bytes]:
    if len(debates) > MAX_BATCH_DEBATES:
        raise RequestEntityTooLarge(f"A batch may have {MAX_BATCH_DEBATES} debates at most.")
    if not debates:
        raise InputError("A batch needs at least one debate.", field="debates")
    try:
        inherited = load(_DEFAULTS, defaults)
    except InputError as error:
        raise InputError.of_fields(dict(_under("defaults", error))) from error

    packed: list[bytes] = []
    errors: dict[str, list[str]] = {}
    for number, debate in enumerate(debates):
        try:
            document = _parse(debate)
            own = load(_ENTRY, document)
            request = _merge(_without_other_order(inherited, own), own)
            if "metadata" in document and "metadata" in defaults:
                metadata = _merge(defaults["metadata"], document["metadata"], whole=())
                request |= load(_ENTRY, {"metadata": metadata})
            packed.append(pack(entry_from(request, find_card)))
        except InputError as error:
            errors.update(_under(f"debates.{number}", error))
            if len(errors) >= MAX_ERRORS:
                break
    if errors:
        raise InputError.of_fields(errors)
    return packed


def _parse(debate: Any) -> Any:
    if not isinstance(debate, msgspec.Raw):
        return debate
    if len(debate) > MAX_BODY_BYTES:
        raise InputError(f"A debate may be {MAX_BODY_BYTES // MIB} MiB at most.", field="body")
    try:
        return parse_json(debate)
    except BrokenJsonError as error:
        raise InputError(str(error), field="body") from error


def _without_other_order(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """`turns` stands in place of `first` and `pixel_budget`. A debate's own choice prevails."""
    if own.get("turns"):
        return defaults | {"first": None, "pixel_budget": None}
    return defaults | {"turns": None} if "first" in own or "pixel_budget" in own else defaults


def _merge(
    defaults: dict[str, Any], given: dict[str, Any], whole: tuple[str, ...] = ("image",)
) -> dict[str, Any]:
    merged = defaults | given
    for name, value in given.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict) and name not in whole:
            merged[name] = _merge(defaults[name], value, whole=())
    return merged


def _under(path: str, error: InputError) -> Iterator[tuple[str, list[str]]]:
    for field, messages in error.errors.items():
        yield path if field == "body" else f"{path}.{field}", messages
