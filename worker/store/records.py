"""What the job store holds, and the bytes that it holds it as."""

import zlib
from typing import Literal, NamedTuple, get_args

import msgspec

from worker.debates import Debate
from worker.experiments.grid import Experiment
from worker.transcripts import Transcript

Kind = Literal["debate", "batch", "experiment"]
Status = Literal["queued", "running", "succeeded", "failed", "canceled"]
STATUSES: tuple[Status, ...] = get_args(Status)
ENDED: tuple[Status, ...] = ("succeeded", "failed", "canceled")

# Celery's priorities on Redis: 0 is served first.
PRIORITIES: dict[Kind, int] = {"debate": 0, "batch": 1, "experiment": 1}
PRIORITY_LEVELS = sorted(set(PRIORITIES.values()))


class Entry(msgspec.Struct, frozen=True):
    """A debate as it was submitted."""

    debate: Debate
    metadata: bytes = b"{}"  # JSON, so that it comes back exactly as it was sent
    custom_id: str | None = None


class Job(msgspec.Struct, frozen=True):
    """Times are milliseconds since 1970, by Redis's clock."""

    id: str
    kind: Kind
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


class DebateRecord(NamedTuple):
    job: Job
    number: int
    entry: Entry
    state: State
    transcript: Transcript

    @property
    def id(self) -> str:
        return debate_id(self.job.id, self.job.kind, self.number)

    @property
    def status(self) -> Status:
        return self.state.status


class Ticket(NamedTuple):
    """A message that should be published: `job_id` has debates for a worker to take."""

    job_id: str
    issued_at: int
    priority: int


def debate_id(job_id: str, kind: Kind, number: int) -> str:
    return job_id if kind == "debate" else f"{job_id}-{number}"


_encode = msgspec.msgpack.Encoder().encode
_decode_entry = msgspec.msgpack.Decoder(Entry).decode
_decode_transcript = msgspec.msgpack.Decoder(Transcript).decode
_decode_state = msgspec.json.Decoder(State).decode


def pack(record: Entry | Transcript | Experiment) -> bytes:
    # Records are about a kilobyte, and setting up zlib's usual window costs more than using it.
    compressor = zlib.compressobj(level=1, wbits=11, memLevel=4)
    return compressor.compress(_encode(record)) + compressor.flush()


def unpack_entry(packed: bytes) -> Entry:
    return _decode_entry(zlib.decompress(packed))


def unpack_experiment(packed: bytes) -> Experiment:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Experiment)


def unpack_transcript(packed: bytes | None) -> Transcript:
    return _decode_transcript(zlib.decompress(packed)) if packed else Transcript()


def unpack_state(job: Job, packed: bytes | None) -> State:
    state = _decode_state(packed) if packed else State()
    # Cancelling marks only the job, however many debates it has.
    if job.status == "canceled" and state.status not in ENDED:
        return State("canceled", state.started_at, job.finished_at)
    return state
