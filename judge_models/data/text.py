"""The text of a user's file."""

import lzma
from pathlib import Path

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
