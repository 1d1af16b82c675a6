"""Reading a table that has an image in each row, such as MNIST as CSV."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge_models.data import emnist
from judge_models.data.table_cells import Cells, Sheet, count_filled, read_sheet
from judge_models.data.table_columns import LAYOUT, Columns, find_columns, wrong_length
from judge_models.errors import InputError

# How ARFF, R, pandas, SQL and spreadsheets write that a value is missing.
_MISSING = re.compile(r"|\?|-?inf|N/?A|n/a|nan|NaN|NULL|null|#[A-Z/0]+[!?]?")


class Table(NamedTuple):
    lines: list[int]  # where the file has each row, from 1
    labels: list[int | str] | None
    images: Iterator[tuple[float, ...]]  # on the file's own scale


def read_table(path: Path, text: str, tell: Callable[[str], None]) -> Table:
    """`text` is the file's. Errors and remarks name the file."""
    try:
        sheet = read_sheet(text)
        if not sheet.rows:
            raise InputError(f"It has no rows of numbers. {LAYOUT}")
        columns = find_columns(sheet, lambda remark: tell(f"{path}: {remark}"))
        _check_pixels(sheet, columns)
        labels = None if columns.label is None else _read_labels(sheet, columns.label)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    pixels = columns.pixels
    if emnist.is_emnist(path):
        emnist.tell_of_transposing(path, tell)
        pixels = [pixels[place] for place in emnist.UPRIGHT_ORDER]
        if labels and (first := emnist.first_label(path, set(labels), tell)):
            labels = [int(label) - first for label in labels]
    return Table(list(sheet.rows), labels, map(operator.itemgetter(*pixels), sheet.rows.values()))


def _check_pixels(sheet: Sheet, columns: Columns) -> None:
    pixels_of = operator.itemgetter(*columns.pixels)
    for line, row in sheet.rows.items():
        if len(row) < columns.end or count_filled(row[columns.end :]):
            raise wrong_length(line, row)
        try:
            # The quickest way to find that they are all numbers.
            sum(pixels_of(row), 0.0)
        except TypeError:
            raise _not_a_number(line, row, columns) from None


def _not_a_number(line: int, row: Cells, columns: Columns) -> InputError:
    column = next(column for column in columns.pixels if isinstance(row[column], str))
    return InputError(f"line {line}, column {column + 1} has {row[column]!r}, not a number.")


def _read_labels(sheet: Sheet, column: int) -> list[int | str] | None:
    """None if they are all missing, as in a test set."""
    cells = {line: row[column] for line, row in sheet.rows.items()}
    counts = Counter(cells.values())
    missing = {cell for cell in counts if _MISSING.fullmatch(str(cell))}
    if missing == counts.keys():
        return None
    has_numbers = any(isinstance(cell, int) for cell in counts)
    labels = []
    for line, label in cells.items():
        if label in missing:
            raise InputError(f"line {line} has no label, only {label!r}.")
        # Digits may have letters or a class `blank` among them, but a word seen once is a slip.
        is_slip = has_numbers and isinstance(label, str) and len(label) > 1 and counts[label] == 1
        if isinstance(label, float) or is_slip:
            raise InputError(f"line {line} has the label {label!r}, not a whole number.")
        if isinstance(label, int) and label < 0:
            raise InputError(f"line {line} has the label {label}, but labels count from 0.")
        labels.append(label)
    return labels
