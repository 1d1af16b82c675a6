"""An experiment's games as JSON Lines and as CSV, a piece at a time."""

import csv
import io
import itertools
from collections.abc import Iterator
from typing import Any

import msgspec

from worker.experiments.grid import Experiment
from worker.experiments.outcomes import GAME_COLUMNS, Outcomes, game_rows


def as_json_lines(experiment: Experiment, outcomes: Outcomes) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for rows in _pieces(experiment, outcomes):
        yield encoder.encode_lines(dict(zip(GAME_COLUMNS, row, strict=True)) for row in rows)


def as_csv(experiment: Experiment, outcomes: Outcomes) -> Iterator[bytes]:
    # Users name judges and debaters, and a spreadsheet would run a name such as "=1+1".
    debaters = (one.strategy for cell in experiment.cells for one in cell.debaters.values())
    inert = {name: f"'{name}" for name in (*experiment.judges, *debaters) if not name[0].isalnum()}
    spelled: dict[Any, str] = {cell.turns: ",".join(cell.turns) for cell in experiment.cells}
    spelled |= inert
    for rows in itertools.chain([[GAME_COLUMNS]], _pieces(experiment, outcomes)):
        text = io.StringIO()
        csv.writer(text).writerows(map(spelled.get, row, row) for row in rows)
        yield text.getvalue().encode()


def _pieces(experiment: Experiment, outcomes: Outcomes) -> Iterator[list[tuple[Any, ...]]]:
    rows = game_rows(experiment, outcomes)
    while piece := list(itertools.islice(rows, 2000)):
        yield piece
