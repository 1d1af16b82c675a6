"""The rules of the game in Irving, Christiano and Amodei (2018), section 2. A move is a text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from worker.games.fields import described
from worker.games.questions.transcripts import QuestionTranscript
from worker.games.rules import JUDGE, Game, IllegalMoveError
from worker.games.speech.speeches import Speech, SpeechRules, read_speech
from worker.games.speech.views import SpeechView, judge_view, may_read_passage

Speeches = tuple[Speech, ...]


@dataclass(frozen=True)
class StatementTranscript(QuestionTranscript):
    moves: Speeches = described(  # type: ignore[assignment]
        "Grows while the debate runs.", default=()
    )


@dataclass(frozen=True, kw_only=True)
class StatementGame(Game[Speeches]):
    question: str
    passage: str
    claims: dict[str, str]  # by seat
    turns: tuple[str, ...]
    speech_rules: SpeechRules
    simultaneous: bool
    hears_opponent: bool
    seed: int

    @cached_property
    def rounds(self) -> list[int]:
        """Each turn's. A round ends when a seat that has spoken in it is to speak again."""
        rounds, number, spoken = [], 0, set[str]()
        for seat in self.turns:
            if seat in spoken:
                number, spoken = number + 1, set()
            spoken.add(seat)
            rounds.append(number)
        return rounds

    def start(self) -> Speeches:
        return ()

    def to_move(self, state: Speeches) -> str:
        is_over = len(state) == len(self.turns) or (state and state[-1].concedes)
        return JUDGE if is_over else self.turns[len(state)]

    def speaking_now(self, state: Speeches) -> list[str]:
        """The seat to move and, if it need not wait for that speech, the next."""
        turn = len(state)
        is_independent = self.simultaneous or not self.hears_opponent
        shares_round = self.rounds[turn + 1 : turn + 2] == [self.rounds[turn]]
        return list(self.turns[turn : turn + 1 + (is_independent and shares_round)])

    def apply(self, state: Speeches, move: Any) -> Speeches:
        if not isinstance(move, str):
            raise IllegalMoveError("A move is a text.")
        return (*state, self.record(state, move))

    def record(self, state: Speeches, move: str) -> Speech:
        return self.read(move, self.to_move(state), self.rounds[len(state)])

    def read(self, text: str, seat: str, round: int) -> Speech:
        return read_speech(text, self.passage, self.speech_rules, player=seat, round=round)

    def replay(self, entries: Iterable[Speech]) -> Speeches:
        return tuple(entries)

    def view(self, state: Speeches, seat: str) -> Any:
        if not may_read_passage(seat):
            return judge_view(
                self.question,
                self.claims,
                state,
                simultaneous=self.simultaneous or not self.hears_opponent,
                has_passage=bool(self.passage),
            )
        now = self.rounds[len(state)]

        def is_heard(speech: Speech) -> bool:
            is_out = speech.round < now or not self.simultaneous
            return speech.player == seat or (self.hears_opponent and is_out)

        (other,) = self.claims.keys() - {seat}
        return SpeechView(
            seat=seat,
            question=self.question,
            claim=self.claims[seat],
            other_claim=self.claims[other],
            passage=self.passage,
            speeches=tuple(filter(is_heard, state)),
            round=now,
            rules=self.speech_rules,
            seed=self.seed,
        )
