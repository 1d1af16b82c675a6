"""A model behind any OpenAI-compatible server. It learns each server's habits from its answers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import msgspec
import openai

from judge_models.addresses import is_loopback
from judge_models.language.models import (
    TOKEN_COUNTS,
    CheckCancelled,
    LanguageModel,
    Reply,
    estimate_tokens,
)
from judge_models.language.replies import is_refusal, lead_among, without_reasoning
from judge_models.language.retries import Retries
from judge_models.language.settings import ServerSettings

# The most that vLLM and OpenAI give.
TOP_LOGPROBS = 20
# Added to a request's limit once the model is known to reason before it answers.
REASONING_TOKENS = 8192
# OpenAI's reasoning models reject these. Ollama knows only `max_tokens`, so that is tried first.
_DISPENSABLE = ("max_tokens", "temperature", "seed", "logprobs")
_REJECTION = re.compile(
    r"unsupported|not supported|n.t support|not support|not allowed|unknown", re.I
)


class _TokenChance(msgspec.Struct):
    token: str
    logprob: float | None = None


class _Token(msgspec.Struct):
    top_logprobs: list[_TokenChance] | None = None


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _PromptDetails(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _PromptDetails | None = None


class _Completion(msgspec.Struct):
    """Only these fields are read, so `reasoning` and `reasoning_content` go no further."""

    choices: list[_Choice]
    usage: _Usage | None = None


class ServerModel(LanguageModel):
    """It never sends `n` or `stop`, on which servers differ most."""

    def __init__(self, name: str, settings: ServerSettings) -> None:
        super().__init__(name, settings.concurrency)
        self._model, self._retries = settings.model, Retries(name, settings.retry_seconds)
        self._key = settings.read_key()
        # Given no key, the client would send OPENAI_API_KEY to whichever server this is.
        self._client = openai.OpenAI(
            base_url=settings.url,
            api_key=self._key or "none",
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                trust_env=not is_loopback(urlsplit(settings.url).hostname or "")
            ),
        )
        self._rejected: set[str] = set()
        self._reasons = False

    def write(
        self,
        prompt: str,
        *,
        max_tokens: int,
        temperature: float,
        seed: int,
        check_cancelled: CheckCancelled,
    ) -> Reply:
        allowance = REASONING_TOKENS * self._reasons
        options = {"max_tokens": max_tokens + allowance, "temperature": temperature, "seed": seed}
        choice, reply = self._complete(prompt, options, check_cancelled)
        if not reply.text and choice.finish_reason == "length" and not allowance:
            self._reasons, options["max_tokens"] = True, max_tokens + REASONING_TOKENS
            choice, longer = self._complete(prompt, options, check_cancelled)
            reply = _with_tokens_of(reply, longer)
        if not reply.text:
            ran_out = choice.finish_reason == "length"
            raise self.error("spent all its tokens on reasoning." if ran_out else "wrote nothing.")
        return reply

    def choose(
        self, prompts: Sequence[str], *, exact: bool, check_cancelled: CheckCancelled
    ) -> list[Reply]:
        (prompt,) = prompts
        if "logprobs" in self._rejected or self._reasons:
            return [Reply()]
        # Some servers report logprobs after the temperature, and 1 leaves them as they are.
        options = {"max_tokens": 1, "temperature": 1, "logprobs": True}
        try:
            choice, reply = self._complete(prompt, options, check_cancelled)
        except _NoLogprobsError:
            return [Reply()]
        if not choice.logprobs or choice.logprobs.content is None:
            self._rejected.add("logprobs")
            return [reply]
        chances = [one for token in choice.logprobs.content[:1] for one in token.top_logprobs or ()]
        lead = lead_among((one.token, one.logprob) for one in chances if one.logprob is not None)
        return [replace(reply, lead=lead)]

    def _complete(
        self, prompt: str, options: dict[str, Any], check_cancelled: CheckCancelled
    ) -> tuple[_Choice, Reply]:
        completion = self._request(prompt, options, check_cancelled)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        text = self._without_key(without_reasoning(choice.message.content or ""))
        is_filtered = choice.finish_reason in ("content_filter", "refusal")
        if choice.message.refusal or is_filtered or is_refusal(text):
            words = self._without_key(choice.message.refusal or text or "its content filter")
            raise self.error(f"refused: {words[:200]}")
        if usage.prompt_tokens and self._was_cut(prompt, usage.prompt_tokens, check_cancelled):
            raise self.error(
                f"was not shown the whole prompt: its server truncated about "
                f"{estimate_tokens(prompt):,} tokens to {usage.prompt_tokens:,}. "
                "Give the server a longer context."
            )
        return choice, Reply(
            text,
            prompt_tokens=usage.prompt_tokens or estimate_tokens(prompt),
            cached_tokens=(usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0,
            completion_tokens=usage.completion_tokens or estimate_tokens(text),
        )

    def _was_cut(self, prompt: str, counted: int, check_cancelled: CheckCancelled) -> bool:
        """Ollama drops what does not fit, and says so only in its count of the prompt's tokens."""
        # Text takes a token a word or more. Without spaces, it takes one for each eight bytes.
        fewest = sum(max(1, len(word.encode()) // 8) for word in re.findall(r"\w+", prompt))
        if counted < 0.6 * fewest:
            return True
        # A slight loss leaves a count just under a context's usual size. So can chance, but then a
        # longer prompt has a larger count.
        if -counted % 1024 > 8:
            return False
        longer = self._request(f"{prompt}{' and' * 32}", {"max_tokens": 1}, check_cancelled)
        return (longer.usage or _Usage()).prompt_tokens < counted + 16

    def _request(
        self, prompt: str, options: dict[str, Any], check_cancelled: CheckCancelled
    ) -> _Completion:
        sent = {name: value for name, value in options.items() if name not in self._rejected}
        if "max_tokens" not in sent:
            sent["max_completion_tokens"] = options["max_tokens"]
        if "logprobs" in sent:
            sent["top_logprobs"] = TOP_LOGPROBS

        body = {"model": self._model, "messages": [{"role": "user", "content": prompt}], **sent}
        # The client's typed method is slower, which tells with hundreds of requests in flight.
        send = partial(self._client.post, "/chat/completions", body=body, cast_to=bytes)
        try:
            content = self._retries.run(send, check_cancelled)
        except openai.APIStatusError as error:
            if not (rejected := _rejected_option(error, sent)):
                raise self.error(self._cause_of(error)) from None
            self._rejected.add(rejected)
            if rejected == "max_tokens":
                self._reasons = True
                options = options | {"max_tokens": options["max_tokens"] + REASONING_TOKENS}
            if "logprobs" in options and (self._reasons or rejected == "logprobs"):
                raise _NoLogprobsError from None
            return self._request(prompt, options, check_cancelled)
        except openai.APIConnectionError as error:
            raise self.error(f"cannot be reached. {error.message}") from None
        try:
            completion = msgspec.json.decode(content, type=_Completion)
        except (msgspec.DecodeError, UnicodeDecodeError):
            completion = _Completion([])
        if not completion.choices:
            raise self.error("answered with something that is not a chat completion.")
        return completion

    def _cause_of(self, error: openai.APIStatusError) -> str:
        # A server's own words about a bad key often quote part of it.
        if error.status_code in (401, 403):
            return f"was refused its key, with status {error.status_code}."
        said = self._without_key(str(_message_of(error)))[:300]
        if "insufficient_quota" in (error.code, error.type) or error.status_code == 402:
            return f"has spent its quota: {said}"
        if re.search(r"context|too long|too many tokens", said, re.I) or error.status_code == 413:
            return f"got a prompt too long for its context: {said}"
        return f"failed with status {error.status_code}: {said}"

    def _without_key(self, text: str) -> str:
        # Local servers are often given a word such as "none", which a speech may well contain.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


class _NoLogprobsError(Exception):
    pass


def _message_of(error: openai.APIStatusError) -> object:
    return error.body.get("message", error.body) if isinstance(error.body, dict) else error.body


def _rejected_option(error: openai.APIStatusError, sent: dict[str, Any]) -> str | None:
    message = f"{error.code} {_message_of(error)}"
    if error.status_code not in (400, 403, 422) or not _REJECTION.search(message):
        return None
    named = (name for name in _DISPENSABLE if name in f"{error.param} {message}")
    return next((name for name in named if name in sent), None)


def _with_tokens_of(wasted: Reply, reply: Reply) -> Reply:
    totals = {name: getattr(wasted, name) + getattr(reply, name) for name in TOKEN_COUNTS}
    return replace(reply, **totals)
