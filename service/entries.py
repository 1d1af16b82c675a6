"""From a request whose types are right to the entry that is stored."""

from typing import Any

from judge_models.errors import InputError
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.jobs.records import Entry


def entry_from(request: dict[str, Any]) -> Entry:
    options = dict(request)
    labels = {name: options.pop(name) for name in ("metadata", "custom_id") if name in options}
    if "image" not in options:
        raise InputError("Missing data for required field.", field="image")
    if isinstance(options["image"], dict):
        options["image"] = DatasetImage(**options["image"])
    if "claims" in options:
        options["claims"] = Claims(**options["claims"])
    if "debaters" in options:
        sides = {player: Debater(**side) for player, side in options["debaters"].items()}
        options["debaters"] = Debaters(**sides)
    return Entry(create_debate(**options), **labels)
