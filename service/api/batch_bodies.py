"""Checking a batch one debate at a time, so that its images are never all in memory as lists."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from marshmallow import Schema
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from judge_models.data.text import decode_text
from judge_models.errors import Faults, InputError
from service.api.batch_defaults import Defaults
from service.api.catalog import catalog
from service.api.schemas.fields import load
from service.api.schemas.requests import token_limit_field
from service.entries import entry_from
from service.json_text import BrokenJsonError, numbered_lines, parse_json
from service.limits import MAX_BATCH_DEBATES, MAX_BODY_BYTES, MIB
from worker.jobs.records import Entry

MAX_ERRORS = 100


class _LimitSchema(Schema):
    token_limit = token_limit_field()


class _Envelope(msgspec.Struct, forbid_unknown_fields=True):
    debates: list[msgspec.Raw]
    defaults: Any = {}
    token_limit: Any = None


def read_json_batch(body: bytes) -> tuple[Iterator[Entry], int | None]:
    """Its debates, and its token limit."""
    try:
        envelope = msgspec.json.decode(body, type=_Envelope)
    except (ValueError, RecursionError):
        envelope = _open_odd_envelope(body)
    limit = load(_LimitSchema(), {"token_limit": envelope.token_limit})["token_limit"]
    return _entries(envelope.debates, envelope.defaults), limit


def read_json_lines_batch(body: bytes) -> Iterator[Entry]:
    numbered = itertools.islice(numbered_lines(decode_text(body)), MAX_BATCH_DEBATES + 1)
    lines = [line for _, line in numbered]
    # A body that does not even begin as a request is malformed as a whole, not in one debate.
    if lines and not re.match(rb'\s*{\s*"', lines[0]):
        _parse_body(lines[0])
    return _entries(list(map(msgspec.Raw, lines)), {})


def _parse_body(body: bytes) -> Any:
    try:
        return parse_json(body)
    except BrokenJsonError as error:
        raise BadRequest(str(error)) from error


def _open_odd_envelope(body: bytes) -> _Envelope:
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
    return _Envelope(**document)


def _entries(debates: list[Any], defaults: Any) -> Iterator[Entry]:
    """Raises at the end if any was bad, so nothing may be stored before all have been read."""
    if len(debates) > MAX_BATCH_DEBATES:
        raise RequestEntityTooLarge(f"A batch may have {MAX_BATCH_DEBATES} debates at most.")
    if not debates:
        raise InputError("A batch needs at least one debate.", field="debates")
    inherited, names = Defaults(defaults), catalog()
    errors: dict[str, list[str]] = {}
    for number, debate in enumerate(debates):
        try:
            yield entry_from(inherited.load_entry(_parse(debate)), names)
        except InputError as error:
            errors |= error.under(f"debates.{number}").errors
            if len(errors) >= MAX_ERRORS:
                break
    if errors := inherited.errors(all_were_read=not errors) or errors:
        raise InputError.of_fields(errors)


def _parse(debate: Any) -> Any:
    if not isinstance(debate, msgspec.Raw):
        return debate
    if len(debate) > MAX_BODY_BYTES:
        raise InputError(f"A debate may be {MAX_BODY_BYTES // MIB} MiB at most.", field="body")
    try:
        return parse_json(debate)
    except BrokenJsonError as error:
        raise InputError(str(error), field="body") from error
