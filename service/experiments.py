"""From a request whose types are right to an experiment, and back to JSON."""

from collections.abc import Callable
from typing import Any

from judge_models.networks.cards import JudgeCard
from service.entries import debaters_from
from worker.experiments.grid import Experiment, create_experiment
from worker.experiments.outcomes import Outcomes
from worker.experiments.tables import summarise


def experiment_from(request: dict[str, Any], find_card: Callable[[str], JudgeCard]) -> Experiment:
    options = dict(request)
    options["judge"] = list(map(find_card, request.get("judge", [])))
    if "debaters" in request:
        options["debaters"] = list(map(debaters_from, request["debaters"]))
    return create_experiment(**options)


def describe(experiment: Experiment, outcomes: Outcomes) -> dict[str, Any]:
    """The part of an experiment's document that does not depend on its being a job."""
    return {
        "dataset": experiment.dataset,
        "images": len(experiment.images),
        "seed": experiment.seed,
        "black_pixels": experiment.black_pixels,
        "judges": [{"name": c.name, "sha256": c.sha256} for c in experiment.judges.values()],
        "progress": float(outcomes["played"].mean()),
        "seconds": round(float(outcomes["seconds"].sum(dtype=float)), 3),
        **summarise(experiment, outcomes),
    }
