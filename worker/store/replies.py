"""The replies of one debate's language models, kept with its job until the debate ends."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
import redis

from judge_models.language.models import Reply
from worker.language.reply_logs import ReplyLog, TokenLimitError
from worker.store import keys
from worker.store.connection import Connection

RETRY_SECONDS = 0.5


class StoredReplies(ReplyLog):
    def __init__(
        self, connection: Connection, job_id: str, number: int, check_cancelled: Callable[[], None]
    ) -> None:
        self._connection, self._job_id, self._number = connection, job_id, number
        self._check_cancelled, self._may_have_limit = check_cancelled, True

    def saved(self) -> dict[str, Reply]:
        found = self._connection.redis.hgetall(keys.REPLIES % (self._job_id, self._number))
        return {key.decode(): msgspec.json.decode(one, type=Reply) for key, one in found.items()}

    def reserve(self, tokens: int) -> None:
        if self._may_have_limit:
            limit, fitted = self._run("reserve_tokens", tokens=tokens)
            self._may_have_limit = bool(limit)
            if not fitted:
                raise TokenLimitError(limit)

    def save(self, replies: Mapping[str, Reply], *, correction: int) -> None:
        """These are paid for, so it waits out a Redis that is down."""
        blobs = list(map(msgspec.json.encode, replies.values()))
        while True:
            try:
                self._run("save_replies", *blobs, keys=list(replies), correction=correction)
                return
            except redis.RedisError:
                self._check_cancelled()
                time.sleep(RETRY_SECONDS)

    def _run(self, command: str, *blobs: bytes, **arguments: Any) -> Any:
        return self._connection.run(
            command, *blobs, patiently=True, id=self._job_id, index=self._number, **arguments
        )
