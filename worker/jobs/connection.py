"""The connection to the Redis that holds the jobs."""

import logging
from pathlib import Path
from typing import Any

import msgspec
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
FORMAT_KEY = "debate:format"

# Short enough that a client hears of a dead Redis within two seconds.
TIMEOUT_SECONDS = 1.5
PATIENT_TIMEOUT_SECONDS = 60


class FormatError(redis.RedisError):
    """The store was written in a format that this release does not read."""


class Connection:
    """Safe to share between threads. Any method may raise `redis.RedisError`."""

    def __init__(self, url: str) -> None:
        self.redis: Any = _client(url, TIMEOUT_SECONDS)
        self._patient_redis = _client(url, PATIENT_TIMEOUT_SECONDS)
        self._scripts = {
            name: self.redis.register_script(_lua("prelude") + _lua(name))
            for name in ("store", "rooms")
        }

    def run(
        self,
        command: str,
        *blobs: bytes,
        script: str = "store",
        patiently: bool = False,
        **arguments: Any,
    ) -> Any:
        """Run one of the commands in a Lua script. Arguments that are None are left out."""
        given = {name: value for name, value in arguments.items() if value is not None}
        client = self._patient_redis if patiently else self.redis
        return self._scripts[script](
            args=[command, msgspec.json.encode(given), *blobs], client=client
        )

    def check_format(self) -> None:
        """Mark an empty store as ours, and refuse one that has another format."""
        version = self.redis.get(FORMAT_KEY)
        if version is None:
            self.redis.set(FORMAT_KEY, FORMAT_VERSION, nx=True)
        elif version != b"%d" % FORMAT_VERSION:
            raise FormatError(
                f"The job store has format {version.decode()}, and this release reads format "
                f"{FORMAT_VERSION}. Run the release that wrote it, or a later one."
            )

    def warn_if_forgetful(self) -> None:
        info = self.redis.info()
        if not info.get("aof_enabled"):
            log.warning("Redis has appendonly off, so it will lose jobs if it restarts.")
        if info.get("maxmemory_policy", "noeviction") != "noeviction":
            log.warning("Redis's maxmemory-policy is not noeviction, so it may discard jobs.")


def _lua(name: str) -> str:
    return Path(__file__).with_name(f"{name}.lua").read_text()


def _client(url: str, timeout: float) -> redis.Redis:
    return redis.Redis.from_url(
        url,
        socket_timeout=timeout,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), retries=0),
        # Every client that waits for a job holds a connection.
        max_connections=2**16,
        protocol=2,
    )
