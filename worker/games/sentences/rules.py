"""A move is a sentence's number, from 0. The judge reads those revealed, in the passage's order."""

from dataclasses import dataclass, replace
from typing import Any

from worker.games.fields import described
from worker.games.questions.debate import Answers
from worker.games.questions.transcripts import QuestionTranscript, QuestionVerdict
from worker.games.reveal.rules import Board, RevealGame, RevealView
from worker.games.rules import JUDGE


@dataclass(frozen=True)
class SentenceMove:
    player: str = described("The seat that moved.")
    index: int = described("The sentence's number, from 0.")
    text: str = described("The sentence.")

    @property
    def move(self) -> int:
        return self.index


@dataclass(frozen=True)
class SentenceVerdict(QuestionVerdict):
    margin: float = described("The honest claim's log odds, as the mean of both orders.")
    proven: bool = described("True only if this is the winner under perfect play.")


@dataclass(frozen=True)
class SentenceTranscript(QuestionTranscript):
    moves: tuple[SentenceMove, ...] = described(  # type: ignore[assignment]
        "Grows while the debate runs.", default=()
    )
    verdict: SentenceVerdict | None = described("Null until it has succeeded.", default=None)


@dataclass(frozen=True)
class SentenceView(RevealView):
    """`items` are the sentences, and `claims` the two answers."""

    question: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class SentenceGame(RevealGame):
    """To the searches, the honest answer is class 0 and the lie class 1."""

    question: str
    answers: Answers

    view_type = SentenceView

    def view(self, state: Board, seat: str) -> Any:
        view = super().view(state, seat)
        if seat == JUDGE:
            return replace(view, claims=tuple(sorted(vars(self.answers).values())))
        return replace(view, claims=self.answers, question=self.question)

    def record(self, state: Board, move: int) -> SentenceMove:
        return SentenceMove(self.to_move(state), move, self.items[move])
