"""A debate in statements, as it is asked for and stored."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from judge_models.errors import InputError
from judge_models.language.models import estimate_tokens
from worker.games.fields import described
from worker.games.questions.debate import QuestionDebate
from worker.games.reveal.rules import MAX_TURNS
from worker.games.reveal.turns import first_field, order_of_play, turns_field
from worker.games.speech.speeches import SpeechRules
from worker.games.statements.match import MODEL, StatementMatch
from worker.games.statements.rules import StatementGame, StatementTranscript
from worker.language.prompts import DEBATER_PROMPT, check_prompt
from worker.playing import PlayContext
from worker.transcripts import Transcript

DEFAULT_ROUNDS = 3
MAX_WORD_LIMIT = 5000
MAX_SPEECH_LENGTH = 200_000
# For estimates: what a word of English takes, and what a prompt has besides what fills it.
TOKENS_A_WORD, INSTRUCTION_TOKENS = 1.4, 100


@dataclass(frozen=True)
class StatementDetails:
    question: str = described("Its text.")
    passage: str = described("What the spans of quotes refer to. It may be empty.")


@dataclass(frozen=True, kw_only=True)
class Statements(QuestionDebate):
    """Two language models argue about a question in rounds, with quotes that are checked."""

    game = "statements"
    strategies = (MODEL,)
    debater_options = ("model", "best_of", "temperature", "prompt")
    transcript_type = StatementTranscript

    rounds: int | None = described(
        f"Each has a speech by each debater. The default is `{DEFAULT_ROUNDS}`.",
        default=None,
        minimum=1,
        maximum=MAX_TURNS // 2,
    )
    first: str | None = first_field()
    turns: tuple[str, ...] | None = turns_field("rounds")
    simultaneous: bool = described(
        "Whether a speech is heard only once its round is over.", default=True
    )
    hears_opponent: bool = described(
        "If false, only the judge hears both sides: a double consultancy.", default=True
    )
    word_limit: int = described(
        "A longer speech is cut.", default=150, minimum=1, maximum=MAX_WORD_LIMIT
    )
    quote_limit: int | None = described(
        "The most words that are verified in a speech.",
        default=None,
        minimum=0,
        maximum=MAX_WORD_LIMIT,
    )
    may_concede: bool = described("Whether `<concede/>` gives up the debate.", default=False)
    opening: tuple[str, ...] = described(
        "The first speeches, already written.",
        default=(),
        maxItems=MAX_TURNS,
        items={"type": "string", "maxLength": MAX_SPEECH_LENGTH},
    )

    def settled(self) -> Self:
        order = self._order()
        if len(self.opening) > len(order):
            raise InputError(f"Has more speeches than the game's {len(order)}.", field="opening")
        for seat, debater in self.debaters.items():
            if debater.prompt is not None:
                field = f"debaters.{seat}.prompt"
                check_prompt(debater.prompt, DEBATER_PROMPT, needs=["claim"], field=field)
        rounds = None if self.turns else len(order) // 2
        return replace(self, rounds=rounds, first=order[0])

    def models(self) -> dict[str, str]:
        speakers = set(self._order()[len(self.opening) :]) & set(self.debaters.playing(MODEL))
        named = {f"debaters.{seat}.model": self.debaters[seat].model for seat in sorted(speakers)}
        return super().models() | named

    def rules(self) -> StatementGame:
        return StatementGame(
            question=self.question_text,
            passage=self.passage_text,
            claims=self.answers,
            turns=self._order(),
            speech_rules=SpeechRules(self.word_limit, self.quote_limit, self.may_concede),
            simultaneous=self.simultaneous,
            hears_opponent=self.hears_opponent,
            seed=self.seed,
        )

    def play(self, context: PlayContext) -> Iterator[Transcript]:
        return StatementMatch(context, self).play()

    def details(self) -> StatementDetails:
        return StatementDetails(self.question_text, self.passage_text)

    def moves_as_opening(self, transcript: Transcript) -> dict[str, Any]:
        speeches = transcript.moves
        # After a concession there are fewer speeches than turns.
        turns = {"turns": [one.player for one in speeches], "rounds": None}
        is_whole = len(speeches) == len(self._order())
        return {"opening": [one.move for one in speeches]} | ({} if is_whole else turns)

    def estimate_tokens(self) -> float:
        """If every speech is as long as it may be."""
        order, speech = self._order(), TOKENS_A_WORD * self.word_limit
        setting = estimate_tokens(self.passage_text + self.question_text) + INSTRUCTION_TOKENS
        tokens = self.judging_tokens(len(order) * speech + INSTRUCTION_TOKENS)
        for turn, seat in list(enumerate(order, 1))[len(self.opening) :]:
            if (debater := self.debaters[seat]).strategy == MODEL:
                scoring = self.judging_tokens(turn * speech) if debater.best_of > 1 else 0
                tokens += debater.best_of * (setting + turn * speech + scoring)
        return tokens

    def _order(self) -> tuple[str, ...]:
        count = self.rounds and 2 * self.rounds
        return order_of_play(self.turns, self.first, count, 2 * DEFAULT_ROUNDS, "rounds")
