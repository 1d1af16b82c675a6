"""How far a job and each of its debates have got."""

from typing import Any, Literal, NamedTuple, get_args

import msgspec

from worker.store.routes import Lane

# A debate is `waiting` for a person's move.
Status = Literal["queued", "running", "waiting", "succeeded", "failed", "canceled"]
STATUSES: tuple[Status, ...] = get_args(Status)
UNDER_WAY: tuple[Status, ...] = ("queued", "running")
ENDED: tuple[Status, ...] = ("succeeded", "failed", "canceled")


class Job(msgspec.Struct, frozen=True):
    """Times are milliseconds since 1970, by Redis's clock."""

    id: str
    kind: str  # which the store only keeps and lists by
    owner: str
    status: Status
    total: int
    running: int
    succeeded: int
    failed: int
    created_at: int
    started_at: int | None
    finished_at: int | None
    choice: int | None  # of a person who judged it
    first_error: str | None  # of its debates that failed

    @property
    def counts(self) -> dict[str, int]:
        rest = self.total - self.running - self.succeeded - self.failed
        canceled = rest if self.status == "canceled" else 0
        return {
            "total": self.total,
            "queued": rest - canceled,
            "running": self.running,
            "succeeded": self.succeeded,
            "failed": self.failed,
            "canceled": canceled,
        }


class State(msgspec.Struct, frozen=True):
    status: Status = "queued"
    started_at: int | None = None
    finished_at: int | None = None
    error: str | None = None


class Ticket(NamedTuple):
    """A message that should be published: `job_id` has debates for a worker to take."""

    job_id: str
    issued_at: int
    lane: Lane


def read_ticket(reply: Any) -> Ticket:
    job_id, issued_at, priority, route = reply
    return Ticket(job_id.decode(), issued_at, Lane(priority, route.decode()))


_decode_state = msgspec.json.Decoder(State).decode


def read_state(job: Job, packed: bytes | None) -> State:
    state = _decode_state(packed) if packed else State()
    # Cancelling marks only the job, however many debates it has.
    if job.status == "canceled" and state.status not in ENDED:
        return State("canceled", state.started_at, job.finished_at)
    return state
