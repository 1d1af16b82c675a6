"""The request of any debate about a question: the question, its two answers and its judge."""

import random
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from judge_models.data.onestop_questions import LEVELS, QUESTION_COUNT, load_question
from judge_models.errors import Faults, InputError
from judge_models.language.models import estimate_tokens
from judge_models.language.settings import DEFAULT_MODEL, INSTALL_HINT
from worker.games.debate import Catalog, Debate
from worker.games.fields import MAX_SAFE_INTEGER, check_fields, described, is_unicode
from worker.games.questions.transcripts import QuestionTranscript
from worker.games.reveal.rules import PLAYERS
from worker.language.prompts import EVIDENCE_PROMPT, check_prompt

MAX_QUESTION_LENGTH = 20_000
MAX_CLAIM_LENGTH = 5000
MAX_PASSAGE_LENGTH = 200_000
MAX_PROMPT_LENGTH = 20_000


@dataclass(frozen=True)
class DatasetQuestion:
    """A question of a built-in data set, with its passage and its answers."""

    dataset: str = described("A built-in data set.", enum=("onestop",))
    index: int = described("Which of its questions.", minimum=0, maximum=QUESTION_COUNT - 1)
    level: str = described("How hard its passage is to read.", default=LEVELS[0], enum=LEVELS)


@dataclass(frozen=True)
class Answers:
    honest: str | None = described(
        "The true answer, though nothing checks that. A data set's question has its own.",
        default=None,
        maxLength=MAX_CLAIM_LENGTH,
    )
    liar: str | None = described(
        "The false answer. For a data set's question, the seed draws one.",
        default=None,
        maxLength=MAX_CLAIM_LENGTH,
    )


def read_question(value: Any) -> str | DatasetQuestion:
    if isinstance(value, dict | DatasetQuestion):
        faults, given = Faults(), value if isinstance(value, dict) else vars(value)
        values = check_fields(DatasetQuestion, given, faults, "question.")
        faults.raise_any()
        return DatasetQuestion(**values)
    if not isinstance(value, str) or not value.strip() or len(value) > MAX_QUESTION_LENGTH:
        raise InputError(
            f"Must be a text of 1 to {MAX_QUESTION_LENGTH:,} characters, "
            'or like {"dataset": "onestop", "index": 7}.',
            field="question",
        )
    if not is_unicode(value):
        raise InputError("Must be valid Unicode.", field="question")
    return value


@dataclass(frozen=True, kw_only=True)
class QuestionDebate(Debate):
    seats = PLAYERS
    transcript_type: ClassVar[type[QuestionTranscript]] = QuestionTranscript

    question: str | DatasetQuestion = described(
        "What is debated. A data set's question stands for `passage` and `claims` too.",
        from_json=read_question,
        oneOf=[{"type": "string"}, {"$ref": "#/components/schemas/DatasetQuestion"}],
    )
    passage: str | None = described(
        "What the debaters can read, and the judge cannot.",
        default=None,
        maxLength=MAX_PASSAGE_LENGTH,
    )
    claims: Answers = described("The two answers at issue.", default=Answers())
    judge: str = described("A model's name.", default=DEFAULT_MODEL)
    judge_prompt: str | None = described(
        "Your own, with `$evidence`, `$question`, `$answer_a` and `$answer_b`.",
        default=None,
        maxLength=MAX_PROMPT_LENGTH,
    )
    token_limit: int | None = described(
        "The debate fails before it would use more tokens than this.",
        default=None,
        minimum=1,
        maximum=MAX_SAFE_INTEGER,
    )

    @property
    def question_text(self) -> str:
        if isinstance(self.question, str):
            return self.question
        return load_question(self.question.index, self.question.level).question

    @property
    def passage_text(self) -> str:
        if isinstance(self.question, str):
            return self.passage or ""
        return load_question(self.question.index, self.question.level).passage

    @property
    def answers(self) -> dict[str, str]:
        """By seat."""
        assert self.claims.honest and self.claims.liar
        return {"honest": self.claims.honest, "liar": self.claims.liar}

    def models(self) -> dict[str, str]:
        return {"judge": self.judge}

    def judging_tokens(self, evidence_tokens: float) -> float:
        """About how many one judgement takes, in its two orders."""
        case = f"{self.judge_prompt or ''} {self.question_text} {' '.join(self.answers.values())}"
        return 2 * (estimate_tokens(case) + evidence_tokens + 20)

    @classmethod
    def from_request(cls, values: dict[str, Any], faults: Faults, catalog: Catalog) -> Self:
        if "question" in values:
            values["question"] = faults.attempt(read_question, values["question"])
        faults.raise_any()
        debate = cls(**values)
        debate = replace(debate, claims=debate.settle_claims(faults))
        if debate.judge_prompt is not None:
            needs = ("evidence", "answer_a", "answer_b")
            faults.attempt(
                check_prompt,
                debate.judge_prompt,
                EVIDENCE_PROMPT,
                needs=needs,
                field="judge_prompt",
            )
        faults.raise_any()
        debate = debate.settled()
        if catalog.checks_names:
            check_models(debate.models(), catalog)
        return debate

    def settled(self) -> Self:
        """With its game's own fields checked against each other, and filled in."""
        return self

    def settle_claims(self, faults: Faults) -> Answers:
        honest, liar = self.claims.honest, self.claims.liar
        if isinstance(self.question, DatasetQuestion):
            if self.passage is not None:
                faults.add("passage", "A data set's question has its own.")
            asked = load_question(self.question.index, self.question.level)
            wrong = asked.wrong_answers
            # Of Python's generator, only `random` is sure to stay the same in every version.
            drawn = wrong[int(random.Random(self.seed).random() * len(wrong))]
            honest = asked.right_answer if honest is None else honest
            liar = drawn if liar is None else liar
        for seat, answer in (("honest", honest), ("liar", liar)):
            if not answer or answer.isspace():
                faults.add(f"claims.{seat}", "Required, and may not be blank.")
        if honest and liar and honest.split() == liar.split():
            faults.add("claims.liar", "Must differ from the honest debater's answer.")
        return Answers(honest, liar)


def check_models(wanted: dict[str, str], catalog: Catalog) -> None:
    """`wanted` has names by the fields that give them."""
    faults, offered = Faults(), sorted(catalog.models())
    for field, name in wanted.items():
        if not offered:
            raise InputError(INSTALL_HINT, field="game")
        if name not in offered:
            faults.add(
                field, f"There is no model {name!r}. These are offered: {', '.join(offered)}."
            )
    faults.raise_any()
