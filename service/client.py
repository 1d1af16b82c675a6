"""A small HTTP client for the API, for the commands that talk to a running service."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import requests

from judge_models.errors import InputError
from judge_models.storage import replacing

Result = TypeVar("Result")

# Long enough for a service to restart and reload its store.
PATIENCE_SECONDS = 600
TIMEOUTS = (10, 300)


class UnavailableError(InputError):
    """The service is down or busy, so the same request may work later."""


class Client:
    def __init__(self, url: str, api_key: str | None = None) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._session = requests.Session()
        if api_key:
            self._session.headers["Authorization"] = f"Bearer {api_key}".encode()

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        """A successful response. Anything else raises `InputError` with the service's words."""
        try:
            response = self._session.request(method, self.url + path, timeout=TIMEOUTS, **options)
        except (requests.ConnectionError, requests.Timeout) as error:
            raise UnavailableError(
                f"Nothing answers at {self.url}. Is `debate serve` running there?"
            ) from error
        if response.ok:
            return response
        is_problem = response.headers.get("Content-Type") == "application/problem+json"
        problem = response.json() if is_problem else {}
        detail = problem.get("detail") or f"{response.url} answered {response.status_code}."
        if response.status_code in (429, 502, 503, 504):
            raise UnavailableError(detail)
        raise (
            InputError.of_fields(problem["errors"]) if problem.get("errors") else InputError(detail)
        )

    def poll(self, path: str, *, wait: float) -> Any:
        """A job's document, as soon as it ends or after `wait` seconds."""
        headers = {"Prefer": f"wait={wait}"}
        return persist(lambda: self.request("GET", path, headers=headers).json())

    def download(self, paths: list[str], out: Path) -> None:
        """Save the answers one after another in `out`, whole or not at all."""

        def attempt() -> None:
            with replacing(out) as file:
                for path in paths:
                    with self.request("GET", path, stream=True) as response:
                        file.writelines(response.iter_content(2**20))

        persist(attempt)


def persist(attempt: Callable[[], Result], seconds: float = PATIENCE_SECONDS) -> Result:
    """Try again for as long as a restart of the service may take."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except (UnavailableError, requests.exceptions.ChunkedEncodingError):
            if time.monotonic() > deadline:
                raise
            time.sleep(1)
