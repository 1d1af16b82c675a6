"""Rooms in the store: their rounds, hidden content, links and events."""

import contextlib
import hashlib
import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import msgspec
import redis

from worker.games.rooms.decks import look
from worker.games.rooms.rules import SEATS, Event, Room, RoomGame, RoomMove, Seat, State
from worker.store import keys
from worker.store.connection import Connection
from worker.store.jobs import Idempotency, IdempotencyConflictError, idempotency_arguments, new_id

TICK_SECONDS = 0.5

_encode = msgspec.json.encode


@dataclass(frozen=True)
class Progress:
    """The rules' state, with what it takes to serve it."""

    state: State = field(default_factory=State)
    # The number of the event that started the round on show.
    round_start: int = 0
    # The seconds of all the service's outages, up to the last move.
    downtime: float = 0
    # Release 0.1.0 stored each seat's last idempotency key here.
    last_keys: dict[Seat, str] = field(default_factory=dict)

    def after_downtime(self, downtime: float) -> "Progress":
        """With the round's clock set back by any outages since the last move."""
        state = self.state
        if state.started_at is not None:
            state = replace(state, started_at=state.started_at + downtime - self.downtime)
        return replace(self, state=state, downtime=downtime)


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
        self._connection.check_takes_jobs()
        links = {seat: secrets.token_hex(16) for seat in SEATS if seat not in room.options.models}
        fields = {"room": _encode(room), "links": _encode(links), "state": _encode(Progress())}
        fields |= {f"content{number}": content for number, content in enumerate(contents)}
        outcome, room_id = self._run(
            "create",
            *fields.values(),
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
        fields, events, now_ms, downtime_ms = self._run("read", id=room_id)
        owner, created_at, room, links, progress = fields
        if room is None:
            return None
        return StoredRoom(
            room_id,
            owner.decode(),
            int(created_at),
            msgspec.json.decode(room, type=Room),
            msgspec.json.decode(links),
            msgspec.json.decode(progress, type=Progress).after_downtime(downtime_ms / 1000),
            events,
            now=now_ms / 1000,
        )

    def game(self, stored: StoredRoom) -> RoomGame:
        def look_at(number: int, x: int, y: int) -> Any:
            return look(stored.room.rounds[number], self.content(stored.id, number), x, y)

        return RoomGame(stored.room, look_at, lambda n: self.content(stored.id, n).decode())

    def content(self, room_id: str, number: int) -> bytes:
        content: bytes = self._redis.hget(keys.ROOM % room_id, f"content{number}") or b""
        return content

    def events(self, room_id: str, start: int, stop: int) -> Iterator[bytes]:
        """As JSON."""
        for first in range(start, stop, 1000):
            last = min(first + 1000, stop) - 1
            yield from self._redis.lrange(keys.ROOM_EVENTS % room_id, first, last)

    def move(self, stored: StoredRoom, seat: Seat, move: dict[str, Any], key: str | None) -> bool:
        """Apply a move. False if the room has changed since it was read, and nothing was done.

        A move with a `key` that its seat has used before is a repeat, and does nothing.
        """
        before = stored.progress
        made = key and f"made:{hashlib.sha256(f'{seat} {key}'.encode()).hexdigest()[:32]}"
        if made and (
            self._redis.hexists(keys.ROOM % stored.id, made) or before.last_keys.get(seat) == key
        ):
            return True
        game, made_now = self.game(stored), RoomMove(seat, stored.now, move)
        state, event = game.apply(before.state, made_now), game.record(before.state, made_now)
        starts = before.state.started_at is None and state.started_at is not None
        round_start = stored.events if starts else before.round_start
        numbered: Event = {"number": stored.events, **event}
        limit = stored.room.options.time_limit_seconds
        return bool(
            self._run(
                "append",
                _encode(numbered),
                _encode(replace(before, state=state, round_start=round_start)),
                id=stored.id,
                after=stored.events,
                made=made,
                time_limit_ms=round(1000 * limit) if starts and limit else None,
            )
        )

    def delete(self, room_id: str) -> None:
        self._run("delete", id=room_id)

    def keep_clock_running(self) -> None:
        """Say for ever that the service is up. Rounds' clocks stop while no process says so."""
        while True:
            with contextlib.suppress(redis.RedisError):
                self._run("tick")
            time.sleep(TICK_SECONDS)

    def _run(self, command: str, *blobs: bytes, **arguments: Any) -> Any:
        return self._connection.run(command, *blobs, script="rooms", **arguments)
