"""The settings that workers read from the environment. The API reads these too."""

import math
import os
from urllib.parse import urlsplit

from judge_models.errors import InputError


def redis_url() -> str:
    url = os.environ.get("DEBATE_REDIS_URL") or "redis://127.0.0.1:6379/0"
    if urlsplit(url).scheme not in ("redis", "rediss", "unix"):
        raise InputError("DEBATE_REDIS_URL must start with redis://, rediss:// or unix://.")
    return url


def lease_seconds() -> float:
    return positive_number("DEBATE_LEASE_SECONDS") or 10.0


def positive_number(name: str) -> float | None:
    if not (text := os.environ.get(name, "").strip()):
        return None
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{name} must be a number above zero, not {text!r}.")
