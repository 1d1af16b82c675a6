"""/health and /ready"""

from werkzeug.exceptions import ServiceUnavailable

from service.api.backend import backend
from service.api.openapi import Blueprint
from service.api.schemas.responses import HealthSchema

blueprint = Blueprint(
    "probes", __name__, checks_query=False, description="For load balancers and supervisors."
)


@blueprint.route("/health")
@blueprint.response(200, HealthSchema)
@blueprint.problems(security=[])
def health() -> dict[str, str]:
    """Whether this process lives"""
    return {"status": "ok"}


@blueprint.route("/ready")
@blueprint.response(200, HealthSchema)
@blueprint.problems(503, security=[])
def ready() -> dict[str, str]:
    """Whether Redis answers and a worker can play"""
    backend().connection.check_takes_jobs()
    if not backend().store.count_workers():
        raise ServiceUnavailable("No worker is ready to play.", retry_after=1)
    return {"status": "ready"}
