"""/models"""

from typing import Any

from service.api.backend import backend
from service.api.openapi import Blueprint
from service.api.schemas.responses import ModelSchema, list_of
from worker.jobs.workloads import models_among
from worker.settings import lease_seconds

blueprint = Blueprint("models", __name__, url_prefix="/models", description="Language models.")


@blueprint.route("")
@blueprint.response(200, list_of(ModelSchema))
@blueprint.problems(503)
def list_models() -> dict[str, Any]:
    """List the language models that running workers offer"""
    names = sorted(models_among(backend().store.abilities(lease_seconds())))
    return {"data": [{"name": name} for name in names], "has_more": False}
