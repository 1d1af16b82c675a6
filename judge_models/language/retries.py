"""Trying a model's server again, for as long as it says that this may help."""

import contextlib
import logging
import time
from collections.abc import Callable
from typing import TypeVar

import openai
import tenacity
import urllib3

from judge_models.language.models import CheckCancelled

log = logging.getLogger(__name__)

Result = TypeVar("Result")

# A server that is up but busy gets this long. 529 is Anthropic's "overloaded".
BUSY_SECONDS = 900
_BUSY = (429, 529)
_BACKOFF = tenacity.wait_random_exponential(multiplier=0.5, min=0.25, max=8)


class Retries:
    """For one server. When it asks one request to wait, all of them do."""

    def __init__(self, name: str, down_seconds: float) -> None:
        self._name, self._down_seconds = name, down_seconds
        self._not_before = 0.0

    def run(self, request: Callable[[], Result], check_cancelled: CheckCancelled) -> Result:
        """Raises the last error once it is not worth trying again."""

        def sleep(seconds: float) -> None:
            deadline = time.monotonic() + seconds
            while (left := max(deadline, self._not_before) - time.monotonic()) > 0:
                check_cancelled()
                time.sleep(min(left, 0.1))

        sleep(0)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_temporary),
            wait=_BACKOFF,
            stop=self._is_too_late,
            before_sleep=self._before_waiting,
            sleep=sleep,
            reraise=True,
        )
        return retrying(request)

    def _is_too_late(self, state: tenacity.RetryCallState) -> bool:
        error = _error_of(state)
        asked = _retry_after(error)
        is_busy = asked or getattr(error, "status_code", None) in _BUSY
        patience = BUSY_SECONDS if is_busy else self._down_seconds
        return (state.seconds_since_start or 0) + asked > patience

    def _before_waiting(self, state: tenacity.RetryCallState) -> None:
        error = _error_of(state)
        self._not_before = max(self._not_before, time.monotonic() + _retry_after(error))
        if state.attempt_number == 1:
            cause = getattr(error, "status_code", "no answer")
            log.warning("Trying the model %s again: its server gave %s.", self._name, cause)


def _error_of(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _is_temporary(error: BaseException) -> bool:
    if isinstance(error, openai.APIStatusError):
        is_spent = "insufficient_quota" in (error.code, error.type)
        return not is_spent and (error.status_code in (408, 409, 429) or error.status_code >= 500)
    return isinstance(error, openai.APIConnectionError)


def _retry_after(error: BaseException | None) -> float:
    """The seconds that a server asked for, as a number or a date, or else zero."""
    if isinstance(error, openai.APIStatusError):
        header = error.response.headers.get("Retry-After", "0")
        with contextlib.suppress(ValueError):
            return float(header)
        with contextlib.suppress(urllib3.exceptions.InvalidHeader):
            return urllib3.Retry().parse_retry_after(header)
    return 0.0
