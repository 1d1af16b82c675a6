"""/judges"""

from typing import Any

from flask import Response, send_file
from werkzeug.exceptions import NotFound

from judge_models.cards import JudgeCard
from judge_models.catalog import BUILT_IN_JUDGES, built_in_card, built_in_path
from service.openapi import Blueprint
from service.schemas.responses import JudgeSchema, list_of

blueprint = Blueprint("judges", __name__, url_prefix="/judges", description="Who decides.")

WEIGHTS = "application/octet-stream"


@blueprint.route("")
@blueprint.response(200, list_of(JudgeSchema))
@blueprint.problems()
def list_judges() -> dict[str, Any]:
    """List the judges"""
    return {"data": list(map(built_in_card, BUILT_IN_JUDGES)), "has_more": False}


@blueprint.route("/<name>")
@blueprint.response(200, JudgeSchema)
@blueprint.problems(404)
def get_judge(name: str) -> JudgeCard:
    """Describe a judge"""
    return _find(name)


@blueprint.route("/<name>/weights")
@blueprint.response(200, {"type": "string", "format": "binary"}, content_type=WEIGHTS)
@blueprint.problems(404)
def get_weights(name: str) -> Response:
    """Fetch a judge's safetensors file, to check a verdict with"""
    path = built_in_path(_find(name).name)
    return send_file(path, WEIGHTS, as_attachment=True, conditional=False)


def _find(name: str) -> JudgeCard:
    if name not in BUILT_IN_JUDGES:
        raise NotFound("There is no such judge.")
    return built_in_card(name)
