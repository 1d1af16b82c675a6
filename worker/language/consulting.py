"""The one way in which a debate asks a model: once for each prompt, within its limits."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from judge_models.language.models import TOKEN_COUNTS, LanguageModel, Reply, estimate_tokens
from worker.language.reply_logs import TokenBudget
from worker.playing import PlayContext

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 16
# The purpose of the prompts that count as `judge_calls`: one for each thing that is judged.
JUDGING = "judge"


class Consultant:
    """It keeps the debate's stats, which are those of all its replies, before a crash and since."""

    def __init__(self, context: PlayContext, token_limit: int | None) -> None:
        self._context, self._lock = context, threading.Lock()
        self._replies: dict[str, Reply] = {}
        stats = context.stats
        stats.update(judge_calls=0, prompt_tokens=0, cached_tokens=0, completion_tokens=0)
        self._remember(dict(context.replies.saved()))
        self._budget = TokenBudget(token_limit, stats["prompt_tokens"] + stats["completion_tokens"])

    def model(self, name: str) -> LanguageModel:
        return self._context.find_model(name)

    def write(
        self, name: str, prompt: str, *, max_tokens: int, temperature: float, seed: int
    ) -> str:
        model = self.model(name)

        def request() -> list[Reply]:
            reply = model.write(
                prompt,
                max_tokens=max_tokens,
                temperature=temperature,
                seed=seed,
                check_cancelled=self._context.check_cancelled,
            )
            return [reply]

        key = _key("write", name, prompt, temperature, seed)
        return self._ask(model, [key], estimate_tokens(prompt) + max_tokens, request)[0].text

    def choose(
        self, name: str, prompts: Sequence[tuple[str, str]], *, exact: bool = False
    ) -> list[float | None]:
        """The leads of A over B, for pairs of a purpose and a prompt."""
        model = self.model(name)

        def ask(group: Sequence[tuple[str, str]]) -> list[Reply]:
            texts, check = [prompt for _, prompt in group], self._context.check_cancelled
            return self._ask(
                model,
                [_key(purpose, name, prompt, len(group)) for purpose, prompt in group],
                sum(estimate_tokens(text) + 1 for text in texts),
                lambda: model.choose(texts, exact=exact, check_cancelled=check),
            )

        size = model.prompts_a_request
        groups = [prompts[start : start + size] for start in range(0, len(prompts), size)]
        answered = in_parallel(ask, groups, threads=model.concurrency)
        return [reply.lead for replies in answered for reply in replies]

    def _ask(
        self,
        model: LanguageModel,
        keys: list[str],
        most_tokens: int,
        request: Callable[[], list[Reply]],
    ) -> list[Reply]:
        if any(key not in self._replies for key in keys):
            # The slot is held until the reply is saved, so a crash can lose only `concurrency`.
            with model.slot(self._context.check_cancelled):
                self._budget.reserve(most_tokens)
                self._context.replies.reserve(most_tokens)
                replies = dict(zip(keys, request(), strict=True))
                correction = sum(reply.tokens for reply in replies.values()) - most_tokens
                self._budget.correct(correction)
                self._context.replies.save(replies, correction=correction)
            self._remember(replies)
        return [self._replies[key] for key in keys]

    def _remember(self, replies: dict[str, Reply]) -> None:
        stats = self._context.stats
        with self._lock:
            for key, reply in replies.items():
                stats["judge_calls"] += key.startswith(JUDGING) and key not in self._replies
                for name in TOKEN_COUNTS:
                    stats[name] += getattr(reply, name)
            self._replies |= replies


def in_parallel(
    function: Callable[[Item], Result], items: Iterable[Item], *, threads: int = MAX_THREADS
) -> list[Result]:
    """After an error, the calls under way still end, so their replies are saved."""
    listed = list(items)
    if (threads := min(threads, len(listed), MAX_THREADS)) <= 1:
        return list(map(function, listed))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, listed))


def _key(purpose: str, *request: object) -> str:
    return f"{purpose}:{hashlib.sha256(ascii(request).encode()).hexdigest()[:24]}"
