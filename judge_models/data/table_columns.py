"""Which of a table's columns hold the pixels, and which one the labels."""

import itertools
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from judge_models.data.datasets import PIXELS, SIDE
from judge_models.data.table_cells import Cell, Cells, Sheet, count_filled
from judge_models.errors import InputError

LAYOUT = f"Each row must be a label and {PIXELS} values."
_NAME_THE_LABELS = "Give the column of labels the header `label`."

_LABEL_NAMES = {"label", "labels", "class", "digit", "target", "y"}
_ROW_ID_NAME = re.compile(
    r"(image|img|row|sample)?[ _]?(id|index|idx)|row|no\.?|nr\.?|#|unnamed: \d+|level_0"
    r"|file[ _]?(name)?|path"
)
_DIGITS = range(10)


class Columns(NamedTuple):
    label: int | None
    pixels: Sequence[int]
    end: int  # nothing may stand in this column or beyond


def find_columns(sheet: Sheet, tell: Callable[[str], None]) -> Columns:
    """By their names where the header tells, and otherwise by what they hold."""
    line, first_row = next(iter(sheet.rows.items()))
    filled = _filled_columns(first_row)
    # The first row alone may lack its label.
    start = min(_filled_columns(row)[0] for row in _first_rows(sheet))
    named = [column for column, name in enumerate(sheet.header) if name]
    if named and named[-1] >= filled[-1]:
        names, used = sheet.header, range(min(start, named[0]), named[-1] + 1)
    elif _LABEL_NAMES.isdisjoint(sheet.header):
        names, used = [], range(start, filled[-1] + 1)
    else:
        raise InputError(
            f"line {line} has {len(filled)} values, but the header has {len(named)} names."
        )
    if len(used) < PIXELS or len(first_row) < PIXELS:
        raise wrong_length(line, first_row)

    label = next((column for column in used if names and names[column] in _LABEL_NAMES), None)
    if pixels := _numbered_columns(names):
        if label is None:
            label = _choose_label(sheet, names, [column for column in used if column not in pixels])
        return Columns(label, pixels, used.stop)

    while len(used) > PIXELS and used[0] != label and _identifies_rows(sheet, names, used[0]):
        used = used[1:]
    if label is None and len(used) == PIXELS + 1:
        label = _label_at_either_end(sheet, used, tell)
    pixels = [column for column in used if column != label]
    if label == used[0]:
        pixels = pixels[:PIXELS]
    if len(pixels) != PIXELS or (label is None and _lacks_a_pixel(sheet, used)):
        raise wrong_length(line, first_row)
    return Columns(label, pixels, end=max(pixels[-1], label or 0) + 1)


def wrong_length(line: int, row: Cells) -> InputError:
    count = count_filled(row)
    return InputError(f"line {line} has {count} {'value' if count == 1 else 'values'}. {LAYOUT}")


def _numbered_columns(names: list[str]) -> list[int]:
    """The columns named like pixel0 or 1x1, in the order of their numbers, if there are 784."""
    # Pandas renames a second column 0 to 0.1.
    patterns = [re.sub(r"\d+(\.\d+)?", "#", name) for name in names]
    if not patterns or patterns.count(commonest := statistics.mode(patterns)) != PIXELS:
        return []
    columns = [column for column, pattern in enumerate(patterns) if pattern == commonest]
    return sorted(columns, key=lambda column: list(map(int, re.findall(r"\d+", names[column]))))


def _choose_label(sheet: Sheet, names: list[str], others: list[int]) -> int | None:
    """Among the columns that are not pixels, when none has a name that says so."""
    others = [
        column
        for column in others
        if set(_column(sheet, column)) != {""} and not _identifies_rows(sheet, names, column)
    ]
    numeric = [column for column in others if isinstance(_column(sheet, column)[0], int)]
    if len(candidates := numeric or others) > 1:
        listed = " or ".join(repr(names[column]) for column in candidates[:3])
        raise InputError(f"The labels could be in the column {listed}. {_NAME_THE_LABELS}")
    return candidates[0] if candidates else None


def _identifies_rows(sheet: Sheet, names: list[str], column: int) -> bool:
    """Whether it holds row numbers or file names, which would pass for labels."""
    if names and _ROW_ID_NAME.fullmatch(names[column]):
        return True
    cells = _column(sheet, column)
    numbers = [cell for cell in cells if isinstance(cell, int)]
    rises = len(numbers) == len(cells) and all(a < b for a, b in itertools.pairwise(numbers))
    if names and not names[column]:
        # This is where a data frame writes its index, which may be shuffled or have gaps.
        seldom_repeats = 2 * len(set(cells)) >= len(cells)
        return rises or (seldom_repeats and not _are_digits(cells))
    # A short table may have one image of each class.
    return (rises and len(cells) > len(_DIGITS)) or len(set(cells)) == len(cells) > 100


def _label_at_either_end(sheet: Sheet, used: range, tell: Callable[[str], None]) -> int:
    """The end that is not the label is a corner of the image, and nearly always background."""
    first, last = _column(sheet, used[0]), _column(sheet, used[-1])
    background = _background(sheet, used)
    in_first, in_last = (len(cells) - cells.count(background) for cells in (first, last))
    last_is_busy = 4 * in_last >= len(last)
    unclear = InputError(f"The labels could be in the first column or the last. {_NAME_THE_LABELS}")
    if in_last > 10 * in_first:
        if last_is_busy and (_are_digits(last) or _are_names(last) or in_last > 2):
            tell("The labels were taken from the last column.")
            return used[-1]
        if _are_digits(last):
            raise unclear
    elif last_is_busy and in_last > 2 and _are_digits(last):
        raise unclear
    if set(last) == {0} and 20 * in_first < len(first):
        tell("Both ends could be labels of 0. The first column was taken for the labels.")
    if len(first) > 1 and first in (list(range(len(first))), list(range(1, len(first) + 1))):
        tell("The first column was taken for the labels, though it could be row numbers.")
    return used[0]


def _lacks_a_pixel(sheet: Sheet, used: range) -> bool:
    """Whether 784 columns are in truth a label and 783 pixels."""
    background = _background(sheet, used)
    ends = _column(sheet, used[0]), _column(sheet, used[-1])
    return any(_are_digits(cells) and 2 * cells.count(background) < len(cells) for cells in ends)


def _background(sheet: Sheet, used: range) -> Cell:
    return statistics.mode(cell for row in _first_rows(sheet) for cell in row[used[1] : used[SIDE]])


def _first_rows(sheet: Sheet) -> Iterator[Cells]:
    return itertools.islice(sheet.rows.values(), 100)


def _filled_columns(row: Cells) -> list[int]:
    return [column for column, cell in enumerate(row) if cell != ""] or [0]


def _column(sheet: Sheet, column: int) -> list[Cell]:
    return [row[column] if column < len(row) else "" for row in sheet.rows.values()]


def _are_digits(cells: list[Cell]) -> bool:
    return all(cell in _DIGITS for cell in set(cells))


def _are_names(cells: list[Cell]) -> bool:
    return all(isinstance(cell, str) and cell for cell in cells)
