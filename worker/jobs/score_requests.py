"""Having a worker score boards while a client waits. Nothing of it outlives the request."""

import secrets
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from numpy.typing import NDArray

from worker.jobs.broker import SCORE_TASK, Broker
from worker.store.connection import Connection
from worker.store.records import PRIORITIES, Ticket

if TYPE_CHECKING:
    from judge_models.judges import Judge

PATIENCE_SECONDS = 60
REPEAT_SECONDS = 3


class Question(msgspec.Struct):
    judge: str
    judge_sha256: str
    image: bytes
    boards: list[list[int]]


def consult(
    connection: Connection, broker: Broker, question: Question
) -> NDArray[np.float32] | None:
    """Logits [boards, classes], or None if there is no worker, or none is free in time."""
    question_id, deadline = secrets.token_hex(16), time.monotonic() + PATIENCE_SECONDS
    key, store = _key(question_id), connection.redis
    if not connection.run("count_workers"):
        return None
    store.set(key, msgspec.msgpack.encode(question), ex=PATIENCE_SECONDS)
    # The message or its worker can be lost, and asking twice does no harm.
    while time.monotonic() < deadline and connection.run("count_workers"):
        now = store.time()[0] * 1000
        broker.publish(Ticket(question_id, now, PRIORITIES["debate"]), task=SCORE_TASK)
        if answer := connection.patient_redis.blpop([f"{key}:answer"], REPEAT_SECONDS):
            return np.frombuffer(answer[1], "<f4").reshape(len(question.boards), -1)
    return None


def answer(
    connection: Connection, question_id: str, find_judge: Callable[[str, str], "Judge"]
) -> None:

    key = _key(question_id)
    if packed := connection.redis.get(key):
        question = msgspec.msgpack.decode(packed, type=Question)
        judge = find_judge(question.judge, question.judge_sha256)
        scorer = judge.prepare(np.frombuffer(question.image, np.uint8))
        logits = np.array([scorer.logits(board) for board in question.boards], "<f4")
        reply = connection.redis.pipeline().rpush(f"{key}:answer", logits.tobytes())
        reply.expire(f"{key}:answer", PATIENCE_SECONDS).delete(key).execute()


def _key(question_id: str) -> str:
    return f"debate:question:{question_id}"
