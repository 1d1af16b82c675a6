"""Parsing JSON and JSON Lines, for the API and the command line alike."""

import codecs
import json
from collections.abc import Iterator
from typing import Any

import msgspec

from judge_models.data.text import decode_text


class BrokenJsonError(ValueError):
    pass


def parse_json(text: bytes | msgspec.Raw) -> Any:
    try:
        try:
            return msgspec.json.decode(text)
        except ValueError:
            # msgspec reads only UTF-8, and not the NaN that Python writes into JSON. Reading that
            # lets the error name the field that holds it.
            return json.loads(decode_text(bytes(text)))
    except RecursionError:
        raise BrokenJsonError("The JSON is nested too deeply.") from None
    except ValueError as error:
        raise BrokenJsonError(f"This is not valid JSON: {error}.") from error


def numbered_lines(text: str) -> Iterator[tuple[int, bytes]]:
    """The lines of a JSON Lines file that are not blank, in UTF-8, numbered from 1."""
    # A byte order mark is left inside a file that was joined from several.
    lines = (line.removeprefix(codecs.BOM_UTF8) for line in text.encode().splitlines())
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())
