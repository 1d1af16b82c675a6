"""Reading a file of debates: JSON Lines, or MNIST as CSV."""

import csv
import io
import json
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from judge_models.datasets import PIXELS
from judge_models.errors import InputError
from service.json_text import BrokenJsonError, numbered_lines, parse_json

LABEL_NAMES = {"label", "labels", "class", "digit", "target", "y"}
LAYOUT = f"Each row must be a label and then {PIXELS} values."


class Line(NamedTuple):
    number: int  # in the file, from 1
    debate: bytes  # as JSON


def read_debates(
    path: Path, *, has_default_label: bool = False, tell: Callable[[str], None] = lambda _: None
) -> list[Line]:
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError(f"{path} is a workbook or an archive. Save it as CSV, or unpack it.")
    # A table's words are only ever its titles, so a letter in another encoding does no harm.
    text = content.decode(json.detect_encoding(content), errors="replace")
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip()[:1] == "{"
    try:
        lines = list(_read_json_lines(content) if is_json else _read_table(text))
    except (InputError, BrokenJsonError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from error
    if not lines:
        raise InputError(f"{path} has no debates. It must be JSON Lines, or CSV. {LAYOUT}")
    return lines


def _read_json_lines(content: bytes) -> Iterator[Line]:
    for number, line in numbered_lines(content):
        try:
            parse_json(line)
        except BrokenJsonError as error:
            raise InputError(f"line {number}: {error} Put one debate on each line.") from error
        yield Line(number, line)


def _read_table(text: str) -> Iterator[Line]:
    # A comma comes last, because where it is not the separator it can be the decimal mark.
    separator = next((mark for mark in "\t;|," if text.count(mark) >= PIXELS - 1), " ")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    columns: _Columns | None = None
    header: list[str] = []
    labels, last_pixels, count = set(), set(), 0
    for row in reader:
        if not any(map(str.strip, row)):
            continue
        if (columns is None or row == header) and _is_heading(row):
            header = row
            continue
        columns = columns or _find_columns(header, row)
        label, image = _read_row(row, columns, reader.line_num)
        labels.add(label)
        last_pixels.add(image[-1])
        debate = {"custom_id": str(count), "image": image, "claims": {"honest": label}}
        yield Line(reader.line_num, msgspec.json.encode(debate))
        count += 1
    # With the label last, the top left pixel would pass for a label of 0.
    if not header and labels == {0} and 0 < max(last_pixels) < 10:
        raise InputError(f"The labels seem to be in the last column. {LAYOUT}")


def _is_heading(row: list[str]) -> bool:
    """A title or a header, as opposed to a row of data with a mistake in it."""
    cells = [cell.strip() for cell in row if cell.strip()]
    numbers = [_number(cell) for cell in cells]
    if len(cells) < PIXELS // 2:
        return None in numbers
    # Data frames number their columns when these have no names.
    counted = (
        numbers[-2] is not None and numbers[-2] >= PIXELS - 2 and numbers[-3] == numbers[-2] - 1
    )
    return counted or numbers.count(None) > len(cells) // 2


class _Columns(NamedTuple):
    label: int
    pixels: Sequence[int]
    end: int


def _find_columns(header: list[str], first_row: list[str]) -> _Columns:
    names = [name.strip().lower() for name in header] if len(header) > PIXELS else []
    label = next((column for column, name in enumerate(names) if name in LABEL_NAMES), None)
    if label is None:
        # Skip a margin of empty columns, or the row numbers under a data frame's empty corner.
        label = next(column for column, cell in enumerate(names or first_row) if cell.strip())
        if names and sum(map(bool, map(str.strip, first_row))) == PIXELS + 1:
            label = next(column for column, cell in enumerate(first_row) if cell.strip())
    if (pixels := _numbered_columns(names)) and label not in pixels:
        return _Columns(label, pixels, end=max(c for c, name in enumerate(names) if name) + 1)
    if label >= PIXELS:
        return _Columns(label, range(label - PIXELS, label), end=label + 1)
    return _Columns(label, range(label + 1, label + 1 + PIXELS), end=label + 1 + PIXELS)


def _numbered_columns(names: list[str]) -> list[int]:
    """The columns named like pixel0 or 1x1, in the order of their numbers, if there are 784."""
    patterns = [re.sub(r"\d+", "#", name) for name in names]
    if not patterns or patterns.count(commonest := statistics.mode(patterns)) != PIXELS:
        return []
    columns = [column for column, pattern in enumerate(patterns) if pattern == commonest]
    return sorted(columns, key=lambda column: list(map(int, re.findall(r"\d+", names[column]))))


def _read_row(row: list[str], columns: _Columns, line: int) -> tuple[int, list[float]]:
    if len(row) < columns.end or any(map(str.strip, row[columns.end :])):
        filled = sum(map(bool, map(str.strip, row)))
        raise InputError(f"line {line} has {filled} values. {LAYOUT}")
    label = _number(row[columns.label])
    if label is None or label != int(label):
        raise InputError(f"line {line} has the label {row[columns.label]!r}, not a whole number.")
    cells = list(map(row.__getitem__, columns.pixels))
    try:
        return int(label), list(map(int, cells))
    except ValueError:
        pass
    image = []
    for column, cell in zip(columns.pixels, cells, strict=True):
        if (value := _number(cell)) is None:
            raise InputError(f"line {line}, column {column + 1} has {cell!r}, not a number.")
        image.append(value)
    return int(label), image


def _number(cell: str) -> float | None:
    """No pixel or label reaches a thousand, so a comma can only be a decimal mark."""
    try:
        value = float(cell.replace(",", "."))
        return int(value) if value == int(value) else value
    except (ValueError, OverflowError):
        return None
