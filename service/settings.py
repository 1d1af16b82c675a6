"""The settings that the API reads from the environment."""

import os
from dataclasses import dataclass, field

from worker.settings import allow_forgetful_redis, positive_number, redis_url

DEFAULT_MAX_QUEUED_DEBATES = 2_000_000


@dataclass(frozen=True)
class Settings:
    redis_url: str = field(repr=False)
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    max_queued_debates: int = DEFAULT_MAX_QUEUED_DEBATES
    result_ttl_seconds: float | None = None
    allow_forgetful_redis: bool = False

    @classmethod
    def from_environment(cls) -> "Settings":
        keys = (key.strip() for key in os.environ.get("DEBATE_API_KEYS", "").split(","))
        queued = positive_number("DEBATE_MAX_QUEUED_DEBATES") or DEFAULT_MAX_QUEUED_DEBATES
        return cls(
            redis_url=redis_url(),
            api_keys=tuple(filter(None, keys)),
            max_queued_debates=int(queued),
            result_ttl_seconds=positive_number("DEBATE_RESULT_TTL_SECONDS"),
            allow_forgetful_redis=allow_forgetful_redis(),
        )
