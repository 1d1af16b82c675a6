"""Moving for the models that sit in a room, whenever a person looks at it.

Each speech is a job, found again by its idempotency key, and goes into the room under that key too.
So any number of processes may do this at once, or die halfway, and a speech is made once.
"""

import contextlib
from typing import Any

import msgspec

from service.api.backend import backend
from worker.debaters.choices import Debater, Debaters
from worker.games.rooms.model_speeches import RoomSpeech, RoomSpeechTranscript
from worker.games.rooms.rules import OutOfOrderError, Seat
from worker.jobs.records import unpack
from worker.jobs.workloads import ROOM_SPEECH
from worker.store.jobs import Idempotency
from worker.store.rooms import StoredRoom
from worker.store.states import UNDER_WAY

# How often a waiting player looks for a model's speech.
RECHECK_SECONDS = 0.25
# A speech that nobody has collected by then is deleted, and would be asked for again.
KEEP_SECONDS = 3600


def move_for_model(stored: StoredRoom) -> None:
    """If it is a model's turn: start its speech or, once that is written, put it in the room."""
    rooms, state = backend().rooms, stored.progress.state
    game = rooms.game(stored)
    if not (seat := game.model_to_move(state, stored.now)):
        return
    key = f"{stored.id} {state.round} {seat} {state.moves.get(seat, 0)}"
    move = {"type": "pass"} if game.is_done(state, seat) else _speech(stored, seat, key)
    if move:
        with contextlib.suppress(OutOfOrderError):
            rooms.move(stored, seat, move | {"round": state.round}, key)


def _speech(stored: StoredRoom, seat: Seat, key: str) -> dict[str, Any] | None:
    """None until the model has answered. If it could not, it passes."""
    rooms, store, owner = backend().rooms, backend().store, f"{stored.owner}/rooms"
    events = map(
        msgspec.json.decode, rooms.events(stored.id, stored.progress.round_start, stored.events)
    )
    view = rooms.game(stored).speech_view(stored.progress.state, seat, events, stored.created_at)
    debater = Debater(model=stored.room.options.models[seat])
    job_id, ticket = store.create(
        ROOM_SPEECH.job(RoomSpeech(view=view, debaters=Debaters(**{seat: debater}), seed=0)),
        owner=owner,
        max_unfinished=backend().settings.max_queued_debates,
        idempotency=Idempotency(key, "speech"),
        keep_seconds=KEEP_SECONDS,
    )
    backend().broker.publish(ticket)
    for job in store.debates(job_id, [0], owner=owner):
        if job.state.status == "succeeded" and job.transcript:
            return {
                "type": "say",
                "text": unpack(RoomSpeechTranscript, job.transcript).moves[0].move,
            }
        if job.state.status not in UNDER_WAY:
            # The cause stays in the worker's log. A refusal's words could tell the judge who lies.
            return {"type": "pass"}
    return None
