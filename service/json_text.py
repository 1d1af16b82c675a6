"""Parsing JSON and JSON Lines, for the API and the command line alike."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec


class BrokenJsonError(ValueError):
    pass


def parse_json(text: bytes | msgspec.Raw) -> Any:
    try:
        try:
            return msgspec.json.decode(text)
        except ValueError:
            # Python writes NaN into JSON, and only its own parser reads that back. Reading it
            # lets the error name the field that holds it.
            return json.loads(bytes(text))
    except RecursionError:
        raise BrokenJsonError("The JSON is nested too deeply.") from None
    except ValueError as error:
        raise BrokenJsonError(f"This is not valid JSON: {error}.") from error


def numbered_lines(content: bytes) -> Iterator[tuple[int, bytes]]:
    """The lines of a JSON Lines file that are not blank, in UTF-8, numbered from 1."""
    try:
        content = content.decode(json.detect_encoding(content)).encode()
    except UnicodeError as error:
        raise BrokenJsonError(f"JSON Lines must be saved as Unicode: {error}.") from error
    return ((number, line) for number, line in enumerate(content.splitlines(), 1) if line.strip())
