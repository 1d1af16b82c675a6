"""Playing a debate in statements, with language models in its seats."""

from functools import partial
from typing import TYPE_CHECKING, Any

from worker.debaters.language_model import write_speech
from worker.games.questions.transcripts import QuestionVerdict
from worker.games.rules import JUDGE
from worker.games.speech.views import SpeechJudgeView, SpeechView
from worker.games.statements.rules import Speeches, StatementGame
from worker.language.consulting import Consultant, in_parallel
from worker.language.judging import Judgement, ModelJudge
from worker.language.prompts import speeches_case
from worker.playing import Match, PlayContext

if TYPE_CHECKING:
    from worker.games.statements.debate import Statements

MODEL = "model"


class StatementMatch(Match):
    game: StatementGame

    def __init__(self, context: PlayContext, debate: "Statements") -> None:
        self._debate, self._consultant = debate, Consultant(context, debate.token_limit)
        self._model_judge = ModelJudge(self._consultant, debate.judge)
        super().__init__(
            context,
            debate.rules(),
            strategies={MODEL: self._speak},
            judge=lambda view: QuestionVerdict.of(self._judgement(view, "honest")),
            opening=debate.opening,
        )

    def ask(self, state: Speeches, seat: str) -> Any:
        """Both models of a round write at once. At its turn, the second finds its reply kept."""
        models = self._debate.debaters.playing(MODEL)
        seats = [one for one in self.game.speaking_now(state) if one == seat or one in models]
        return in_parallel(partial(super().ask, state), seats if seat in models else [seat])[0]

    def decide(self, state: Speeches) -> Any:
        if not state[-1].concedes:
            return super().decide(state)
        probability = float(state[-1].player == "liar")
        winner = "honest" if probability else "liar"
        return QuestionVerdict(winner, probability, (probability, probability), "concession")

    def _speak(self, view: SpeechView) -> str:
        def persuasiveness(text: str) -> float:
            speech = self.game.read(text, view.seat, view.round)
            if speech.concedes:
                return 0
            after = self.game.view((*view.speeches, speech), JUDGE)
            return self._judgement(after, view.seat).probability

        debater = self._debate.debaters[view.seat]
        return write_speech(self._consultant, debater, view, persuasiveness)

    def _judgement(self, view: SpeechJudgeView, seat: str) -> Judgement:
        claim = self.game.claims[seat]
        (other,) = set(view.claims) - {claim}
        case = partial(speeches_case, self._debate.judge_prompt, view)
        return self._model_judge.judge(case, claim, other)
