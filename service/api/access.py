"""Who may use the API: holders of a key or, with no keys set, programs on this machine."""

import hashlib
from urllib.parse import urlsplit

from flask import Flask, g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from judge_models.addresses import is_loopback
from service.settings import Settings

# They say nothing about any job, and probes and browsers cannot send a key. Seats have tokens.
OPEN_BLUEPRINTS = ("probes", "api-docs", "docs", "pages", "seats")


def guard(app: Flask, settings: Settings) -> None:
    """Check every request, and set `g.owner` to the name under which its jobs are stored."""
    # Comparing hashes takes the same time however much of a key is right, and stores no key.
    owners = {_owner_of(key.encode()) for key in settings.api_keys}

    @app.before_request
    def check_access() -> None:
        if not owners:
            _require_local_program()
            g.owner = ""
        elif request.blueprint not in OPEN_BLUEPRINTS:
            scheme, _, key = request.headers.get("Authorization", "").partition(" ")
            g.owner = _owner_of(key.strip().encode("latin-1"))
            if scheme.lower() != "bearer" or g.owner not in owners:
                raise Unauthorized(
                    "Send a valid API key as `Authorization: Bearer KEY`.",
                    www_authenticate=WWWAuthenticate("bearer"),
                )


def _require_local_program() -> None:
    environ = request.environ
    host, origin = environ.get("HTTP_HOST", "localhost"), environ.get("HTTP_ORIGIN")
    # A web page can point a name of its own at 127.0.0.1, but cannot hide that name.
    if not (_names_this_machine(host) and is_loopback(environ.get("REMOTE_ADDR", ""))):
        raise Forbidden(
            "With no API keys set, the Host must be localhost or a loopback address. "
            "Set DEBATE_API_KEYS to serve other machines."
        )
    if origin is not None and origin != f"{request.scheme}://{host}":
        raise Forbidden("With no API keys set, a page from another Origin may not use the API.")


def _names_this_machine(host_header: str) -> bool:
    try:
        return "@" not in host_header and is_loopback(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False


def _owner_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:32]
