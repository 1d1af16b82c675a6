"""An experiment as the JSON that the API answers and the command saves."""

from typing import Any

from worker.experiments.grid import Experiment
from worker.experiments.outcomes import Outcomes
from worker.experiments.tables import summarise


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
