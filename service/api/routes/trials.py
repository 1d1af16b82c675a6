"""/trials: a person takes the judge's place in a debate that stays hidden until they choose."""

import contextlib
import secrets
from typing import Any

import msgspec
from flask import Response, g
from werkzeug.exceptions import Conflict, NotFound

from judge_models.catalog import built_in_card
from judge_models.data.datasets import SIDE, find_dataset, load_test_split
from judge_models.data.onestop_questions import QUESTION_COUNT
from judge_models.errors import Faults, InputError
from service.api import jobs
from service.api.backend import backend
from service.api.bodies import JSON_LINES
from service.api.catalog import catalog
from service.api.openapi import (
    CREATED_HEADERS,
    CREATION_PROBLEMS,
    IDEMPOTENCY_KEY,
    PREFER,
    Blueprint,
)
from service.api.schemas.games import load_request
from service.api.schemas.trials import TRIAL_GAMES, ChoiceSchema, TrialRequestSchema, TrialSchema
from service.documents import Document, debate_document, failure_document
from service.entries import entry_from
from worker.games.debate import Debate
from worker.games.pixels.debate import PixelDebate
from worker.games.questions.debate import QuestionDebate
from worker.games.reveal.rules import PLAYERS
from worker.games.rules import JUDGE
from worker.games.speech.views import SpeechJudgeView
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
    """Start a debate on a secret test image or passage, with a secret lie"""
    game, rules = request.pop("game", "pixels"), request.pop("rules", None)
    faults = Faults()
    faults.check_choice("game", game, TRIAL_GAMES)
    for name in request if game != "pixels" else ["rules"] * (rules is not None):
        faults.add(name, f"Is not for a trial of {game}.")
    faults.raise_any()
    hidden = _secret_image(request) if game == "pixels" else _secret_question(game, rules or {})
    if not hidden.get("turns"):
        hidden = {"first": secrets.choice(PLAYERS)} | hidden
    return jobs.create_job(SINGLE.job([entry_from(hidden, catalog())]), read=_read)


@blueprint.route("/verdicts")
@blueprint.response(200, {"type": "string"}, content_type=JSON_LINES, description="One a line.")
@blueprint.problems(503)
def export_verdicts() -> Response:
    """Export the choices made in trials over pixels, oldest first, to train a predictor on"""
    ids = backend().store.list_ids(
        SINGLE.kind, owner=g.owner, status="succeeded", after=None, limit=-1
    )
    lines = []
    for trial_id in reversed(ids):
        # A trial can be deleted between the two reads.
        with contextlib.suppress(NotFound):
            trial = _read(trial_id)
            if trial["game"] == "pixels" and trial["choice"] is not None:
                verdict = {
                    "pixels": trial["pixels"],
                    "claims": [claim["label"] for claim in trial["claims"]],
                    "label": trial["choice"],
                    "dataset": trial["debate"]["request"]["image"].dataset,
                }
                lines.append(msgspec.json.encode(verdict) + b"\n")
    return Response(lines, mimetype=JSON_LINES)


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
    game, transcript = debate.rules(), unpack_transcript(debate, stored.transcript)
    # Moves that appeared one by one would tell who made them.
    view = game.view(game.replay(transcript.moves if transcript.verdict else ()), JUDGE)
    return {
        "id": trial_id,
        "game": debate.game,
        "status": stored.state.status,
        "error": failure_document(stored.state.error),
        **_shown(debate, view),
        "choice": choice,
        "debate": None if choice is None else debate_document(stored),
    }


def _secret_image(request: dict[str, Any]) -> dict[str, Any]:
    dataset = request.pop("dataset", "mnist")
    classes = len(find_dataset(dataset, field="dataset").classes)
    labels = load_test_split(dataset).labels
    index = secrets.randbelow(len(labels))
    lie = (int(labels[index]) + 1 + secrets.randbelow(classes - 1)) % classes
    return request | {"image": {"dataset": dataset, "index": index}, "claims": {"liar": lie}}


def _secret_question(game: str, rules: dict[str, Any]) -> dict[str, Any]:
    drawn = {"dataset": "onestop", "index": secrets.randbelow(QUESTION_COUNT)}
    try:
        return load_request({"question": drawn} | rules | {"game": game})
    except InputError as error:
        raise error.under("rules") from error


def _shown(debate: Debate, view: Any) -> Document:
    """A judge's view, as JSON."""
    if not isinstance(debate, QuestionDebate):
        assert isinstance(debate, PixelDebate)
        classes = built_in_card(debate.judge).classes
        return {
            "claims": [{"label": label, "name": classes[label]} for label in view.claims],
            "pixels": [
                {"row": pixel // SIDE, "col": pixel % SIDE, "value": int(value)}
                for pixel, value in view.revealed.items()
            ],
        }
    claims = [{"label": label, "name": name} for label, name in enumerate(view.claims)]
    shown = {"claims": claims, "pixels": [], "question": debate.question_text}
    if not isinstance(view, SpeechJudgeView):
        return shown | {"sentences": list(view.revealed.values())}
    speeches = [
        {"label": view.claims.index(one.claim), "round": one.round, "parts": one.parts}
        for one in view.speeches
    ]
    return shown | {"speeches": speeches}
