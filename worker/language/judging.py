"""A language model as the judge. It is asked in both orders, since most favour one letter."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge_models.language.replies import stated_lead
from worker.language.consulting import JUDGING, Consultant, in_parallel

ASK_FOR_LETTER = "Answer with the letter A or B."
ASK_FOR_PROBABILITY = (
    "What is the probability, from 0 to 1, that answer A is correct? Reply with the number alone."
)
STATED_TOKENS = 32

Case = Callable[[str, str], str]
"""All that the judge is told, given the answers to call A and B."""


class Judgement(NamedTuple):
    # The log odds of a claim: as answer A, and as answer B.
    leads: tuple[float, float]
    is_stated: bool

    @property
    def margin(self) -> float:
        return sum(self.leads) / 2

    @property
    def probabilities(self) -> tuple[float, ...]:
        return tuple((1 + math.tanh(lead / 2)) / 2 for lead in self.leads)

    @property
    def probability(self) -> float:
        """Above a half just where the margin is above zero."""
        return sum(self.probabilities) / 2


class ModelJudge:
    def __init__(self, consultant: Consultant, name: str) -> None:
        self._consultant, self._name = consultant, name
        self._model = consultant.model(name)

    @property
    def concurrency(self) -> int:
        return self._model.concurrency

    def judge(self, case: Case, claim: str, other: str) -> Judgement:
        """How far the judge believes `claim`."""
        # In the claims' sorted order, so that not even the order of the requests tells them apart.
        first, second = sorted((claim, other))
        cases = case(first, second), case(second, first)
        leads, is_stated = self._leads(cases, (JUDGING, "mirror"))
        # As for pixels, a close call is settled by the one route that every device agrees on.
        if abs(leads[0] - leads[1]) / 2 < self._model.error_bound:
            leads, is_stated = self._leads(cases, ("exact", "exact"), exact=True)
        as_a, as_b = leads if claim == first else leads[::-1]
        return Judgement((as_a, -as_b), is_stated)

    def rank(self, cases: Sequence[Case], claim: str, other: str) -> list[int]:
        """Their places, from the best for `claim` to the worst. One order of the answers serves."""
        first, second = sorted((claim, other))
        texts = [case(first, second) for case in cases]
        # Prompts of about one length waste least in a batch.
        distinct = sorted(dict.fromkeys(texts), key=len)
        leads = dict(
            zip(distinct, self._leads(distinct, [JUDGING] * len(distinct))[0], strict=True)
        )
        sign = -1 if claim == first else 1
        return sorted(range(len(cases)), key=lambda place: sign * leads[texts[place]])

    def _leads(
        self, cases: Sequence[str], purposes: Sequence[str], *, exact: bool = False
    ) -> tuple[list[float], bool]:
        prompts = [f"{case}\n{ASK_FOR_LETTER}" for case in cases]
        leads = self._consultant.choose(
            self._name, list(zip(purposes, prompts, strict=True)), exact=exact
        )
        if None in leads:
            # For all the cases, since stated odds and logprobs are not on one scale.
            return in_parallel(self._stated_lead, cases, threads=self.concurrency), True
        return [lead for lead in leads if lead is not None], False

    def _stated_lead(self, case: str) -> float:
        prompt = f"{case}\n{ASK_FOR_PROBABILITY}"
        text = self._consultant.write(
            self._name, prompt, max_tokens=STATED_TOKENS, temperature=0, seed=0
        )
        if (lead := stated_lead(text)) is None:
            raise self._model.error(
                f"gave neither logprobs for A and B nor a plain probability, but {text[:100]!r}."
            )
        return lead
