"""The header and the cells of a table, from CSV as any program writes it, or from ARFF."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge_models.data.datasets import PIXELS, SIDE
from judge_models.errors import InputError

# A whole number is an int, and an empty cell is "".
Cell = int | float | str
Cells = tuple[Cell, ...]

_MAX_PARSED_CELLS = 2**16
_ARFF_START = re.compile(r"(?:\s|%.*)*+@relation\b", re.IGNORECASE)
_ARFF_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('.*?'|".*?"|[^\s{]+)""", re.IGNORECASE)


class Sheet(NamedTuple):
    header: list[str]  # in lower case, or empty if there is none
    rows: dict[int, Cells]  # by line, from 1


def read_sheet(text: str) -> Sheet:
    return _read_arff(text) if _ARFF_START.match(text) else _read_csv(text)


def _read_csv(text: str) -> Sheet:
    header: Cells = ()
    rows: dict[int, Cells] = {}
    for line, row in _split(_lines(text), _find_separator(text), quote='"'):
        if rows or not _is_heading(row):
            # Files that were joined end to end repeat their header.
            if row != header:
                rows[line] = row
        elif count_filled(row) >= PIXELS // 2:
            header = row
    return Sheet([str(name).lower().lstrip("# ") or str(name) for name in header], rows)


def _read_arff(text: str) -> Sheet:
    header = []

    def data_only(line: str) -> str:
        if attribute := _ARFF_ATTRIBUTE.match(line):
            header.append(attribute[1].strip("'\"").lower())
        if line.lstrip().startswith("{"):
            raise InputError("It is sparse ARFF. Save it as dense ARFF, or as CSV.")
        # Left blank, and not left out, so that lines keep their numbers.
        return "" if line.lstrip().startswith(("@", "%")) else line.replace('"', "'")

    return Sheet(header, dict(_split(map(data_only, _lines(text)), ",", quote="'")))


def _lines(text: str) -> Iterator[str]:
    # StringIO would take four bytes a character.
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def _find_separator(text: str) -> str:
    longest = max(itertools.islice(_lines(text[: 2**20]), 100), key=len, default="")
    # A comma comes last, because where it is not the separator it can be the decimal mark.
    return next((mark for mark in "\t;|," if longest.count(mark) >= SIDE - 1), " ")


def _split(lines: Iterable[str], separator: str, *, quote: str) -> Iterator[tuple[int, Cells]]:
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    parse = _ParsedCells().__getitem__
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield reader.line_num, tuple(map(parse, row))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV: {error}.") from error


class _ParsedCells(dict[str, Cell]):
    """A table has few distinct cells, and a dict finds one twice as fast as `lru_cache` does."""

    def __missing__(self, text: str) -> Cell:
        cell = _parse_cell(text)
        if len(self) < _MAX_PARSED_CELLS:
            self[text] = cell
        return cell


def _parse_cell(cell: str) -> Cell:
    """No pixel or label reaches a thousand, so a comma can only be a decimal mark."""
    # A byte order mark is left inside a file that was joined from several.
    cell = cell.replace("\ufeff", "").strip()
    try:
        value = float(cell.replace(",", "."))
        return int(value) if value == int(value) else value
    except (ValueError, OverflowError):
        return cell


def _is_heading(row: Cells) -> bool:
    """A title or a header, as opposed to a row of data with a mistake in it."""
    words = sum(isinstance(cell, str) and cell != "" for cell in row)
    if count_filled(row) < PIXELS // 2:
        return words > 0
    # Data frames number their columns when these have no names.
    return words > count_filled(row) // 2 or set(row).issuperset(range(1, PIXELS))


def count_filled(row: Cells) -> int:
    return len(row) - row.count("")
