"""Reading a file of debates: JSON Lines, a JSON array, or a table such as MNIST as CSV."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from judge_models.data.table_columns import LAYOUT
from judge_models.data.tables import Table, read_table
from judge_models.data.text import read_text_file
from judge_models.errors import InputError
from service.json_text import BrokenJsonError, numbered_lines, parse_json

ESTIMATE_SAMPLE = 200


class Line(NamedTuple):
    number: int  # in the file, from 1
    debate: bytes  # as JSON


def read_debates(
    path: Path,
    *,
    has_default_label: bool = False,
    is_open: bool = False,
    tell: Callable[[str], None] = lambda _: None,
) -> list[Line]:
    text = read_text_file(path)
    if not text or text.isspace():
        lines: Iterator[Line] = iter([])
    elif path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r"[\s\[]*{", text):
        lines = _read_json_array(text) if re.match(r"\s*\[", text) else _read_json_lines(text)
    else:
        table = read_table(path, text, tell)
        # In an open debate, nobody is told the label.
        lines = _debates_in(
            table._replace(labels=None) if is_open else table, has_default_label or is_open
        )
    try:
        debates = list(lines)
    except (InputError, BrokenJsonError) as error:
        raise InputError(f"{path}: {error}") from error
    if not debates:
        raise InputError(f"{path} has no debates. It must be JSON Lines, or CSV. {LAYOUT}")
    return debates


def estimate_tokens(lines: list[Line], defaults: dict[str, Any]) -> float:
    """From a sample of the debates in words. A bad one is left for the service to name."""
    in_words = [line for line in lines if b'"question"' in line.debate or "question" in defaults]
    if not in_words:
        return 0
    from service.api.batch_defaults import Defaults
    from service.entries import entry_from
    from worker.games.debate import UNCHECKED

    sample, tokens = in_words[:: 1 + len(in_words) // ESTIMATE_SAMPLE], 0.0
    for line in sample:
        with contextlib.suppress(InputError):
            request = Defaults(defaults).load_entry(parse_json(line.debate))
            tokens += entry_from(request, UNCHECKED).debate.estimate_tokens()
    return tokens * len(in_words) / len(sample)


def _read_json_lines(text: str) -> Iterator[Line]:
    for number, line in numbered_lines(text):
        try:
            parse_json(line)
        except BrokenJsonError as error:
            raise InputError(f"line {number}: {error} Put one debate on each line.") from error
        yield Line(number, line)


def _read_json_array(text: str) -> Iterator[Line]:
    content = text.encode()
    try:
        debates = msgspec.json.decode(content, type=list[msgspec.Raw])
    except (ValueError, RecursionError) as error:
        # This raises an error that names the line, unless the fault is one that Python allows.
        parse_json(content)
        raise InputError("It holds NaN or Infinity, which JSON does not allow.") from error
    number, previous_start, previous_end = 1, 0, 0
    for debate in map(bytes, debates):
        start = content.index(debate, previous_end)
        number += content.count(b"\n", previous_start, start)
        previous_start, previous_end = start, start + len(debate)
        if not debate.startswith(b"{"):
            raise InputError(f'line {number}: The array must hold requests, like {{"image": …}}.')
        yield Line(number, debate)


def _debates_in(table: Table, has_default_label: bool) -> Iterator[Line]:
    if table.labels is None and not has_default_label:
        raise InputError(
            "It has no labels, only pixels and perhaps a row index. "
            "Add a column `label`, or pass --honest to claim one class for every image."
        )
    for row, (line, image) in enumerate(zip(table.lines, table.images, strict=True)):
        debate: dict[str, Any] = {"custom_id": str(row), "image": image}
        if table.labels:
            if isinstance(label := table.labels[row], str):
                raise InputError(f"line {line} has the label {label!r}, not a whole number.")
            debate["claims"] = {"honest": label}
        yield Line(line, msgspec.json.encode(debate))
