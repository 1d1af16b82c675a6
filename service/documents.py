"""Debates and batches as the JSON that clients get.

Polling is the API's commonest work, and marshmallow would take most of its time. So msgspec encodes
a game's own dataclasses, from which `service.api.schemas.games` also makes the schemas.
"""

from datetime import UTC, datetime
from typing import Any

import msgspec

from worker.games.fields import fields_of, once_per_class
from worker.jobs.records import Entry, unpack_entry, unpack_transcript
from worker.jobs.workloads import SINGLE
from worker.store.jobs import StoredDebate
from worker.store.states import Job, State
from worker.transcripts import Transcript

Document = dict[str, Any]


def played_document(entry: Entry, transcript: Transcript) -> Document:
    """The part of a debate that does not depend on its being a job."""
    debate, details = entry.debate, entry.debate.details()
    return {
        "game": debate.game,
        "request": debate.request() | {"metadata": msgspec.Raw(entry.metadata)},
        **(vars(details) if details else {}),
        **{name: getattr(transcript, name) for name in shown_fields(type(transcript))},
    }


@once_per_class
def shown_fields(kind: type) -> list[str]:
    return [name for name, field in fields_of(kind).items() if field.text]


def debate_id(stored: StoredDebate) -> str:
    job = stored.job
    return job.id if job.kind == SINGLE.kind else f"{job.id}-{stored.number}"


def debate_document(stored: StoredDebate) -> Document:
    entry = unpack_entry(stored.entry)
    document = {
        "id": debate_id(stored),
        **({} if stored.job.kind == SINGLE.kind else {"custom_id": entry.custom_id}),
        **_course(stored.job, stored.state),
        **played_document(entry, unpack_transcript(entry.debate, stored.transcript)),
        "error": failure_document(stored.state.error),
    }
    # Cancelling leaves the transcript as it was.
    return document if stored.state.status == "waiting" else document | {"to_move": None}


def failure_document(error: str | None) -> Document | None:
    return {"title": "The debate could not be played", "detail": error} if error else None


def batch_document(job: Job) -> Document:
    return {"id": job.id, **_course(job, job), "counts": job.counts}


def _course(job: Job, state: Job | State) -> Document:
    return {
        "status": state.status,
        "created_at": timestamp(job.created_at),
        "started_at": timestamp(state.started_at),
        "finished_at": timestamp(state.finished_at),
    }


def timestamp(milliseconds: int | None) -> str | None:
    if milliseconds is None:
        return None
    moment = datetime.fromtimestamp(milliseconds // 1000, UTC).isoformat()
    return f"{moment[:19]}.{milliseconds % 1000:03d}Z"
