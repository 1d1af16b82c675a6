"""Debates and batches as the JSON that clients get.

Polling is the API's commonest work, and marshmallow would take most of its time. So these
functions build what `service.api.schemas.responses` describes directly, for msgspec to encode.
"""

from datetime import UTC, datetime
from typing import Any

import msgspec
import numpy as np

from judge_models.data.datasets import SIDE
from worker.store.records import DebateRecord, Entry, Job, State
from worker.transcripts import Transcript

Document = dict[str, Any]


def played_document(entry: Entry, transcript: Transcript) -> Document:
    """The part of a debate that does not depend on its being a job."""
    debate = entry.debate
    return {
        "request": {
            **({"image": debate.image_source} if debate.image_source else {}),
            "claims": debate.claims,
            "pixel_budget": debate.pixel_budget,
            "precommit": debate.precommit,
            "first": debate.first,
            **({"turns": debate.turns} if debate.turns else {}),
            "opening": debate.opening,
            "black_pixels": debate.black_pixels,
            "judge": debate.judge,
            "debaters": debate.debaters,
            "seed": debate.seed,
            "metadata": msgspec.Raw(entry.metadata),
        },
        "image": np.frombuffer(debate.image, np.uint8).reshape(SIDE, SIDE).tolist(),
        "image_notes": debate.image_notes,
        "judge": {"name": debate.judge, "sha256": debate.judge_sha256},
        "moves": transcript.moves,
        "verdict": transcript.verdict,
        "lies": transcript.lies,
        "stats": transcript.stats,
    }


def debate_document(record: DebateRecord) -> Document:
    return {
        "id": record.id,
        **({"custom_id": record.entry.custom_id} if record.job.kind == "batch" else {}),
        **_course(record.job, record.state),
        **played_document(record.entry, record.transcript),
        "error": failure_document(record.state.error),
    }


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
