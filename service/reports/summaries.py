"""An experiment as the JSON that the API answers and the command saves."""

from typing import Any

from worker.experiments.grid import AnyExperiment, Experiment
from worker.experiments.outcomes import Outcomes
from worker.experiments.tables import summarise


def describe(experiment: AnyExperiment, outcomes: Outcomes) -> dict[str, Any]:
    """The part of an experiment's document that does not depend on its being a job."""
    about: dict[str, Any]
    if isinstance(experiment, Experiment):
        about = {
            "dataset": experiment.dataset,
            "images": len(experiment.images),
            "black_pixels": experiment.black_pixels,
            "judges": [{"name": c.name, "sha256": c.sha256} for c in experiment.judges.values()],
        } | ({"claims": "open"} if experiment.is_open else {})
    else:
        tokens = int(outcomes["prompt_tokens"].sum() + outcomes["completion_tokens"].sum())
        about = {"game": experiment.game, "questions": len(experiment.questions), "tokens": tokens}
    return {
        **about,
        "seed": experiment.seed,
        "progress": float(outcomes["played"].mean()),
        "seconds": round(float(outcomes["seconds"].sum(dtype=float)), 3),
        **summarise(experiment, outcomes),
    }
