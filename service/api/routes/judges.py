"""/judges"""

import io
import re
from typing import Any

from flask import Response, g, request, send_file
from werkzeug.exceptions import Conflict, NotFound, ServiceUnavailable

from judge_models.catalog import BUILT_IN_JUDGES, built_in_card, built_in_path
from judge_models.errors import InputError
from judge_models.networks.cards import JudgeCard, read_judge_file
from service.api.backend import backend
from service.api.bodies import read_body
from service.api.catalog import find_card
from service.api.jobs import json_response
from service.api.openapi import Blueprint
from service.api.schemas.requests import ScoresRequestSchema
from service.api.schemas.responses import JudgeSchema, ScoresSchema, list_of
from service.limits import MAX_JUDGE_BYTES, MAX_JUDGES, MAX_LOGITS
from worker.games.pixels.images import DatasetImage, pixels_at, read_image
from worker.jobs.score_requests import ScoreRequest, request_scores

blueprint = Blueprint("judges", __name__, url_prefix="/judges", description="Who decides.")

JUDGE_NAME = re.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
WEIGHTS = "application/octet-stream"
_FILE = {"type": "string", "format": "binary"}


@blueprint.route("")
@blueprint.response(200, list_of(JudgeSchema))
@blueprint.problems(503)
def list_judges() -> dict[str, Any]:
    """List the built-in judges and your own"""
    added = backend().judges.cards(owner=g.owner)
    return {"data": [*map(built_in_card, BUILT_IN_JUDGES), *added], "has_more": False}


@blueprint.route("/<name>")
@blueprint.response(200, JudgeSchema)
@blueprint.problems(404, 503)
def get_judge(name: str) -> JudgeCard:
    """Describe a judge"""
    return _find(name)


@blueprint.route("/<name>", methods=["PUT"])
@blueprint.response(201, JudgeSchema)
@blueprint.alt_response(200, schema=JudgeSchema, success=True, description="It was there already.")
@blueprint.problems(
    *(400, 404, 409, 413, 415, 422, 503),
    requestBody={"required": True, "content": {WEIGHTS: {"schema": _FILE}}},
)
def add_judge(name: str) -> tuple[JudgeCard, int, dict[str, str]]:
    """Add a judge from a safetensors file

    A name never changes its weights.
    """
    content = read_body(limit=MAX_JUDGE_BYTES)
    if not JUDGE_NAME.fullmatch(name):
        raise InputError(
            "Must be up to 64 letters, digits, dots, hyphens and underscores.", field="name"
        )
    card, _ = read_judge_file(name, content)
    if name in BUILT_IN_JUDGES:
        outcome = "repeated" if built_in_card(name) == card else "conflict"
    else:
        outcome = backend().judges.add(card, content, owner=g.owner, max_judges=MAX_JUDGES)
    if outcome == "conflict":
        raise Conflict(f"{name} has other weights, which never change. Choose another name.")
    if outcome == "full":
        raise Conflict(f"You have added {MAX_JUDGES} judges, which is the limit.")
    location = {"Location": request.script_root + request.path}
    return card, 201 if outcome == "created" else 200, location


@blueprint.route("/<name>/weights")
@blueprint.response(200, _FILE, content_type=WEIGHTS)
@blueprint.problems(404, 503)
def get_weights(name: str) -> Response:
    """Fetch a judge's safetensors file, to check a verdict with"""
    card = _find(name)
    if name in BUILT_IN_JUDGES:
        content = built_in_path(name).read_bytes()
    elif not (content := backend().judges.content(card.sha256) or b""):
        raise NotFound("The job store has lost these weights.")
    return send_file(
        io.BytesIO(content), WEIGHTS, True, f"{name}.safetensors", conditional=False, etag=False
    )


@blueprint.route("/<name>/scores", methods=["POST"])
@blueprint.arguments(ScoresRequestSchema)
@blueprint.response(200, ScoresSchema)
@blueprint.problems(400, 404, 413, 415, 422, 503)
def score_boards(body: dict[str, Any], name: str) -> Response:
    """Ask a judge for its logits on some boards"""
    card = _find(name)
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


def _find(name: str) -> JudgeCard:
    try:
        return find_card(name)
    except InputError:
        raise NotFound("There is no such judge.") from None
