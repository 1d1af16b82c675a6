"""OneStopQA: questions on short news paragraphs, each written at three reading levels."""

import functools
import json
import lzma
from pathlib import Path
from typing import Any, NamedTuple

LEVELS = ("elementary", "intermediate", "advanced")
QUESTION_COUNT = 486


class OneStopQuestion(NamedTuple):
    question: str
    passage: str
    right_answer: str
    wrong_answers: list[str]


def load_question(index: int, level: str) -> OneStopQuestion:
    paragraph, asked = _questions()[index]
    right, *wrong = asked["answers"]
    return OneStopQuestion(asked["question"], paragraph[level], right, wrong)


@functools.cache
def _questions() -> list[tuple[Any, Any]]:
    content = lzma.decompress((Path(__file__).parent / "onestop/paragraphs.json.xz").read_bytes())
    return [(one, asked) for one in json.loads(content) for asked in one["questions"]]
