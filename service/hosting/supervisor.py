"""Keeping child processes alive, and leaving none behind."""

import logging
import os
import signal
import subprocess
import time
from dataclasses import dataclass, field
from types import TracebackType

log = logging.getLogger(__name__)

POLL_SECONDS = 0.05
MAX_RESTART_DELAY_SECONDS = 30
# A child that lived this long was not failing to start.
SETTLED_SECONDS = 10

# A shell script that stops the children if the supervisor is killed outright. It is sent their ids
# whenever those change, and signals the last list when its input ends. After an orderly stop, that
# list is empty.
_REAPER = """
while read -r line; do ids=$line; done
[ -z "$ids" ] || kill -TERM $ids 2>/dev/null
"""


@dataclass(eq=False)
class Child:
    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    pass_fds: tuple[int, ...] = ()
    # Spared the terminal's Ctrl-C, and stopped after the others, which need it to the end.
    stops_last: bool = False
    stop_seconds: float = 10

    process: subprocess.Popen[bytes] = field(init=False)
    started_at: float = field(init=False)
    restart_at: float | None = field(init=False, default=None)
    restart_delay: float = field(init=False, default=0.0)


class Supervisor:
    """A context manager: on leaving it, every child has ended."""

    def __enter__(self) -> "Supervisor":
        self.stopping = False
        self._children: list[Child] = []
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            # Under nohup a hang-up is ignored, and should stay so.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: setattr(self, "stopping", True))
        self._reaper = subprocess.Popen(
            ["/bin/sh", "-c", _REAPER], stdin=subprocess.PIPE, bufsize=0, start_new_session=True
        )
        return self

    def start(self, child: Child) -> None:
        child.process = subprocess.Popen(
            child.command,
            env=os.environ | child.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=child.pass_fds,
            start_new_session=child.stops_last,
        )
        child.started_at, child.restart_at = time.monotonic(), None
        if child not in self._children:
            self._children.append(child)
        self._tell_reaper()

    def run(self) -> None:
        """Restart whichever child dies, until a signal says to stop."""
        while not self.stopping:
            for child in self._children:
                if child.process.poll() is not None and not self.stopping:
                    self._restart(child)
            time.sleep(POLL_SECONDS)

    def _restart(self, child: Child) -> None:
        now = time.monotonic()
        if child.restart_at is None:
            status = child.process.returncode
            # A child that gives up by itself will do so again. One that was killed may not.
            gave_up = status > 0 and now - child.started_at < SETTLED_SECONDS + child.restart_delay
            longer = min(2 * child.restart_delay + 0.5, MAX_RESTART_DELAY_SECONDS)
            child.restart_delay = longer if gave_up else 0.0
            child.restart_at = now + child.restart_delay
            log.warning(
                "%s ended with status %d. Restarting it in %g s.",
                *(child.name, status, child.restart_delay),
            )
            self._tell_reaper()
        elif now >= child.restart_at:
            self.start(child)

    def _tell_reaper(self) -> None:
        alive = [child.process for child in self._children if child.process.returncode is None]
        if self._reaper.stdin and self._reaper.poll() is None:
            self._reaper.stdin.write(f"{' '.join(str(p.pid) for p in alive)}\n".encode())

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        for last in (False, True):
            children = [child for child in self._children if child.stops_last == last]
            asked_at = time.monotonic()
            for child in children:
                child.process.terminate()
            for child in children:
                try:
                    child.process.wait(asked_at + child.stop_seconds - time.monotonic())
                except subprocess.TimeoutExpired:
                    log.warning("%s did not stop when asked, so it was killed.", child.name)
                    child.process.kill()
                    child.process.wait()
        self._tell_reaper()
        self._reaper.communicate()
