"""The job store as clients see it: creating, reading, waiting for, cancelling and deleting."""

import contextlib
import hashlib
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import redis

from worker.store import keys
from worker.store.connection import Connection
from worker.store.routes import Lane
from worker.store.states import Job, State, Status, Ticket, read_state, read_ticket

_JOB_FIELDS = Job.__struct_fields__[1:]
DEBATES_A_READ = 250
STATES_A_READ = 2000
READER_GRACE_SECONDS = 10
POLL_SECONDS = 0.1
# Jobs that need a plug-in or a model are still accepted this long after its last worker stopped.
ABILITY_MEMORY_SECONDS = 86_400


class NewJob(NamedTuple):
    kind: str
    lane: Lane
    total: int
    # One for each debate, or one from which workers make them all.
    entries: Sequence[bytes]
    token_limit: int | None = None


class StoredDebate(NamedTuple):
    job: Job
    number: int
    state: State
    entry: bytes
    transcript: bytes | None


class Idempotency(NamedTuple):
    key: str
    fingerprint: str  # of the request, to tell a repeat from a mistake


class IdempotencyConflictError(Exception):
    pass


class QueueFullError(Exception):
    pass


class JobStore:
    """`owner` names whose jobs they are. To anyone else, a job does not exist."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._redis = connection.redis

    def create(
        self,
        job: NewJob,
        *,
        owner: str,
        max_unfinished: int,
        idempotency: Idempotency | None = None,
        keep_seconds: float | None = None,
    ) -> tuple[str, Ticket | None]:
        """The job's id, and its ticket unless this repeats an earlier request."""
        # This also finds an unresponsive Redis before it has been sent anything to act on later.
        self._connection.check_takes_jobs()
        outcome, *created = self._connection.run(
            "create",
            *job.entries,
            patiently=len(job.entries) > 1,
            id=new_id(),
            kind=job.kind,
            total=job.total,
            owner=owner,
            priority=job.lane.priority,
            route=job.lane.route or None,
            max_unfinished=max_unfinished,
            token_limit=job.token_limit,
            keep_ms=keep_seconds and round(keep_seconds * 1000),
            **idempotency_arguments(idempotency, owner, job.kind),
        )
        if outcome == b"full":
            raise QueueFullError
        if outcome == b"conflict":
            raise IdempotencyConflictError
        return created[0].decode(), read_ticket(created[1]) if outcome == b"created" else None

    def job(self, job_id: str, *, owner: str) -> Job | None:
        return _read_job(job_id, owner, self._redis.hmget(keys.JOB % job_id, _JOB_FIELDS))

    def debates(self, job_id: str, numbers: Sequence[int], *, owner: str) -> list[StoredDebate]:
        """Those of a job's debates that exist, all as they were at one moment."""
        fields = [f"{part}{number}" for number in numbers for part in "dst"]
        values = self._redis.hmget(keys.JOB % job_id, [*_JOB_FIELDS, *fields])
        job = _read_job(job_id, owner, values)
        parts = values[len(_JOB_FIELDS) :]
        return [
            StoredDebate(job, number, read_state(job, state), entry, moves)
            for number, entry, state, moves in zip(
                numbers, parts[0::3], parts[1::3], parts[2::3], strict=True
            )
            if job and entry
        ]

    def numbers_of(self, job: Job, status: Status | None, first: int) -> Iterator[int]:
        """Of its debates that have this status, or any, from number `first` on."""
        for start in range(first, job.total, STATES_A_READ):
            numbers = range(start, min(start + STATES_A_READ, job.total))
            if status is None:
                yield from numbers
                continue
            states = self._redis.hmget(keys.JOB % job.id, [f"s{number}" for number in numbers])
            pairs = zip(numbers, states, strict=True)
            yield from (n for n, state in pairs if read_state(job, state).status == status)

    def pages_of_debates(self, job: Job) -> Iterator[list[StoredDebate]]:
        """All of a job's debates, in order. Raises `LookupError` if it is deleted meanwhile."""
        for first in range(0, job.total, DEBATES_A_READ):
            self._connection.run("postpone_expiry", id=job.id, ms=READER_GRACE_SECONDS * 1000)
            numbers = range(first, min(first + DEBATES_A_READ, job.total))
            if not (page := self.debates(job.id, numbers, owner=job.owner)):
                raise LookupError(f"Job {job.id} was deleted while it was being read.")
            yield page

    def records(self, job: Job) -> tuple[bytes, bytes] | None:
        """A job's one entry and its records so far, or None if it has been deleted meanwhile."""
        entry, records = self._connection.run("read_records", patiently=True, id=job.id)
        return (entry, records or b"") if entry else None

    def transcripts(self, job: Job) -> Iterator[tuple[int, bytes]]:
        """Each that the job has, with its debate's number."""
        for first in range(0, job.total, DEBATES_A_READ):
            numbers = range(first, min(first + DEBATES_A_READ, job.total))
            found = self._redis.hmget(keys.JOB % job.id, [f"t{number}" for number in numbers])
            yield from (pair for pair in zip(numbers, found, strict=True) if pair[1])

    def resume(self, waiting: StoredDebate, transcript: bytes) -> Ticket | None:
        """Queue a waiting debate again. None if it has changed since it was read."""
        assert waiting.transcript
        reply = self._connection.run("resume", waiting.transcript, transcript, id=waiting.job.id)
        return read_ticket(reply) if reply else None

    def list_ids(
        self, kind: str, *, owner: str, status: Status | None, after: str | None, limit: int
    ) -> list[str]:
        """Newest first. A `limit` of -1 is none."""
        listing = keys.LISTING % (owner, kind, status or "all")
        newest = f"({after}" if after else "+"
        return [id_.decode() for id_ in self._redis.zrevrangebylex(listing, newest, "-", 0, limit)]

    def cancel(self, job: Job) -> None:
        self._connection.run("cancel", id=job.id)

    def choose(self, job: Job, label: int) -> None:
        """Record a person's verdict, unless there is one already."""
        self._connection.run("choose", id=job.id, label=label)

    def delete(self, job: Job) -> None:
        self._connection.run("delete", id=job.id)

    @contextlib.contextmanager
    def watch(self, job_id: str) -> Iterator[Callable[[float], None]]:
        """Gives a function that sleeps until the job has news, or for some seconds at most."""
        with self._redis.pubsub() as channel:
            channel.subscribe(keys.CHANGED % job_id)
            # Once the subscription is confirmed, no news can be missed. The first wait is for that.
            may_subscribe = True

            def wait_for_news(seconds: float) -> None:
                nonlocal may_subscribe
                try:
                    channel.get_message(timeout=seconds if may_subscribe else POLL_SECONDS)
                except redis.exceptions.NoPermissionError:
                    may_subscribe = False

            yield wait_for_news

    def count_workers(self) -> int:
        return int(self._connection.run("count_workers"))

    def abilities(self, seconds: float = ABILITY_MEMORY_SECONDS) -> list[str]:
        """What workers have lately offered, beyond what every worker can do."""
        found = self._connection.run("list_abilities", within_ms=1000 * seconds)
        return [ability.decode() for ability in found]

    def figures(self) -> dict[str, float]:
        """The counters that jobs.lua keeps, and the number of unfinished debates."""
        counters, unfinished = self._connection.run("read_figures")
        pairs = zip(counters[0::2], counters[1::2], strict=True)
        figures = {name.decode(): float(value) for name, value in pairs}
        return figures | {"unfinished": sum(map(float, unfinished))}


def new_id() -> str:
    """Ids sort by age, so a list can go on after one even when it has been deleted."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"


def idempotency_arguments(idempotency: Idempotency | None, owner: str, kind: str) -> dict[str, Any]:
    if not idempotency:
        return {}
    digest = hashlib.sha256(idempotency.key.encode()).hexdigest()
    key = keys.IDEMPOTENCY % (owner, kind, digest)
    return {"idempotency": key, "fingerprint": idempotency.fingerprint}


def _read_job(job_id: str, owner: str, values: list[bytes | None]) -> Job | None:
    fields = {
        name: None if value is None else value.decode()
        for name, value in zip(_JOB_FIELDS, values, strict=False)
    }
    if fields["owner"] != owner:
        return None
    return msgspec.convert({"id": job_id, **fields}, Job, strict=False)
