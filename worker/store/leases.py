"""The job store as workers see it: taking debates, holding them, and handing them in."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from worker.debates import Debate
from worker.experiments.grid import Experiment
from worker.experiments.outcomes import pack_outcome
from worker.jobs.broker import queue_key
from worker.store.connection import Connection
from worker.store.jobs import read_ticket
from worker.store.records import (
    PRIORITIES,
    PRIORITY_LEVELS,
    Ticket,
    pack,
    unpack_entry,
    unpack_experiment,
)
from worker.transcripts import Transcript

# How long a message may take from its ticket to its queue.
MESSAGE_GRACE_SECONDS = 2.0


class TakenDebate(NamedTuple):
    number: int
    packed_entry: bytes  # not in an experiment
    packed_transcript: bytes | None


class Lease(NamedTuple):
    job_id: str
    token: str
    priority: int
    debates: list[TakenDebate]
    experiment: Experiment | None

    def debate(self, taken: TakenDebate) -> Debate:
        if self.experiment:
            return self.experiment.debate_at(self.experiment.place(taken.number))
        return unpack_entry(taken.packed_entry).debate

    def packed(self, transcript: Transcript) -> bytes:
        if self.experiment and transcript.verdict:
            return pack_outcome(self.experiment, transcript)
        return pack(transcript)


class Report(NamedTuple):
    """What became of one debate: it has a verdict, or raised `error`, or was interrupted."""

    number: int
    transcript: Transcript
    began_ms: int  # since the lease was taken
    ended_ms: int
    error: str | None = None


class Leases:
    def __init__(self, connection: Connection, *, lease_seconds: float) -> None:
        self._connection = connection
        self._lease_ms = round(lease_seconds * 1000)
        # Until a sweep has looked, a message of any age may just have left its queue.
        self._earlier_heads: Sequence[int | None] = [1] * len(PRIORITY_LEVELS)

    def take(
        self, job_id: str, issued_at: int, *, slice_seconds: float
    ) -> tuple[Lease | None, Ticket | None]:
        """Redeem a ticket: a chunk of the job if any is left, and the next ticket if more is."""
        token = secrets.token_hex(8)
        reply = self._connection.run(
            "take",
            patiently=True,
            id=job_id,
            ticket=issued_at,
            token=token,
            lease_ms=self._lease_ms,
            slice_seconds=slice_seconds,
        )
        if reply is None:
            return None, None
        priority, debates, grid, ticket = reply
        lease = Lease(
            job_id,
            token,
            priority,
            [TakenDebate(*debate) for debate in debates],
            grid and unpack_experiment(grid),
        )
        return lease, ticket and read_ticket(ticket)

    def renew(self, lease: Lease, progress: tuple[int, Transcript] | None) -> bool:
        """Keep the lease and save one debate's progress. False if it was lost or cancelled."""
        return bool(
            self._connection.run(
                "renew",
                *([pack(progress[1])] if progress else []),
                id=lease.job_id,
                token=lease.token,
                lease_ms=self._lease_ms,
                index=progress[0] if progress else None,
            )
        )

    def release(self, lease: Lease, reports: list[Report]) -> tuple[bool, Ticket | None]:
        """Record the reports and give back the rest. Writes nothing, and says so, if too late."""
        held, *ticket = self._connection.run(
            "release",
            *(lease.packed(report.transcript) for report in reports),
            id=lease.job_id,
            token=lease.token,
            reports=[_report_arguments(report) for report in reports],
        )
        return bool(held), read_ticket(*ticket) if ticket else None

    def more_urgent_work_waits(self, lease: Lease) -> bool:
        urgent = PRIORITIES["debate"]
        waiting = f"debate:waiting:{urgent}", queue_key(urgent)
        return lease.priority > urgent and self._connection.redis.exists(*waiting)

    def sweep(self, queue_heads: list[int | None]) -> list[Ticket]:
        """End overdue leases, replace lost messages and delete expired jobs.

        A message that was in its queue at the last sweep may be on its way to a lease, so it
        counts as waiting until the next.
        """
        pairs = zip(self._earlier_heads, queue_heads, strict=True)
        self._earlier_heads = queue_heads
        tickets = self._connection.run(
            "sweep",
            queue_heads=[min(filter(None, pair), default=False) for pair in pairs],
            grace_ms=MESSAGE_GRACE_SECONDS * 1000,
        )
        return list(map(read_ticket, tickets))

    def check_in(self, worker: str) -> None:
        """Say that a worker can play, for as long as a lease lasts."""
        self._connection.run("check_in", worker=worker, lease_ms=self._lease_ms)

    def check_out(self, worker: str) -> None:
        self._connection.redis.zrem("debate:workers", worker)


def _report_arguments(report: Report) -> dict[str, object]:
    arguments: dict[str, object] = {
        "index": report.number,
        "began_ms": report.began_ms,
        "ended_ms": report.ended_ms,
    }
    if report.error:
        arguments["error"] = report.error
    elif report.transcript.verdict:
        arguments["seconds"] = report.transcript.stats.seconds
    return arguments
