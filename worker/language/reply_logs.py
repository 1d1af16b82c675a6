"""What one debate's models have replied. No seed repeats a reply, so play resumes from these."""

import threading
from collections.abc import Mapping

from judge_models.errors import InputError
from judge_models.language.models import Reply


class TokenLimitError(InputError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The next request would pass the token_limit of {limit:,}.")
        self.limit = limit


class TokenBudget:
    """A request is charged its most when it starts, so those in flight cannot pass the limit."""

    def __init__(self, limit: int | None, spent: int = 0) -> None:
        self._limit, self._spent, self._lock = limit, spent, threading.Lock()

    def reserve(self, tokens: int) -> None:
        with self._lock:
            if self._limit is not None and self._spent + tokens > self._limit:
                raise TokenLimitError(self._limit)
            self._spent += tokens

    def correct(self, tokens: int) -> None:
        """By what a request took, less what was reserved for it."""
        with self._lock:
            self._spent += tokens


class ReplyLog:
    """This one keeps nothing beyond its process, and has no limit. Threads may share a log."""

    def saved(self) -> Mapping[str, Reply]:
        """By the keys that `save` was given."""
        return {}

    def reserve(self, tokens: int) -> None:
        """Charge the whole job for a request, or raise `TokenLimitError`."""

    def save(self, replies: Mapping[str, Reply], *, correction: int) -> None:
        """`correction` is as for a `TokenBudget`."""
