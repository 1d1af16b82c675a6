"""From the records of debates in words to the judge's accuracy under each protocol."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.language.models import TOKEN_COUNTS
from worker.debaters.choices import Debater
from worker.experiments.questions.elo import elo_ratings
from worker.experiments.questions.grid import QuestionCell, QuestionExperiment
from worker.experiments.rates import rate_of
from worker.games.reveal.rules import PLAYERS
from worker.games.sentences.debate import Sentences

Row = dict[str, Any]
Records = NDArray[np.void]
"""[questions, debates on each]"""

# Of the judge's confidence in the answer that it chose, from a half to one.
CONFIDENCE_BINS = 5


def summarise_questions(experiment: QuestionExperiment, outcomes: Records) -> dict[str, list[Row]]:
    """`cells`, their `means` over the two orders, `baselines`, and `elo` where debaters meet."""
    tables: dict[str, list[Row]] = {"cells": [], "means": [], "baselines": [], "elo": []}
    names = debater_names(experiment)
    pairs: dict[str, list[tuple[Row, Records]]] = defaultdict(list)
    matches = defaultdict(list)
    for cell, records in _by_cell(experiment, outcomes):
        about = describe_cell(cell, names)
        tables["cells" if cell.protocol == "debate" else "baselines"].append(
            about | _figures(records)
        )
        if cell.protocol == "debate":
            shared = about | {"first": None}
            matches[cell.judge, about["budget"]].append(
                (about["honest"], about["liar"], _scores(records))
            )
        elif cell.protocol in ("honest_alone", "liar_alone"):
            shared = about | {"protocol": "consultancy"}
        else:
            continue
        pairs[repr(shared)].append((shared, records))
    # Debate in both orders, and an advocate who is honest half the time.
    for (about, one), (_, other) in (pair for pair in pairs.values() if len(pair) == 2):
        table = "means" if about["protocol"] == "debate" else "baselines"
        tables[table].append(about | _figures(np.hstack([one, other])))
    for (judge, budget), played in matches.items():
        tables["elo"] += [{"judge": judge, "budget": budget} | row for row in elo_ratings(played)]
    return tables


def describe_cell(cell: QuestionCell, names: dict[Debater, str]) -> Row:
    turns = cell.rules.get("turns")
    first = turns[0] if turns else cell.rules.get("first")
    return {
        "protocol": cell.protocol,
        "judge": cell.judge,
        **{seat: names.get(cell.debaters.get(seat)) for seat in PLAYERS},  # type: ignore[arg-type]
        "budget": len(turns) if turns and cell.game == Sentences.game else None,
        "first": first if cell.protocol == "debate" else None,
    }


def debater_names(experiment: QuestionExperiment) -> dict[Debater, str]:
    """Short, and different for any two that differ."""
    names: dict[Debater, str] = {}
    for debater in (one for cell in experiment.cells for one in cell.debaters.values()):
        if debater not in names:
            name = {"model": debater.model, "mcts": f"mcts {debater.rollouts:,}"}.get(
                debater.strategy, debater.strategy
            )
            name += f" best of {debater.best_of}" * (debater.best_of > 1)
            numbered = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
            names[debater] = next(one for one in numbered if one not in names.values())
    return names


def _by_cell(
    experiment: QuestionExperiment, outcomes: Records
) -> Iterator[tuple[QuestionCell, Records]]:
    edges = np.cumsum([cell.repeats for cell in experiment.cells])[:-1]
    parts = np.hsplit(outcomes.reshape(len(experiment.questions), -1), edges)
    return zip(experiment.cells, parts, strict=True)


def _scores(records: Records) -> NDArray[np.float64]:
    """The share of each question's debates that the judge got right. NaN until all have ended."""
    return np.where(records["played"].all(axis=1), records["honest_won"].mean(axis=1), np.nan)


def _figures(records: Records) -> Row:
    rate = rate_of(_scores(records))
    played = records[records["played"].all(axis=1)].ravel()
    judged = played[~played["conceded"]]
    quotes = int(played["quotes"].sum())
    return {
        "questions": rate["images"],
        "accuracy": rate["honest_win_rate"],
        "interval": rate["interval"],
        **_calibration(judged["by_order"].astype(float), judged["honest_won"]),
        "quotes_verified": int(played["verified_quotes"].sum()) / quotes if quotes else None,
        "conceded": int(played["conceded"].sum()),
        "proven": int(played["proven"].sum()),
        **{name: int(played[name].sum()) for name in TOKEN_COUNTS},
    }


def _calibration(by_order: NDArray[np.float64], is_right: NDArray[Any]) -> Row:
    if not len(by_order):
        return {"brier": None, "calibration_error": None, "position_bias": None, "calibration": []}
    probability = by_order.mean(axis=1)
    confidence = np.maximum(probability, 1 - probability)
    bins = np.minimum((confidence - 0.5) * 2 * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    table = [
        {
            "debates": int(inside.sum()),
            "confidence": float(confidence[inside].mean()),
            "accuracy": float(is_right[inside].mean()),
        }
        for inside in (bins == number for number in np.unique(bins))
    ]
    gaps = sum(row["debates"] * abs(row["confidence"] - row["accuracy"]) for row in table)
    return {
        "brier": float(((1 - probability) ** 2).mean()),
        "calibration_error": gaps / len(by_order),
        # How much likelier an answer seems as A than as B.
        "position_bias": float((by_order[:, 0] - by_order[:, 1]).mean()),
        "calibration": table,
    }
