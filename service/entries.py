"""From a request whose types are right to the entry that is stored."""

from collections.abc import Callable
from typing import Any

from judge_models.catalog import built_in_card
from judge_models.errors import InputError
from judge_models.networks.cards import JudgeCard
from worker.debates import Claims, Debater, Debaters, create_debate
from worker.games.pixels.images import DatasetImage, ImageSource
from worker.store.records import Entry


def entry_from(
    request: dict[str, Any], find_card: Callable[[str], JudgeCard] = built_in_card
) -> Entry:
    options = dict(request)
    labels = {name: options.pop(name) for name in ("metadata", "custom_id") if name in options}
    if "image" not in options:
        raise InputError("Missing data for required field.", field="image")
    options["image"] = image_source(options["image"])
    if "claims" in options:
        options["claims"] = Claims(**options["claims"])
    if "judge" in options:
        options["judge"] = find_card(options["judge"])
    if "debaters" in options:
        options["debaters"] = debaters_from(options["debaters"])
    return Entry(create_debate(**options), **labels)


def debaters_from(sides: dict[str, Any]) -> Debaters:
    return Debaters(**{player: Debater(**side) for player, side in sides.items()})


def image_source(image: Any) -> ImageSource:
    source: ImageSource = DatasetImage(**image) if isinstance(image, dict) else image
    return source
