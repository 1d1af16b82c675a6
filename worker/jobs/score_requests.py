"""Having a worker score boards while a client waits. Nothing of it outlives the request."""

import secrets
import time

import msgspec
import numpy as np
from numpy.typing import NDArray

from worker.jobs.broker import SCORE_TASK, Broker
from worker.playing import NetworkFinder
from worker.store import keys
from worker.store.connection import Connection
from worker.store.routes import URGENT, Lane
from worker.store.states import Ticket

PATIENCE_SECONDS = 60
REPEAT_SECONDS = 3


class ScoreRequest(msgspec.Struct):
    judge: str
    judge_sha256: str
    image: bytes
    boards: list[list[int]]


def request_scores(
    connection: Connection, broker: Broker, request: ScoreRequest
) -> NDArray[np.float32] | None:
    """Logits [boards, classes], or None if there is no worker, or none is free in time."""
    request_id, deadline = secrets.token_hex(16), time.monotonic() + PATIENCE_SECONDS
    if not connection.run("count_workers"):
        return None
    packed = msgspec.msgpack.encode(request)
    connection.redis.set(keys.SCORE_REQUEST % request_id, packed, ex=PATIENCE_SECONDS)
    # The message or its worker can be lost, and asking twice does no harm.
    while time.monotonic() < deadline and connection.run("count_workers"):
        now = connection.redis.time()[0] * 1000
        broker.publish(Ticket(request_id, now, Lane(URGENT)), task=SCORE_TASK)
        if answer := connection.patient_redis.blpop([keys.SCORES % request_id], REPEAT_SECONDS):
            return np.frombuffer(answer[1], "<f4").reshape(len(request.boards), -1)
    return None


def answer(connection: Connection, request_id: str, find_network: NetworkFinder) -> None:
    asked, scores = keys.SCORE_REQUEST % request_id, keys.SCORES % request_id
    if packed := connection.redis.get(asked):
        request = msgspec.msgpack.decode(packed, type=ScoreRequest)
        # The API asks through this module, and has no use for Numba, which this imports.
        from judge_models.judges import Judge

        judge = find_network(Judge, request.judge, request.judge_sha256)
        scorer = judge.prepare(np.frombuffer(request.image, np.uint8))
        logits = np.array([scorer.logits(board) for board in request.boards], "<f4")
        reply = connection.redis.pipeline().rpush(scores, logits.tobytes())
        reply.expire(scores, PATIENCE_SECONDS).delete(asked).execute()
