"""The Redis that `debate serve` runs for itself: reachable only by its user, and durable."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from urllib.parse import quote

import redis
from filelock import lock_descriptor

from judge_models.errors import InputError
from service.hosting.supervisor import Child, Supervisor
from worker.store.connection import Connection, FormatError

# The kernel allows 104 bytes on macOS and 108 on Linux.
MAX_SOCKET_PATH = 100
# After `kill -9` of a `debate serve`, its Redis needs a moment to let go of the folder.
LOCK_SECONDS = 3

NO_SERVER = """\
No Redis server was found on the PATH. Install redis-server or valkey-server:
  Debian, Ubuntu:  sudo apt-get install redis-server
  Fedora:          sudo dnf install valkey
  macOS:           brew install redis
  conda:           conda install -c conda-forge redis-server
`debate play` works without one."""


class PrivateRedis:
    def __init__(self, program: str, data_dir: Path, socket_path: Path, lock: IO[str]) -> None:
        self.url = f"unix://{quote(str(socket_path))}"
        self._log = data_dir / "redis.log"
        options = {
            "port": 0,
            "unixsocket": socket_path,
            "unixsocketperm": 700,
            "dir": data_dir,
            "logfile": self._log,
            "appendonly": "yes",
            # With `everysec`, Redis can answer a write that is still only in its memory.
            "appendfsync": "always",
            "save": "",
            "maxmemory-policy": "noeviction",
        }
        arguments = [text for name, value in options.items() for text in (f"--{name}", str(value))]
        # Redis inherits the lock, so the folder stays taken for as long as anything writes there.
        self._child = Child(
            "Redis",
            [program, *arguments],
            pass_fds=(lock.fileno(),),
            stops_last=True,
            stop_seconds=60,
        )

    def start(self, supervisor: Supervisor) -> None:
        """Returns once Redis has loaded its data."""
        supervisor.start(self._child)
        connection = Connection(self.url)
        while not supervisor.stopping:
            if self._child.process.poll() is not None:
                last_lines = self._log.read_text().splitlines()[-5:] if self._log.exists() else []
                raise InputError("\n".join([f"Redis did not start. See {self._log}:", *last_lines]))
            try:
                return connection.check_format()
            except FormatError as error:
                raise InputError(str(error)) from error
            except redis.RedisError:
                time.sleep(0.02)


@contextlib.contextmanager
def private_redis(data_dir: Path) -> Iterator[PrivateRedis]:
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if not program:
        raise InputError(NO_SERVER)
    # A folder of its own, because Redis writes files that others could read.
    folder = data_dir.resolve() / "redis"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        lock = stack.enter_context((folder / "lock").open("w"))
        _acquire(lock, data_dir)
        socket_path = folder / "redis.sock"
        if len(bytes(socket_path)) > MAX_SOCKET_PATH:
            short = stack.enter_context(tempfile.TemporaryDirectory(prefix="debate-", dir="/tmp"))
            socket_path = Path(short) / "redis.sock"
        yield PrivateRedis(program, folder, socket_path, lock)


def _acquire(lock: IO[str], data_dir: Path) -> None:
    # Not a `FileLock`, whose release would also unlock the descriptor that Redis inherited.
    deadline = time.monotonic() + LOCK_SECONDS
    while not lock_descriptor(lock.fileno(), blocking=False):
        if time.monotonic() > deadline:
            raise InputError(
                f"Another `debate serve` is using {data_dir}. Stop it, or pass --data-dir."
            )
        time.sleep(0.05)
