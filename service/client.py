"""A client of the API, for Python programs and for the commands that talk to a service."""

import base64
import io
import os
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from json import dumps
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import requests
import tenacity
from urllib3.util import Url, parse_url

from judge_models.addresses import is_loopback
from judge_models.errors import InputError
from judge_models.storage import replacing
from service.limits import MAX_PAGE_SIZE
from worker.store.states import UNDER_WAY

Result = TypeVar("Result")

# Long enough for a service to restart and reload its store.
RETRY_SECONDS = 600
RETRY_INTERVAL_SECONDS = 1
# Short, since a wrong address looks just like a service that is down.
CREATE_SECONDS = 5
WAIT_SECONDS = 30
# For connecting and for each block of an upload, then for the answer.
TIMEOUTS = (30, 300)


class UnavailableError(InputError):
    """The service is down or busy, so the same request may work later."""


class Client:
    def __init__(self, url: str, api_key: str | None = None) -> None:
        self.url = _with_scheme(url).rstrip("/")
        is_here = _is_this_machine(_origin(url))
        api_key = api_key or _own_services_key(url)
        # The environment is read here, once. Left to itself, requests would read it again at each
        # request and redirect, send loopback through a proxy, and let a .netrc replace the key.
        self._session = session = requests.Session()
        found = session.merge_environment_settings(self.url, {}, None, None, None)
        session.trust_env, session.verify = False, found["verify"]
        session.proxies = {} if is_here else dict(found["proxies"])
        session.auth = _Bearer(api_key) if api_key else requests.utils.get_netrc_auth(self.url)

    def play(self, **fields: Any) -> dict[str, Any]:
        """Play one debate, until it ends or waits for a person. `fields` are a request's."""
        debate = self._create("/debates", fields)
        while debate["status"] in UNDER_WAY:
            debate = self.poll(f"/debates/{debate['id']}", wait=WAIT_SECONDS)
        return debate

    def submit(
        self, debates: Iterable[Mapping[str, Any]], defaults: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """Start a batch, and return it at once."""
        return self._create("/batches", {"defaults": defaults or {}, "debates": list(debates)})

    def results(self, batch_id: str) -> Iterator[dict[str, Any]]:
        """Wait for a batch to end, and yield its debates in the order sent, failed ones too."""
        path = f"/batches/{quote(batch_id, safe='')}"
        while self.poll(path, wait=WAIT_SECONDS)["status"] in UNDER_WAY:
            pass
        page: dict[str, Any] = {"data": [], "has_more": True}
        while page["has_more"]:
            after = f"&after={page['data'][-1]['id']}" if page["data"] else ""
            page = self.poll(f"{path}/debates?limit={MAX_PAGE_SIZE}{after}", wait=0)
            yield from page["data"]

    def _create(self, path: str, body: Mapping[str, Any]) -> dict[str, Any]:
        """With one key for all its attempts, so that a lost answer cannot make two jobs."""
        content = dumps(body, default=_as_json).encode()
        headers = {"Content-Type": "application/json", "Idempotency-Key": secrets.token_hex(16)}

        def send() -> Any:
            return self.request("POST", path, data=content, headers=headers).json()

        return dict(retry(send, seconds=CREATE_SECONDS, quiet=True))

    def request(
        self,
        method: str,
        path: str,
        *,
        json: Any = None,
        data: bytes | None = None,
        headers: dict[str, str] | None = None,
        **options: Any,
    ) -> requests.Response:
        """A successful response. Anything else raises `InputError` with the service's message."""
        if json is not None:
            data = dumps(json).encode()
            headers = {"Content-Type": "application/json", **(headers or {})}
        # A file goes block by block. Bytes would have to go whole within one timeout.
        body = io.BytesIO(data) if data else None
        try:
            response = self._session.request(
                method, self.url + path, data=body, headers=headers, timeout=TIMEOUTS, **options
            )
        except (requests.ConnectionError, requests.Timeout) as error:
            raise UnavailableError(
                f"Nothing answers at {self.url}. Is `debate serve` running there?"
            ) from error
        if response.ok:
            return response
        is_problem = response.headers.get("Content-Type") == "application/problem+json"
        problem = response.json() if is_problem else {}
        detail = problem.get("detail") or f"{response.url} answered {response.status_code}."
        if response.status_code == 401:
            detail = f"{self.url} needs a valid API key. Give it as DEBATE_API_KEY."
        if response.status_code in (429, 502, 503, 504):
            raise UnavailableError(detail)
        raise (
            InputError.of_fields(problem["errors"]) if problem.get("errors") else InputError(detail)
        )

    def poll(self, path: str, *, wait: float) -> Any:
        """A job's document, as soon as it ends or after `wait` seconds."""
        headers = {"Prefer": f"wait={wait}"}
        return retry(lambda: self.request("GET", path, headers=headers).json())

    def download(self, paths: list[str], out: Path) -> None:
        """Save the answers one after another in `out`, whole or not at all."""

        def attempt() -> None:
            with replacing(out) as file:
                for path in paths:
                    with self.request("GET", path, stream=True) as response:
                        file.writelines(response.iter_content(2**20))

        retry(attempt)


def _as_json(value: Any) -> Any:
    """What the library takes besides JSON: arrays, and a picture's path or bytes."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes | os.PathLike):
        content = value if isinstance(value, bytes) else Path(value).read_bytes()
        return base64.b64encode(content).decode()
    raise InputError(f"A request cannot carry a {type(value).__name__}. Use JSON's types.")


class _Bearer(requests.auth.AuthBase):
    def __init__(self, key: str) -> None:
        self._key = key

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # Headers are sent as Latin-1, and the service compares a key's UTF-8.
        request.headers["Authorization"] = f"Bearer {self._key}".encode().decode("latin-1")
        return request


def _with_scheme(url: str) -> str:
    return url if "://" in url else f"http://{url}"


def _origin(url: str) -> Url:
    """By the parser that sending uses, so that the host checked is the host reached."""
    try:
        parts = parse_url(_with_scheme(url))
    except ValueError as error:
        raise InputError(f"{url} is not a URL.") from error
    usual_port = 443 if parts.scheme == "https" else 80
    return Url(parts.scheme, host=parts.host, port=parts.port or usual_port)


def _is_this_machine(origin: Url) -> bool:
    host = (origin.host or "").strip("[]")
    # A service that listens on every address prints one of the last two.
    return is_loopback(host) or host in ("0.0.0.0", "::")


def _own_services_key(url: str) -> str | None:
    """DEBATE_API_KEYS is a service's secret, so it goes only to DEBATE_URL or this machine."""
    keys = [key.strip() for key in os.environ.get("DEBATE_API_KEYS", "").split(",") if key.strip()]
    own_url, origin = os.environ.get("DEBATE_URL"), _origin(url)
    if keys and (_is_this_machine(origin) or (own_url and _origin(own_url) == origin)):
        return keys[0]
    return None


def retry(
    attempt: Callable[[], Result], seconds: float = RETRY_SECONDS, *, quiet: bool = False
) -> Result:
    """Call `attempt` every second while the service is unavailable, for up to `seconds`.

    Unless `quiet`, the first failure is reported on stderr. If time runs out, the last is raised.
    """

    def report(state: tenacity.RetryCallState) -> None:
        if state.attempt_number == 1 and state.outcome and not quiet:
            error = state.outcome.exception()
            print(f"{error} Trying again for up to {seconds:g} s.", file=sys.stderr)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(
            (UnavailableError, requests.exceptions.ChunkedEncodingError)
        ),
        stop=tenacity.stop_after_delay(seconds),
        wait=tenacity.wait_fixed(RETRY_INTERVAL_SECONDS),
        before_sleep=report,
        reraise=True,
    )
    return retrying(attempt)
