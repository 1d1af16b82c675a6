"""No debate at all: the judge answers alone, with the passage or without. Experiments use it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn

from judge_models.language.models import estimate_tokens
from worker.games.questions.debate import QuestionDebate
from worker.games.questions.transcripts import QuestionVerdict
from worker.language.consulting import Consultant
from worker.language.judging import ModelJudge
from worker.language.prompts import evidence_case
from worker.playing import PlayContext
from worker.transcripts import Transcript


@dataclass(frozen=True, kw_only=True)
class Reading(QuestionDebate):
    game = "reading"
    strategies = ("silent",)

    shows_passage: bool = False

    @property
    def _evidence(self) -> str:
        return self.passage_text if self.shows_passage else ""

    def rules(self) -> NoReturn:
        raise NotImplementedError("Nobody moves in a reading.")

    def estimate_tokens(self) -> float:
        return self.judging_tokens(estimate_tokens(self._evidence))

    def play(self, context: PlayContext) -> Iterator[Transcript]:
        judge = ModelJudge(Consultant(context, self.token_limit), self.judge)
        case = partial(evidence_case, self.judge_prompt, self.question_text, self._evidence)
        judgement = judge.judge(case, *self.answers.values())
        yield replace(context.so_far, verdict=QuestionVerdict.of(judgement))
