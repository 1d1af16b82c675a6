"""An experiment over questions, and the numbered debates that it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from worker.debaters.choices import Debaters
from worker.debates import create_debate
from worker.experiments.seeds import seed_for
from worker.games.debate import UNCHECKED, Catalog
from worker.games.questions.debate import Answers, DatasetQuestion, QuestionDebate
from worker.games.questions.readings import Reading
from worker.games.registry import find_game
from worker.games.sentences.debate import Sentences
from worker.games.sentences.splitting import sentence_ends

# An estimate of tokens looks at no more questions than this.
ESTIMATE_QUESTIONS = 40


@dataclass(frozen=True)
class Question:
    """`number` is its place in what the user gave, or its index in the data set."""

    number: int
    question: str | DatasetQuestion
    # A place in the experiment's `passages`, since one story may have twenty questions.
    passage: int | None = None
    claims: Answers = Answers()
    custom_id: str | None = None


@dataclass(frozen=True)
class QuestionCell:
    """`protocol` is `debate` or a baseline's name."""

    protocol: str
    game: str
    judge: str
    debaters: Debaters
    rules: dict[str, Any]
    repeats: int = 1


class QuestionPlace(NamedTuple):
    question: Question
    cell: QuestionCell
    repeat: int


@dataclass(frozen=True, kw_only=True)
class QuestionExperiment:
    """Make one with `create_experiment`. Debates are numbered question by question."""

    # They cost money, and someone will want to read them.
    keeps_transcripts: ClassVar[bool] = True

    game: str
    seed: int
    questions: tuple[Question, ...]
    passages: tuple[str, ...]
    cells: tuple[QuestionCell, ...]

    @cached_property
    def slots(self) -> list[tuple[QuestionCell, int]]:
        """The cell and repeat of each of one question's debates."""
        return [(cell, repeat) for cell in self.cells for repeat in range(cell.repeats)]

    @property
    def total(self) -> int:
        return len(self.questions) * len(self.slots)

    def place(self, number: int) -> QuestionPlace:
        position, slot = divmod(number, len(self.slots))
        return QuestionPlace(self.questions[position], *self.slots[slot])

    def debate(self, number: int) -> QuestionDebate:
        return self.debate_at(self.place(number))

    def first_debates(self) -> Iterator[QuestionDebate]:
        """One of each cell."""
        return (self.debate_at(QuestionPlace(self.questions[0], cell, 0)) for cell in self.cells)

    def estimate_tokens(self) -> float:
        numbers = range(self.total)[: ESTIMATE_QUESTIONS * len(self.slots)]
        sample = sum(self.debate(number).estimate_tokens() for number in numbers)
        return sample * self.total / len(numbers)

    def debate_at(self, place: QuestionPlace, catalog: Catalog = UNCHECKED) -> QuestionDebate:
        question, cell, repeat = place
        fields = {
            "question": question.question,
            "passage": None if question.passage is None else self.passages[question.passage],
            "claims": question.claims,
            "judge": cell.judge,
            "debaters": cell.debaters,
            "seed": seed_for(self.seed, question.number, repeat),
            **cell.rules,
        }
        game = Reading if cell.game == Reading.game else find_game(cell.game)
        if game is Sentences:
            fields["turns"] = fields["turns"][: _count_sentences(fields) or None]
        debate: QuestionDebate = create_debate(game=game, catalog=catalog, **fields)
        return debate


def _count_sentences(fields: dict[str, Any]) -> int:
    """A game on a short passage ends when all of it is revealed."""
    passage = Reading(question=fields["question"], passage=fields["passage"]).passage_text
    return len(sentence_ends(passage, fields.get("language", Sentences.language)))
