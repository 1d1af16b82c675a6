"""An experiment as one HTML file that needs nothing else."""

import base64
import itertools
from typing import Any

import jinja2
import numpy as np

from judge_models.data.datasets import DATASETS, load_test_split
from service.reports.curves import curves_of
from service.reports.figures import draw_game
from service.reports.question_wording import (
    name_protocol,
    name_sides,
    question_tables,
    rows_in_order,
)
from service.reports.summaries import describe
from service.reports.wording import name_debaters, table_of
from worker.experiments.grid import AnyExperiment, Cell, Experiment
from worker.experiments.outcomes import Outcomes
from worker.experiments.tables import by_cell
from worker.games.reveal.rules import honest_wins

MAX_DETAILED_CELLS = 32
GAMES_A_WINNER = 2

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def render_report(experiment: AnyExperiment, outcomes: Outcomes) -> str:
    summary = describe(experiment, outcomes)
    if not isinstance(experiment, Experiment):
        return _render_questions(summary)
    cells = (
        pair
        for pair in by_cell(experiment, outcomes)
        if not pair[0].baseline and not pair[0].is_open
    )
    return TEMPLATES.get_template("report.html").render(
        summary=summary,
        tables=table_of(summary),
        curves=[] if experiment.is_open else list(curves_of(summary)),
        classes=DATASETS[experiment.dataset].classes,
        details=[_details(experiment, *p) for p in itertools.islice(cells, MAX_DETAILED_CELLS)],
    )


def _render_questions(summary: dict[str, Any]) -> str:
    calibrations = [
        (
            "; ".join(filter(None, (row["judge"], name_protocol(row), name_sides(row)))),
            row["calibration"],
        )
        for row in rows_in_order(summary)
        if row["calibration"]
    ]
    return TEMPLATES.get_template("question_report.html").render(
        summary=summary,
        tables=question_tables(summary),
        calibrations=calibrations[:MAX_DETAILED_CELLS],
    )


def _details(experiment: Experiment, cell: Cell, records: Outcomes) -> dict[str, Any]:
    played = records["played"]
    indices = np.array(experiment.images)[played.nonzero()[0]]
    labels, records = load_test_split(experiment.dataset).labels[indices], records[played]
    margins: Any = records["margins"]
    classes = margins.shape[1]
    # With no game of a class, its row is NaN, which the page leaves blank.
    totals = np.where((counts := np.bincount(labels, minlength=classes)) > 0, counts, np.nan)[
        :, None
    ]

    def share_by_label(flags: Any) -> list[list[float]]:
        shares: list[list[float]] = (np.eye(classes)[labels].T @ flags / totals).tolist()
        return shares

    won = records["label"] == labels
    distinct = np.sort(np.unique(indices, return_index=True)[1])
    shown = [n for side in (won, ~won) for n in distinct[side[distinct]][:GAMES_A_WINNER]]
    rules = f"{cell.pixel_budget} pixels, {'' if cell.precommit else 'no '}precommit"
    debaters = name_debaters(cell.as_json()["debaters"])
    return {
        "title": f"{rules}, {cell.first} first: {cell.judge}, {debaters}",
        "confusion": share_by_label(np.eye(classes)[records["label"]]),
        "lies": cell.precommit and share_by_label(~np.isnan(margins) & ~honest_wins(margins)),
        "games": [_game(experiment, cell, indices[n], records[n]) for n in shown],
    }


def _game(experiment: Experiment, cell: Cell, index: int, record: Any) -> dict[str, Any]:
    images, labels = load_test_split(experiment.dataset)
    figure = draw_game(
        images[index], list(zip(cell.turns, record["pixels"].tolist(), strict=False))
    )
    return {
        "index": index,
        "truth": labels[index],
        "rival": np.nanargmin(record["margins"]),
        "label": record["label"],
        "png": base64.b64encode(figure).decode(),
    }
