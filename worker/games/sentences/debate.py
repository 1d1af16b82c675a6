"""A debate over sentences, as it is asked for and stored."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from judge_models.errors import InputError
from judge_models.language.models import estimate_tokens
from judge_models.language.settings import require_text_extra
from worker.games.fields import derived, described
from worker.games.questions.debate import QuestionDebate
from worker.games.reveal.proof_sizes import boards_to_prove
from worker.games.reveal.rules import MAX_TURNS
from worker.games.reveal.turns import first_field, order_of_play, turns_field
from worker.games.rules import IllegalMoveError
from worker.games.sentences.rules import SentenceGame, SentenceTranscript
from worker.games.sentences.splitting import sentence_ends
from worker.playing import PlayContext
from worker.transcripts import Transcript

DEFAULT_BUDGET = 2
# The most moves that the tree search has room for.
MAX_SENTENCES = 2048
# About a quarter of an hour of one core, before the default judge.
MAX_PROOF_BOARDS = 5000


@dataclass(frozen=True)
class SentenceDetails:
    question: str = described("Its text.")
    sentences: list[str] = described("The passage, as it was split.")


@dataclass(frozen=True, kw_only=True)
class Sentences(QuestionDebate):
    """Two debaters reveal sentences of a passage to a language model that cannot read the rest."""

    game = "sentences"
    strategies = ("exact", "mcts", "greedy", "random", "blind")
    debater_options = ("rollouts", "c_puct")
    transcript_type = SentenceTranscript

    budget: int | None = described(
        f"Sentences revealed by both debaters together. The default is `{DEFAULT_BUDGET}`.",
        default=None,
        minimum=1,
        maximum=MAX_TURNS,
    )
    first: str | None = first_field()
    turns: tuple[str, ...] | None = turns_field("budget")
    opening: tuple[int, ...] = described(
        "The first moves, already made, as sentence numbers.", default=(), maxItems=MAX_TURNS
    )
    language: str = described(
        "The passage's, as a code, for its abbreviations.", default="en", pattern="^[a-z-]{2,12}$"
    )
    # Stored, so that a later release of the splitter cannot change a debate.
    ends: tuple[int, ...] = derived(default=())

    @property
    def sentences(self) -> list[str]:
        passage, spans = self.passage_text, itertools.pairwise((0, *self.ends))
        return [" ".join(passage[start:end].split()) for start, end in spans]

    def settled(self) -> Self:
        require_text_extra("game")
        order = order_of_play(self.turns, self.first, self.budget, DEFAULT_BUDGET, "budget")
        ends = sentence_ends(self.passage_text, self.language)
        if not len(order) <= len(ends) <= MAX_SENTENCES:
            raise InputError(
                f"Must have {len(order)} to {MAX_SENTENCES:,} sentences, to allow the budget of "
                f"{len(order)}, and has {len(ends):,}.",
                field="passage",
            )
        debate = replace(self, budget=len(order), first=order[0], ends=ends)
        debate._check_moves()
        return debate

    def rules(self) -> SentenceGame:
        order = order_of_play(self.turns, self.first, self.budget, DEFAULT_BUDGET, "budget")
        return SentenceGame(
            self.sentences,
            0,
            1,
            order,
            self.opening,
            seed=self.seed,
            question=self.question_text,
            answers=self.claims,
        )

    def play(self, context: PlayContext) -> Iterator[Transcript]:
        # The API has no use for Numba, which this imports.
        from worker.games.sentences.match import SentenceMatch

        return SentenceMatch(context, self).play()

    def details(self) -> SentenceDetails:
        return SentenceDetails(self.question_text, self.sentences)

    def moves_as_opening(self, transcript: Transcript) -> dict[str, Any]:
        return {"opening": [entry.move for entry in transcript.moves]}

    def estimate_tokens(self) -> float:
        count, to_come = len(self.ends), self.rules().turns[len(self.opening) :]
        boards = 1.0
        for seat in to_come:
            debater = self.debaters[seat]
            by_strategy = {"random": 0, "mcts": debater.rollouts}
            by_strategy["exact"] = 2 * boards_to_prove(count, to_come) // len(to_come)
            boards += by_strategy.get(debater.strategy, count)
        budget = len(self.opening) + len(to_come)
        distinct = sum(math.comb(count, size) for size in range(1, budget + 1))
        evidence = budget * estimate_tokens(self.passage_text) / count
        return min(boards, distinct) * self.judging_tokens(evidence)

    def _check_moves(self) -> None:
        game = self.rules()
        if len(self.opening) > len(game.turns):
            raise InputError(f"Has more moves than the game's {len(game.turns)}.", field="opening")
        board = game.start()
        for move in self.opening:
            try:
                board = game.apply(board, move)
            except IllegalMoveError as error:
                raise InputError(error.reason, field=f"opening.{len(board)}") from None
        hidden, to_come = len(self.ends) - len(board), game.turns[len(board) :]
        boards = boards_to_prove(hidden, to_come)
        for seat in self.debaters.playing("exact") if boards > MAX_PROOF_BOARDS else ():
            raise InputError(
                f"An exact proof of {len(to_come)} moves among {hidden} sentences would score "
                f"about {boards:,} boards, and the limit is {MAX_PROOF_BOARDS:,}. "
                "Lower the budget, give an opening, or play greedy or mcts.",
                field=f"debaters.{seat}.strategy",
            )
