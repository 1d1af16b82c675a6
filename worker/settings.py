"""The settings that workers read from the environment. The API reads these too."""

import math
import os
from urllib.parse import urlsplit

from judge_models.errors import InputError

ALLOW_FORGETFUL = "DEBATE_ALLOW_FORGETFUL_REDIS"


def redis_url() -> str:
    url = os.environ.get("DEBATE_REDIS_URL") or "redis://127.0.0.1:6379/0"
    if urlsplit(url).scheme not in ("redis", "rediss", "unix"):
        raise InputError("DEBATE_REDIS_URL must start with redis://, rediss:// or unix://.")
    return url


def lease_seconds() -> float:
    return positive_number("DEBATE_LEASE_SECONDS") or 10.0


def allow_forgetful_redis() -> bool:
    if (text := os.environ.get(ALLOW_FORGETFUL, "").strip()) not in ("", "0", "1"):
        raise InputError(f"{ALLOW_FORGETFUL} must be 1 or 0, not {text!r}.")
    return text == "1"


def positive_number(name: str) -> float | None:
    if not (text := os.environ.get(name, "").strip()):
        return None
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{name} must be a number above zero, not {text!r}.")
