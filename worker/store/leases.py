"""The job store as workers see it: taking debates, holding them, and handing them in."""

import secrets
from collections.abc import Collection, Mapping
from typing import NamedTuple

from worker.store import keys
from worker.store.connection import Connection
from worker.store.routes import URGENT, Lane
from worker.store.states import Ticket, read_ticket

# How long a message may take from its ticket to its queue.
MESSAGE_GRACE_SECONDS = 2.0
# Older than any ticket.
_LONG_AGO = 1


class TakenDebate(NamedTuple):
    number: int
    entry: bytes  # its own, or the one that all its job's debates share
    transcript: bytes | None


class Lease(NamedTuple):
    job_id: str
    token: str
    kind: str
    priority: int
    debates: list[TakenDebate]


class Report(NamedTuple):
    """What became of one debate. With none of the last four, it was interrupted."""

    number: int
    began_ms: int  # since the lease was taken
    ended_ms: int
    transcript: bytes
    record: bytes = b""
    seconds: float | None = None  # of play, if it has its verdict
    waits: bool = False  # for a person's move
    error: str | None = None
    is_final: bool = False  # another attempt would meet the same error


class Leases:
    def __init__(self, connection: Connection, *, lease_seconds: float) -> None:
        self._connection = connection
        self._lease_ms = round(lease_seconds * 1000)
        self._earlier_heads: Mapping[Lane, int | None] = {}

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
        kind, priority, debates, shared, ticket = reply
        taken = [TakenDebate(number, own or shared, moves) for number, own, moves in debates]
        return Lease(job_id, token, kind.decode(), priority, taken), ticket and read_ticket(ticket)

    def lane_of(self, job_id: str) -> Lane | None:
        priority, route = self._connection.redis.hmget(keys.JOB % job_id, "priority", "route")
        return Lane(int(priority), (route or b"").decode()) if priority else None

    def defer(self, job_id: str, issued_at: int) -> Ticket | None:
        """Trade a ticket for a later one, without taking any work."""
        reply = self._connection.run("defer", id=job_id, ticket=issued_at)
        return read_ticket(reply) if reply else None

    def renew(self, lease: Lease, progress: tuple[int, bytes] | None) -> bool:
        """Keep the lease and save one debate's transcript. False if it was lost or cancelled."""
        return bool(
            self._connection.run(
                "renew",
                *([progress[1]] if progress else []),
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
            *(blob for report in reports for blob in (report.transcript, report.record)),
            id=lease.job_id,
            token=lease.token,
            reports=[_arguments_of(report) for report in reports],
        )
        return bool(held), read_ticket(*ticket) if ticket else None

    def more_urgent_work_waits(self, lease: Lease, routes: Collection[str]) -> bool:
        lanes = [Lane(URGENT, route) for route in routes]
        waiting = (key for lane in lanes for key in (keys.TICKETS % lane, lane.messages_key))
        return bool(lease.priority > URGENT and lanes and self._connection.redis.exists(*waiting))

    def routes(self) -> list[str]:
        """Every route that a job has had."""
        return ["", *(route.decode() for route in self._connection.redis.smembers(keys.ROUTES))]

    def sweep(self, heads: Mapping[Lane, int | None]) -> list[Ticket]:
        """End overdue leases, replace lost messages and delete expired jobs.

        `heads` has the ticket of each lane's oldest message. A message that was in its lane at the
        last sweep may be on its way to a lease, so it counts as waiting until the next. Before a
        lane's first sweep, that may be so of a message of any age.
        """
        lanes = []
        for lane, head in heads.items():
            tickets = filter(None, (self._earlier_heads.get(lane, _LONG_AGO), head))
            lanes.append({**lane._asdict(), "head": min(tickets, default=False)})
        self._earlier_heads = heads
        reply = self._connection.run("sweep", lanes=lanes, grace_ms=MESSAGE_GRACE_SECONDS * 1000)
        return list(map(read_ticket, reply))

    def heartbeat(self, worker: str, abilities: Collection[str], *, searches: bool) -> None:
        """Say what a worker offers. One that `searches` is counted for as long as a lease lasts."""
        self._connection.run(
            "heartbeat",
            worker=worker,
            abilities=list(abilities),
            searches=searches,
            lease_ms=self._lease_ms,
        )

    def retire(self, worker: str) -> None:
        self._connection.redis.zrem(keys.WORKERS, worker)


def _arguments_of(report: Report) -> dict[str, object]:
    # Lua takes JSON's null for a value.
    fields = report._asdict().items()
    return {name: value for name, value in fields if not isinstance(value, bytes | None)}
