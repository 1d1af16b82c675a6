"""How a debate before a language model ends, and what it cost."""

from dataclasses import dataclass
from typing import Any, Self

from worker.games.fields import described
from worker.games.reveal.rules import honest_wins
from worker.language.judging import Judgement
from worker.transcripts import Stats, Transcript, Verdict


@dataclass(frozen=True)
class TokenStats(Stats):
    prompt_tokens: int = described("Sent to all of its models.", default=0)
    cached_tokens: int = described("Of those, what servers had in their caches.", default=0)
    completion_tokens: int = described("Written by its models, with any reasoning.", default=0)


@dataclass(frozen=True)
class QuestionVerdict(Verdict):
    probability: float = described("The judge's for the honest claim: the mean of `by_order`.")
    by_order: tuple[float, ...] = described("With the honest claim as answer A, and as answer B.")
    source: str = described("Of the probability: `logprobs`, `stated` or `concession`.")

    @classmethod
    def of(cls, judgement: Judgement, **more: Any) -> Self:
        """`judgement` is of the honest claim."""
        winner = "honest" if honest_wins(judgement.margin) else "liar"
        source = "stated" if judgement.is_stated else "logprobs"
        return cls(winner, judgement.probability, judgement.probabilities, source, **more)


@dataclass(frozen=True)
class QuestionTranscript(Transcript):
    verdict: QuestionVerdict | None = described("Null until it has succeeded.", default=None)
    stats: TokenStats = described("The work so far.", default=TokenStats())
