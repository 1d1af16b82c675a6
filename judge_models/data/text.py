"""The text of a user's file."""

import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chardet

from judge_models.errors import InputError

# Unicode, and what Windows calls "ANSI" in Western Europe and wherever the script is not Latin.
# The other Latin code pages differ in too few letters to be told apart in a short text.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "big5hkscs"),
)
_WORKBOOKS_AND_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")


def decode_text(content: bytes) -> str:
    """Bytes that are not text come out as replacement characters, for the parser to refuse."""
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    return content.decode(found["encoding"] or "utf-8", errors="replace")


def read_text_file(path: Path) -> str:
    """A file named `.xz` is unpacked."""
    content = path.read_bytes()
    if path.suffix.lower() == ".xz":
        try:
            content = lzma.decompress(content)
        except lzma.LZMAError as error:
            raise InputError(f"{path} cannot be unpacked: {error}.") from error
    if content.startswith(_WORKBOOKS_AND_ARCHIVES):
        raise InputError(f"{path} is a workbook or an archive. Save it as CSV, or unpack it.")
    return decode_text(content)


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Objects one after another, however they are spread over lines, or one array of them.

    Each comes with its line or, in an array, its place.
    """
    decoder, place, line = json.JSONDecoder(), 0, 1
    while found := re.compile(r"[^\s\ufeff]").search(text, place):
        line += text.count("\n", place, found.start())
        try:
            row, place = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not valid JSON: {error}.") from error
        yield from enumerate(row, 1) if isinstance(row, list) else [(line, row)]
        line += text.count("\n", found.start(), place)
