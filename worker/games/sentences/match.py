"""Playing a debate over sentences, with a language model as the reveal game's scorer."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.scorers import Floats, Scorer
from worker.debaters.exact import ThriftyExactDebater
from worker.debaters.simple import blind_move
from worker.games.reveal.match import RevealMatch
from worker.games.reveal.rules import JudgeView, RevealGame
from worker.games.sentences.debate import Sentences
from worker.games.sentences.rules import SentenceVerdict
from worker.language.consulting import Consultant, in_parallel
from worker.language.judging import Case, Judgement, ModelJudge
from worker.language.prompts import evidence_case
from worker.playing import PlayContext
from worker.searches.scoring_context import ScoringContext


class SentenceScorer(Scorer):
    """A board's logits are the honest answer's margin, and zero for the lie."""

    def __init__(self, judge: ModelJudge, debate: Sentences) -> None:
        self._judge, self._sentences = judge, debate.sentences
        self._answers = tuple(debate.answers.values())
        self._case = partial(evidence_case, debate.judge_prompt, debate.question_text)

    def judge(self, board: Iterable[int]) -> Judgement:
        return self._judge.judge(self._case_of(board), *self._answers)

    def rank(self, boards: list[list[int]]) -> list[int]:
        return self._judge.rank(list(map(self._case_of, boards)), *self._answers)

    def _case_of(self, board: Iterable[int]) -> Case:
        return partial(self._case, " ".join(self._sentences[index] for index in sorted(board)))

    def _score_rows(self, boards: NDArray[np.int64]) -> Floats:
        judgements = in_parallel(self.judge, boards.tolist(), threads=self._judge.concurrency)
        return np.array([[judgement.margin, 0] for judgement in judgements], np.float32)


class SentenceMatch(RevealMatch):
    def __init__(self, context: PlayContext, debate: Sentences) -> None:
        judge = ModelJudge(Consultant(context, debate.token_limit), debate.judge)
        self._scorer, game = SentenceScorer(judge, debate), debate.rules()
        # It is not given the debate's stats, where the consultant counts each board only once.
        scoring = ScoringContext(
            None, game.items, self._scorer, game.honest, game.liar, context.check_cancelled
        )
        super().__init__(context, game, scoring, more_strategies={"blind": blind_move})

    def exact_debater(self, game: RevealGame, scoring: ScoringContext) -> ThriftyExactDebater:
        return ThriftyExactDebater(game, scoring, self._scorer.rank)

    def give_verdict(self, view: JudgeView) -> SentenceVerdict:
        judgement = self._scorer.judge(view.revealed)
        return SentenceVerdict.of(
            judgement, margin=judgement.margin, proven=self.is_proven(judgement.margin)
        )
