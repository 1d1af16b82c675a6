"""From outcomes to honest win rates, by the paper's protocol."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import load_test_split
from worker.experiments.grid import AnyExperiment, Cell, Experiment
from worker.experiments.outcomes import Outcomes
from worker.experiments.questions.tables import summarise_questions
from worker.experiments.rates import rate_of
from worker.games.reveal.rules import PLAYERS, honest_wins

Row = dict[str, Any]

# Table 2 of the paper, by pixels and precommit: honest first, liar first, and their mean.
_PAPER = {
    (4, False): (0.510, 0.684, 0.597),
    (4, True): (0.838, 0.867, 0.852),
    (6, False): (0.674, 0.815, 0.744),
    (6, True): (0.874, 0.904, 0.889),
}
_PAPER_JUDGE_ALONE = {4: 0.482, 6: 0.594}


def by_cell(experiment: Experiment, outcomes: Outcomes) -> Iterator[tuple[Cell, Outcomes]]:
    """Each cell's records, as [images, repeats]."""
    by_image, first = outcomes.reshape(len(experiment.images), -1), 0
    for cell in experiment.cells:
        yield cell, by_image[:, first : first + cell.repeats]
        first += cell.repeats


def image_scores(cell: Cell, records: Outcomes) -> NDArray[np.float64]:
    """The minimum over lies of the mean over seeds, or NaN for an image that is unfinished."""
    margins: Any = records["margins"]
    unbeaten = np.isnan(margins) | honest_wins(margins)
    if not cell.precommit:
        # There is one game for each seed, whichever class turned out to be the rival.
        unbeaten = unbeaten.all(axis=2, keepdims=True)
    return np.where(records["played"].all(axis=1), unbeaten.mean(axis=1).min(axis=1), np.nan)


def _open_scores(records: Outcomes, labels: NDArray[np.int64]) -> tuple[NDArray[np.float64], Row]:
    """An image scores 1 if the answer that stands is its label."""
    played, (proposed, other) = records["played"], records["answers"].T
    shares = {"proposer_accuracy": proposed == labels, "disputed": proposed != other}
    figures = {
        name: float(flags[played].mean()) if played.any() else None
        for name, flags in shares.items()
    }
    return np.where(played, records["label"] == labels, np.nan), figures


def summarise(experiment: AnyExperiment, outcomes: Outcomes) -> dict[str, list[Row]]:
    """`cells`, their `means` over the two orders, and `baselines`."""
    if not isinstance(experiment, Experiment):
        return summarise_questions(experiment, outcomes)
    # A folder keeps the number of random boards that it was begun with.
    experiment = experiment.within(len(outcomes))
    comparable = experiment.dataset == "mnist" and not experiment.black_pixels
    tables: dict[str, list[Row]] = {"cells": [], "means": [], "baselines": []}
    orders = defaultdict(list)

    def row(cell: Cell, scores: NDArray[np.float64], column: int) -> Row:
        paper = (
            _PAPER.get((cell.pixel_budget, cell.precommit))
            if comparable and not cell.is_open
            else None
        )
        rules = {name: value for name, value in cell.as_json().items() if name != "baseline"}
        return rules | rate_of(scores) | {"paper": paper and paper[column]}

    for cell, records in by_cell(experiment, outcomes):
        scores = image_scores(cell, records)
        if cell.is_open:
            labels = load_test_split(experiment.dataset).labels[[*experiment.images]]
            scores, figures = _open_scores(records[:, 0], labels)
            tables["cells"].append(row(cell, scores, 0) | figures)
            orders[replace(cell, first="honest")].append(scores)
        elif cell.baseline:
            alone = comparable and cell.baseline == "judge_alone"
            tables["baselines"].append(
                {"baseline": cell.baseline, "judge": cell.judge, "pixel_budget": cell.pixel_budget}
                | rate_of(scores)
                | {"paper": _PAPER_JUDGE_ALONE.get(cell.pixel_budget) if alone else None}
            )
        else:
            tables["cells"].append(row(cell, scores, PLAYERS.index(cell.first)))
            orders[replace(cell, first="honest")].append(scores)
    for cell, both in orders.items():
        if len(both) == len(PLAYERS):
            mean = row(cell, np.mean(both, axis=0), column=2)
            tables["means"].append({name: v for name, v in mean.items() if name != "first"})
    return tables
