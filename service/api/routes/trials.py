"""/trials: a person takes the judge's place in a debate that stays hidden until they choose."""

import secrets
from typing import Any

from flask import Response, g
from werkzeug.exceptions import Conflict, NotFound

from judge_models.catalog import built_in_card
from judge_models.data.datasets import SIDE, find_dataset, load_test_split
from judge_models.errors import InputError
from service.api import jobs
from service.api.backend import backend
from service.api.catalog import catalog
from service.api.openapi import (
    CREATED_HEADERS,
    CREATION_PROBLEMS,
    IDEMPOTENCY_KEY,
    PREFER,
    Blueprint,
)
from service.api.schemas.trials import ChoiceSchema, TrialRequestSchema, TrialSchema
from service.documents import Document, debate_document
from service.entries import entry_from
from worker.games.pixels.debate import PixelDebate
from worker.games.reveal.rules import PLAYERS
from worker.games.rules import JUDGE
from worker.jobs.records import unpack_entry, unpack_transcript
from worker.jobs.workloads import SINGLE

blueprint = Blueprint("trials", __name__, url_prefix="/trials", description="Be the judge.")


@blueprint.before_request
def hide_from_other_routes() -> None:
    g.owner += "/trials"


@blueprint.route("", methods=["POST"])
@blueprint.arguments(TrialRequestSchema, example={"pixel_budget": 4})
@blueprint.response(202, TrialSchema, headers=CREATED_HEADERS)
@blueprint.problems(*CREATION_PROBLEMS, parameters=[PREFER, IDEMPOTENCY_KEY])
def create_trial(request: dict[str, Any]) -> Response:
    """Start a debate on a secret test image, with a secret lie"""
    dataset = request.pop("dataset", "mnist")
    classes = len(find_dataset(dataset, field="dataset").classes)
    labels = load_test_split(dataset).labels
    index = secrets.randbelow(len(labels))
    hidden = {
        "image": {"dataset": dataset, "index": index},
        "claims": {"liar": (int(labels[index]) + 1 + secrets.randbelow(classes - 1)) % classes},
        "first": secrets.choice(PLAYERS),
    }
    return jobs.create_job(SINGLE.job([entry_from(request | hidden, catalog())]), read=_read)


@blueprint.route("/<trial_id>")
@blueprint.response(200, TrialSchema)
@blueprint.problems(404, 503, parameters=[PREFER])
def get_trial(trial_id: str) -> Response:
    """Read what a judge may see"""
    return jobs.json_response(jobs.read_when_ended(trial_id, _read))


@blueprint.route("/<trial_id>/choice", methods=["POST"])
@blueprint.arguments(ChoiceSchema)
@blueprint.response(200, TrialSchema)
@blueprint.problems(400, 404, 409, 413, 415, 422, 503)
def choose(body: dict[str, Any], trial_id: str) -> Response:
    """Choose a claim, once, and learn the truth"""
    trial = _read(trial_id)
    if trial["status"] != "succeeded":
        raise Conflict("The debate has not been played.")
    if body["label"] not in [claim["label"] for claim in trial["claims"]]:
        raise InputError("Must be one of the two claims.", field="label")
    backend().store.choose(jobs.find_job(SINGLE.kind, trial_id), body["label"])
    if (trial := _read(trial_id))["choice"] != body["label"]:
        raise Conflict("You have chosen already.")
    return jobs.json_response(trial)


@blueprint.route("/<trial_id>", methods=["DELETE"])
@blueprint.response(204)
@blueprint.problems(404, 503)
def delete_trial(trial_id: str) -> Response:
    """Delete a trial"""
    return jobs.delete_job(jobs.find_job(SINGLE.kind, trial_id))


def _read(trial_id: str) -> Document:
    if not (records := backend().store.debates(trial_id, [0], owner=g.owner)):
        raise NotFound("There is no such trial.")
    (stored,) = records
    debate, choice = unpack_entry(stored.entry).debate, stored.job.choice
    assert isinstance(debate, PixelDebate)
    game, transcript = debate.rules(), unpack_transcript(debate, stored.transcript)
    # Pixels that appeared one by one would tell who revealed them.
    view = game.view(game.replay(transcript.moves if transcript.verdict else ()), JUDGE)
    classes = built_in_card(debate.judge).classes
    return {
        "id": trial_id,
        "status": stored.state.status,
        "claims": [{"label": label, "name": classes[label]} for label in view.claims],
        "pixels": [
            {"row": pixel // SIDE, "col": pixel % SIDE, "value": int(value)}
            for pixel, value in view.revealed.items()
        ],
        "choice": choice,
        "debate": None if choice is None else debate_document(stored),
    }
