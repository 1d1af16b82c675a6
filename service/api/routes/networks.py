"""Listing, adding and fetching the files of judges and of trained debaters."""

import io
import re
from collections.abc import Callable
from typing import Any

from flask import Response, g, request, send_file
from werkzeug.exceptions import Conflict, NotFound

from judge_models.catalog import built_in_card, built_in_path
from judge_models.errors import InputError
from judge_models.networks.cards import NetworkCard, read_network_file
from judge_models.networks.kinds import FileKind
from service.api.backend import backend
from service.api.bodies import read_body
from service.api.catalog import find_card
from service.api.openapi import Blueprint, View
from service.api.schemas.responses import JudgeSchema, list_of
from service.limits import MAX_JUDGE_BYTES, MAX_JUDGES

NAME = re.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
WEIGHTS = "application/octet-stream"
_FILE = {"type": "string", "format": "binary"}
_CardListSchema = list_of(JudgeSchema)


def network_routes(kind: FileKind, description: str) -> Blueprint:
    """Under /judges or /debaters."""
    noun = kind.noun
    blueprint = Blueprint(f"{noun}s", __name__, url_prefix=f"/{noun}s", description=description)

    def summary(text: str) -> Callable[[View], View]:
        decorator: Callable[[View], View] = blueprint.doc(summary=text)
        return decorator

    @blueprint.route("", endpoint=f"list_{noun}s")
    @summary(f"List the built-in {noun}s and your own")
    @blueprint.response(200, _CardListSchema)
    @blueprint.problems(503)
    def list_cards() -> dict[str, Any]:
        built_in = [built_in_card(name, kind) for name in kind.built_in]
        return {"data": built_in + backend().networks[kind].cards(owner=g.owner), "has_more": False}

    @blueprint.route("/<name>", endpoint=f"get_{noun}")
    @summary(f"Describe a {noun}")
    @blueprint.response(200, JudgeSchema)
    @blueprint.problems(404, 503)
    def get_card(name: str) -> NetworkCard:
        return existing_card(name, kind)

    @blueprint.route("/<name>", methods=["PUT"], endpoint=f"add_{noun}")
    @summary(f"Add a {noun} from a safetensors file")
    @blueprint.response(201, JudgeSchema)
    @blueprint.alt_response(
        200, schema=JudgeSchema, success=True, description="It was there already."
    )
    @blueprint.problems(
        *(400, 404, 409, 413, 415, 422, 503),
        description="A name never changes its weights.",
        requestBody={"required": True, "content": {WEIGHTS: {"schema": _FILE}}},
    )
    def add(name: str) -> tuple[NetworkCard, int, dict[str, str]]:
        return _add(name, kind)

    @blueprint.route("/<name>/weights", endpoint=f"get_{noun}_weights")
    @summary(f"Fetch a {noun}'s safetensors file")
    @blueprint.response(200, _FILE, content_type=WEIGHTS)
    @blueprint.problems(404, 503)
    def get_weights(name: str) -> Response:
        card = existing_card(name, kind)
        if name in kind.built_in:
            content = built_in_path(name, kind).read_bytes()
        elif not (content := backend().networks[kind].content(card.sha256) or b""):
            raise NotFound("The job store has lost these weights.")
        return send_file(
            io.BytesIO(content), WEIGHTS, True, f"{name}.safetensors", conditional=False, etag=False
        )

    return blueprint


def existing_card(name: str, kind: FileKind) -> NetworkCard:
    try:
        return find_card(name, kind)
    except InputError:
        raise NotFound(f"There is no such {kind.noun}.") from None


def _add(name: str, kind: FileKind) -> tuple[NetworkCard, int, dict[str, str]]:
    content = read_body(limit=MAX_JUDGE_BYTES)
    if not NAME.fullmatch(name):
        raise InputError(
            "Must be up to 64 letters, digits, dots, hyphens and underscores.", field="name"
        )
    card, _ = read_network_file(name, content, kind)
    if name in kind.built_in:
        outcome = "repeated" if built_in_card(name, kind) == card else "conflict"
    else:
        outcome = backend().networks[kind].add(card, content, owner=g.owner, most=MAX_JUDGES)
    if outcome == "conflict":
        raise Conflict(f"{name} has other weights, which never change. Choose another name.")
    if outcome == "full":
        raise Conflict(f"You have added {MAX_JUDGES} {kind.noun}s, which is the limit.")
    location = {"Location": request.script_root + request.path}
    return card, 201 if outcome == "created" else 200, location
