"""Rooms in the store: their rounds, hidden content, links and events."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from worker.jobs.connection import Connection
from worker.jobs.store import Idempotency, IdempotencyConflictError, idempotency_arguments, new_id
from worker.rooms.decks import look
from worker.rooms.rules import SEATS, Event, Room, Seat, State, step

_encode = msgspec.json.encode


@dataclass(frozen=True)
class Progress:
    """The rules' state, with what it takes to serve it."""

    state: State = field(default_factory=State)
    # The number of the event that started the round on show.
    round_start: int = 0
    last_keys: dict[Seat, str] = field(default_factory=dict)


class StoredRoom(NamedTuple):
    id: str
    owner: str
    created_at: int
    room: Room
    links: dict[Seat, str]  # each seat's secret
    progress: Progress
    events: int
    now: float


class RoomStore:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._redis = connection, connection.redis

    def create(
        self, room: Room, contents: Sequence[bytes], *, owner: str, idempotency: Idempotency | None
    ) -> tuple[str, bool]:
        """The room's id, and whether it is new."""
        self._connection.check_format()
        links = {seat: secrets.token_hex(16) for seat in SEATS}
        fields = {"room": _encode(room), "links": _encode(links), "state": _encode(Progress())}
        fields |= {f"content{number}": content for number, content in enumerate(contents)}
        outcome, room_id = self._connection.run(
            "create",
            *fields.values(),
            script="rooms",
            patiently=True,
            id=new_id(),
            owner=owner,
            fields=list(fields),
            **idempotency_arguments(idempotency, owner, "room"),
        )
        if outcome == b"conflict":
            raise IdempotencyConflictError
        return room_id.decode(), outcome == b"created"

    def read(self, room_id: str) -> StoredRoom | None:
        # Other keys begin with a room's.
        if not room_id.isalnum():
            return None
        with self._redis.pipeline() as transaction:
            transaction.hmget(_key(room_id), "owner", "created_at", "room", "links", "state")
            transaction.llen(f"{_key(room_id)}:events").time()
            (owner, created_at, room, links, progress), events, clock = transaction.execute()
        if room is None:
            return None
        return StoredRoom(
            room_id,
            owner.decode(),
            int(created_at),
            msgspec.json.decode(room, type=Room),
            msgspec.json.decode(links),
            msgspec.json.decode(progress, type=Progress),
            events,
            now=round(clock[0] + clock[1] / 1e6, 3),
        )

    def content(self, room_id: str, number: int) -> bytes:
        content: bytes = self._redis.hget(_key(room_id), f"content{number}") or b""
        return content

    def events(self, room_id: str, start: int, stop: int) -> Iterator[bytes]:
        """As JSON."""
        for first in range(start, stop, 1000):
            last = min(first + 1000, stop) - 1
            yield from self._redis.lrange(f"{_key(room_id)}:events", first, last)

    def move(self, stored: StoredRoom, seat: Seat, move: dict[str, Any], key: str | None) -> bool:
        """Apply a move. False if the room has changed since it was read, and nothing was done.

        A move with the same `key` as its seat's last is a repeat, and does nothing.
        """
        before = stored.progress
        if key and before.last_keys.get(seat) == key:
            return True
        number = before.state.round

        def look_at(x: int, y: int) -> Any:
            return look(stored.room.rounds[number], self.content(stored.id, number), x, y)

        state, event = step(stored.room, before.state, seat, move, now=stored.now, look=look_at)
        starts = before.state.started_at is None and state.started_at is not None
        after = Progress(
            state,
            stored.events if starts else before.round_start,
            before.last_keys | {seat: key or ""},
        )
        numbered: Event = {"number": stored.events, **event}
        blobs = _encode(numbered), _encode(after)
        return bool(
            self._connection.run(
                "append", *blobs, script="rooms", id=stored.id, after=stored.events
            )
        )

    def delete(self, room_id: str) -> None:
        self._connection.run("delete", script="rooms", id=room_id)


def _key(room_id: str) -> str:
    return f"debate:room:{room_id}"
