"""The connection to the Redis that holds the jobs."""

from pathlib import Path
from typing import Any

import msgspec
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from worker.settings import ALLOW_FORGETFUL
from worker.store import keys

FORMAT_VERSION = 1
NO_EVICTION = "noeviction"

# Short enough that a client hears of a dead Redis within two seconds.
TIMEOUT_SECONDS = 1.5
PATIENT_TIMEOUT_SECONDS = 60


class FormatError(redis.RedisError):
    """The store was written in a format that this release does not read."""


class ForgetfulError(redis.RedisError):
    """Redis is set up so that it could lose what it is given."""


class Connection:
    """Safe to share between threads. Any method may raise `redis.RedisError`."""

    def __init__(self, url: str, *, allow_forgetful: bool = False) -> None:
        self._allow_forgetful = allow_forgetful
        self.redis: Any = _client(url, TIMEOUT_SECONDS)
        self.patient_redis: Any = _client(url, PATIENT_TIMEOUT_SECONDS)
        self._scripts = {
            name: self.redis.register_script(_key_table() + _lua("prelude") + _lua(name))
            for name in ("jobs", "rooms")
        }

    def run(
        self,
        command: str,
        *blobs: bytes,
        script: str = "jobs",
        patiently: bool = False,
        **arguments: Any,
    ) -> Any:
        """Run one of the commands in a Lua script. Arguments that are None are left out."""
        given = {name: value for name, value in arguments.items() if value is not None}
        client = self.patient_redis if patiently else self.redis
        return self._scripts[script](
            args=[command, msgspec.json.encode(given), *blobs], client=client
        )

    def check_format(self) -> None:
        """Mark an empty store as ours, and refuse one that has another format."""
        version = self.redis.get(keys.FORMAT)
        if version is None:
            self.redis.set(keys.FORMAT, FORMAT_VERSION, nx=True)
        elif version != b"%d" % FORMAT_VERSION:
            raise FormatError(
                f"The job store has format {version.decode()}, and this release reads format "
                f"{FORMAT_VERSION}. Run the release that wrote it, or a later one."
            )

    def check_takes_jobs(self) -> None:
        """Refuse a store of another format, and a Redis that says it could forget new jobs."""
        self.check_format()
        if self._allow_forgetful:
            return
        # A hosted Redis may withhold INFO. Then it says nothing, and is trusted.
        sections = self.redis.pipeline(transaction=False).info("persistence").info("memory")
        persistence, memory = sections.execute(raise_on_error=False)
        faults = []
        if isinstance(persistence, dict) and persistence.get("aof_enabled") == 0:
            faults.append("It loses jobs when it restarts: set `appendonly yes`.")
        if isinstance(memory, dict) and memory.get("maxmemory_policy", NO_EVICTION) != NO_EVICTION:
            faults.append(f"It may evict data: set `maxmemory-policy {NO_EVICTION}`.")
        if faults:
            raise ForgetfulError(
                f"This Redis is not safe to store jobs in. {' '.join(faults)} "
                f"To accept the risk instead, start the API with {ALLOW_FORGETFUL}=1."
            )


def _key_table() -> str:
    entries = (f"{name} = {key!r}" for name, key in vars(keys).items() if name.isupper())
    return f"local KEY = {{ {', '.join(entries)} }}\n"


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
