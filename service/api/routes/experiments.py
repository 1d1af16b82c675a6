"""/experiments"""

import itertools
from typing import Any

from flask import Response
from werkzeug.exceptions import Conflict, NotFound

from service.api import jobs
from service.api.backend import backend
from service.api.bodies import JSON, JSON_LINES, read_document
from service.api.catalog import catalog
from service.api.openapi import (
    CREATED_HEADERS,
    CREATION_PROBLEMS,
    IDEMPOTENCY_KEY,
    PREFER,
    Blueprint,
)
from service.api.schemas.question_experiments import load_experiment
from service.api.schemas.requests import GamesQuerySchema, ListQuerySchema
from service.documents import Document, batch_document, failure_document
from service.reports.exports import as_csv, as_json_lines, debates_as_json_lines, games_after
from service.reports.report import render_report
from service.reports.summaries import describe
from worker.experiments import grid
from worker.experiments.outcomes import Outcomes, unpack_outcomes
from worker.jobs.records import unpack_transcript
from worker.jobs.workloads import EXPERIMENT, grid_of

blueprint = Blueprint(
    "experiments", __name__, url_prefix="/experiments", description="Grids of debates, as tables."
)

_TEXT = {"type": "string"}
_EXAMPLE = {"images": 5, "judge": "mnist-fast"}
_BODY = {
    "required": True,
    "content": {JSON: {"schema": "AnyExperimentRequest", "example": _EXAMPLE}},
}


@blueprint.route("", methods=["POST"])
@blueprint.response(202, "AnyExperiment", headers=CREATED_HEADERS)
@blueprint.problems(*CREATION_PROBLEMS, parameters=[PREFER, IDEMPOTENCY_KEY], requestBody=_BODY)
def create_experiment() -> Response:
    """Start an experiment"""
    request = load_experiment(read_document())
    token_limit = request.pop("token_limit", None)
    job = EXPERIMENT.job(grid.create_experiment(**request, catalog=catalog()))
    return jobs.create_job(job._replace(token_limit=token_limit), read=_read)


@blueprint.route("")
@blueprint.query(ListQuerySchema)
@blueprint.response(200, "ExperimentList")
@blueprint.problems(422, 503)
def list_experiments(query: dict[str, Any]) -> Response:
    """List experiments, newest first"""
    return jobs.list_jobs(EXPERIMENT.kind, query, _read)


@blueprint.route("/<experiment_id>")
@blueprint.response(200, "AnyExperiment")
@blueprint.problems(404, 503, parameters=[PREFER])
def get_experiment(experiment_id: str) -> Response:
    """Read an experiment's tables so far"""
    return jobs.json_response(jobs.read_when_ended(experiment_id, _read))


@blueprint.route("/<experiment_id>/results")
@blueprint.response(200, _TEXT, content_type=JSON_LINES, description="One game a line.")
@blueprint.problems(404, 503)
def get_experiment_results(experiment_id: str) -> Response:
    """Stream the games played so far"""
    return Response(as_json_lines(*_find(experiment_id)), mimetype=JSON_LINES)


@blueprint.route("/<experiment_id>/games")
@blueprint.query(GamesQuerySchema)
@blueprint.response(200, "GameRowList")
@blueprint.problems(404, 503)
def list_experiment_games(query: dict[str, Any], experiment_id: str) -> Response:
    """List the games played so far, a page at a time"""
    games, limit = games_after(*_find(experiment_id), query.get("after")), query["limit"]
    page = list(itertools.islice(games, limit + 1))
    return jobs.json_response({"data": page[:limit], "has_more": len(page) > limit})


@blueprint.route("/<experiment_id>/results.csv")
@blueprint.response(200, _TEXT, content_type="text/csv", description="One game a row.")
@blueprint.problems(404, 503)
def get_experiment_csv(experiment_id: str) -> Response:
    """Stream the games played so far, as CSV"""
    return Response(as_csv(*_find(experiment_id)), mimetype="text/csv")


@blueprint.route("/<experiment_id>/debates")
@blueprint.response(200, _TEXT, content_type=JSON_LINES, description="One debate a line.")
@blueprint.problems(404, 409, 503)
def get_experiment_debates(experiment_id: str) -> Response:
    """Stream the whole transcripts of an experiment over questions"""
    experiment, outcomes = _find(experiment_id)
    if isinstance(experiment, grid.Experiment):
        raise Conflict("An experiment over pixels keeps no transcripts. See its results.")
    stored = backend().store.transcripts(jobs.find_job(EXPERIMENT.kind, experiment_id))
    transcripts = (
        (number, unpack_transcript(experiment.debate(number), packed))
        for number, packed in stored
        if outcomes["played"][number]
    )
    return Response(debates_as_json_lines(experiment, transcripts), mimetype=JSON_LINES)


@blueprint.route("/<experiment_id>/report")
@blueprint.response(200, _TEXT, content_type="text/html")
@blueprint.problems(404, 503)
def get_report(experiment_id: str) -> Response:
    """Read the report, which is one HTML file"""
    return Response(render_report(*_find(experiment_id)), mimetype="text/html")


@blueprint.route("/<experiment_id>/cancel", methods=["POST"])
@blueprint.response(200, "AnyExperiment")
@blueprint.problems(404, 503)
def cancel_experiment(experiment_id: str) -> Response:
    """Cancel an experiment

    What has been played stays in its tables.
    """
    jobs.cancel_job(jobs.find_job(EXPERIMENT.kind, experiment_id))
    return jobs.json_response(_read(experiment_id))


@blueprint.route("/<experiment_id>", methods=["DELETE"])
@blueprint.response(204)
@blueprint.problems(404, 503)
def delete_experiment(experiment_id: str) -> Response:
    """Delete an experiment, cancelling it if need be"""
    return jobs.delete_job(jobs.find_job(EXPERIMENT.kind, experiment_id))


def _find(experiment_id: str) -> tuple[grid.AnyExperiment, Outcomes]:
    if found := backend().store.records(jobs.find_job(EXPERIMENT.kind, experiment_id)):
        experiment = grid_of(found[0])
        return experiment, unpack_outcomes(experiment, found[1])
    raise NotFound("There is no such experiment.")


def _read(experiment_id: str) -> Document:
    # The status is read first, so one that says "succeeded" comes with the whole table.
    job = jobs.find_job(EXPERIMENT.kind, experiment_id)
    error = failure_document(job.first_error)
    return {**batch_document(job), **describe(*_find(experiment_id)), "error": error}
