"""/images"""

from typing import Any

from flask import Response

from judge_models.data.datasets import SIDE
from service.api.catalog import find_card
from service.api.jobs import json_response
from service.api.openapi import Blueprint
from service.api.schemas.requests import PreviewRequestSchema
from service.api.schemas.responses import PreviewSchema
from worker.games.pixels.images import DatasetImage, read_image
from worker.games.pixels.requests import claim_for

blueprint = Blueprint("images", __name__, url_prefix="/images", description="What is debated.")


@blueprint.route("/preview", methods=["POST"])
@blueprint.arguments(PreviewRequestSchema)
@blueprint.response(200, PreviewSchema)
@blueprint.problems(400, 413, 415, 422, 503)
def preview_image(body: dict[str, Any]) -> Response:
    """See the 28x28 image that a debate would use

    Nothing is stored.
    """
    card, source = find_card(body["judge"]) if "judge" in body else None, body["image"]
    pixels, notes, label = read_image(source, digit=not card or card.judges_digits)
    if card and isinstance(source, DatasetImage) and source.dataset == card.dataset:
        label = claim_for(label, card)
    return json_response(
        {"image": pixels.reshape(SIDE, SIDE).tolist(), "image_notes": notes, "label": label}
    )
