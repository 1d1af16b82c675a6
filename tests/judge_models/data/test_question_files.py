import csv
import io
import json
import lzma

import pytest

from judge_models.data.question_files import read_questions
from judge_models.errors import InputError

ROWS = [
    [
        "Who said \u201cno\u201d; and why?",
        'Zo\u00eb said "no", twice.\nThen she left.',
        "Zo\u00eb",
        "Tom",
    ],
    ["How many?", "Two.", "2", "3"],
]
EXPECTED = [
    {"question": question, "passage": passage, "claims": {"honest": honest, "liar": liar}}
    for question, passage, honest, liar in ROWS
]
NAMES = ["question", "passage", "honest", "liar"]


def table(names=NAMES, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows([names, *ROWS])
    return text.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return [question.fields for question in read_questions(tmp_path / name)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table().encode()),
        ("a.csv", ("sep=;\r\n" + table(delimiter=";") + ";;;\r\n").encode("cp1252")),
        ("a.txt", table(delimiter="\t").replace("twice.\n", "twice.\r\n").encode("utf-16")),
        (
            "a.csv",
            table(["Question", "Context ", "Correct Answer", "Wrong answer"]).encode("utf-8-sig"),
        ),
        ("a.csv", ("My questions,,,\n\n" + table()).encode()),
        ("a.jsonl", "\r\n".join(map(json.dumps, EXPECTED)).replace('"2"', "2").encode("utf-16")),
        ("a.json", json.dumps(EXPECTED, indent=1).encode()),
        ("a.jsonl.xz", lzma.compress("\n".join(map(json.dumps, EXPECTED)).encode())),
    ],
    ids=range(8),
)
def test_every_way_of_saving_gives_the_same_questions(tmp_path, name, content):
    assert read(tmp_path, name, content) == EXPECTED


def quality(article="One. Two.", **changes):
    votes = [{"untimed_eval3_distractor": number} for number in (1, 1, 1, 2, 4, 4)]
    asked = {"question": "Which? ", "options": list("wxyz"), "gold_label": 1, "validation": votes}
    return json.dumps(
        {"article_id": "7", "article": article, "questions": [asked | changes]}
    ).encode()


def test_quality_counts_from_one_and_lies_with_the_most_tempting_wrong_option(tmp_path):
    html = "<html><title>x</title><body><p>One\n  &amp; <i>all</i>.</p><p>Two.</p></body></html>"
    (question,) = read(tmp_path, "QuALITY.v1.0.1.dev", quality(html))
    assert question["claims"] == {"honest": "w", "liar": "z"}
    assert (question["question"], question["passage"]) == ("Which?", "One & all.\n\nTwo.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (quality(gold_label=None), "test split has no answers"),
        (quality(gold_label=0), "`gold_label` from 1 to 4"),
        (b"question,honest,liar\nWhy?,So\n", "line 2"),
        (b"question,honest,liar\nWhy, then?,So,No\n", "line 2 has 4 cells"),
        (b"question,honest,liar\nWhy?,So,\n", "line 2 lacks `liar`"),
        (b'question,honest,liar\n"Why?,So,No\n', "not valid CSV"),
        (b"question,honest,liar,text\nWhy?,So,No," + b"A long story. " * 30, "`text`.*`passage`"),
        (b'{"question": "Why?"\n{"question": "How?"}', "line 2"),
        (b"", "no questions"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_explained(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "questions", content)
