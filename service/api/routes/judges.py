"""/judges"""

from typing import Any

from flask import Response
from werkzeug.exceptions import ServiceUnavailable

from judge_models.errors import InputError
from judge_models.networks.kinds import JUDGES
from service.api.backend import backend
from service.api.jobs import json_response
from service.api.routes.networks import existing_card, network_routes
from service.api.schemas.requests import ScoresRequestSchema
from service.api.schemas.responses import ScoresSchema
from service.limits import MAX_LOGITS
from worker.games.pixels.images import DatasetImage, pixels_at, read_image
from worker.jobs.score_requests import ScoreRequest, request_scores

blueprint = network_routes(JUDGES, "Who decides.")


@blueprint.route("/<name>/scores", methods=["POST"])
@blueprint.arguments(ScoresRequestSchema)
@blueprint.response(200, ScoresSchema)
@blueprint.problems(400, 404, 413, 415, 422, 503)
def score_boards(body: dict[str, Any], name: str) -> Response:
    """Ask a judge for its logits on some boards"""
    card = existing_card(name, JUDGES)
    if len(body["boards"]) > (most := MAX_LOGITS // len(card.classes)):
        raise InputError(f"This judge scores {most} boards at a time.", field="boards")
    if isinstance(body["image"], DatasetImage) and body["image"].dataset != card.dataset:
        raise InputError(f"{name} judges {card.dataset} images.", field="image.dataset")
    image = read_image(body["image"], digit=card.judges_digits).pixels
    boards = [pixels_at(board, field=f"boards.{n}") for n, board in enumerate(body["boards"])]
    asked = ScoreRequest(name, card.sha256, image.tobytes(), boards)
    logits = request_scores(backend().connection, backend().broker, asked)
    if logits is None:
        raise ServiceUnavailable("No worker is free to score the boards.", retry_after=1)
    return json_response({"logits": logits.tolist()})
