"""The text of a user's file."""

import chardet

# Unicode, and what Windows calls "ANSI" in Western Europe and wherever the script is not Latin.
# The other Latin code pages differ in too few letters to be told apart in a short text.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "big5hkscs"),
)


def decode_text(content: bytes) -> str:
    """Bytes that are not text come out as replacement characters, for the parser to refuse."""
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    return content.decode(found["encoding"] or "utf-8", errors="replace")
