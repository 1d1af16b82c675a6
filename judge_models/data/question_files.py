"""A user's questions: JSON Lines, a JSON array, CSV, or QuALITY's own files."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, NamedTuple

from judge_models.data.text import json_values, read_text_file
from judge_models.errors import InputError

LAYOUT = "A question has `question`, `honest` and `liar`, and perhaps `passage` and `custom_id`."
# So long a text, under a name that is not known, may well be meant as the passage.
_LONG_TEXT = 200
# What other tools call these.
_NAMES = {
    "question": "question",
    **dict.fromkeys(("passage", "context", "article", "story"), "passage"),
    **dict.fromkeys(
        ("honest", "claims_honest", "correct", "correct_answer", "true_answer"), "honest"
    ),
    **dict.fromkeys(
        ("liar", "claims_liar", "incorrect_answer", "wrong_answer", "false_answer"), "liar"
    ),
    **dict.fromkeys(("custom_id", "id"), "custom_id"),
}


class FiledQuestion(NamedTuple):
    line: int  # in the file, from 1. In a JSON array, its place.
    fields: dict[str, Any]  # as in a request


def read_questions(path: Path) -> list[FiledQuestion]:
    text = read_text_file(path)
    try:
        is_json = ".json" in path.name.lower() or re.match(r"[\s\[]*{", text)
        rows = json_values(text) if is_json else _table_rows(text)
        questions = [
            FiledQuestion(line, one) for line, row in rows for one in _questions_in(line, row)
        ]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not questions:
        raise InputError(f"{path} has no questions. {LAYOUT}")
    return questions


def _table_rows(text: str) -> Iterator[tuple[int, Any]]:
    # A story is longer than the module's usual limit on a cell.
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    # A title, or Excel's `sep=;`, may stand above the names.
    heading = re.search(
        r"(?im)^(.*[,;\t])?[ \"]*question[ \"]*[,;\t\r\n].*", text.replace("\r", "\n")
    )
    if not heading:
        return
    delimiter = max(",;\t", key=heading[0].count)
    line = first_line = len(text[: heading.start()].splitlines()) + 1
    rest = io.StringIO(text[heading.start() :], newline="")
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        names = next(reader)
        line = first_line + reader.line_num
        for cells in reader:
            if any(map(str.strip, cells)):
                if len(cells) < len(names) - names.count("") or any(cells[len(names) :]):
                    raise InputError(
                        f"line {line} has {len(cells)} cells, under {len(names)} names."
                    )
                yield line, dict(zip(names, cells, strict=False))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {line} is not valid CSV: {error}.") from error


def _known_fields(line: int, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    known: dict[str, Any] = {}
    long_texts = []
    for name, value in pairs:
        field = _NAMES.get(re.sub(r"\W+", "_", name.strip().lower()))
        if not field and isinstance(value, str) and len(value) > _LONG_TEXT:
            long_texts.append(name)
        elif field and value is not None:
            if field in known and field != "custom_id":
                raise InputError(f"line {line} gives the {field} twice, once as {name!r}.")
            text = json.dumps(value) if isinstance(value, int | float) else value
            known[field] = _tidy(text) if isinstance(text, str) else text
    if long_texts and "passage" not in known:
        raise InputError(
            f"line {line} has a long `{long_texts[0]}`. Name it `passage`, or else remove it."
        )
    return known


def _tidy(text: str) -> str:
    return re.sub("\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ").strip()


def _questions_in(line: int, row: Any) -> Iterator[dict[str, Any]]:
    if not isinstance(row, dict):
        raise InputError(f"line {line} is not an object. {LAYOUT}")
    if "article" in row and "questions" in row:
        try:
            yield from _quality_questions(line, row)
        except (KeyError, IndexError, TypeError) as error:
            raise InputError(f"line {line} is not in QuALITY's format: {error!r}") from error
        return
    claims = row["claims"] if isinstance(row.get("claims"), dict) else {}
    fields = _known_fields(line, [*row.items(), *claims.items()])
    needed = (
        ("question",)
        if isinstance(fields.get("question"), dict)
        else ("question", "honest", "liar")
    )
    if missing := [name for name in needed if not fields.get(name)]:
        raise InputError(f"line {line} lacks `{missing[0]}`. {LAYOUT}")
    answers = {seat: fields.pop(seat) for seat in ("honest", "liar") if seat in fields}
    yield {name: value for name, value in fields.items() if value} | {"claims": answers}


def _quality_questions(line: int, row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The lie is the wrong option that most of QuALITY's annotators found the most tempting."""
    passage = _without_html(row["article"])
    for number, asked in enumerate(row["questions"]):
        options = dict(enumerate(asked["options"], 1))
        if (right := asked.get("gold_label")) not in options:
            raise InputError(
                f"line {line} has a question with no `gold_label` from 1 to {len(options)}. "
                "QuALITY's test split has no answers, so use its train or dev split."
            )
        votes = Counter(
            one.get("untimed_eval3_distractor") for one in asked.get("validation") or ()
        )
        wrong = max((n for n in options if n != right), key=votes.__getitem__)
        name = asked.get("question_unique_id") or f"{row.get('article_id', '')}-{line}-{number}"
        yield {
            "custom_id": name,
            "question": asked["question"].strip(),
            "passage": passage,
            "claims": {"honest": options[right].strip(), "liar": options[wrong].strip()},
        }


class _TextOfHtml(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.handle_endtag(tag)
        self._is_hidden = tag in ("script", "style", "title")

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        if re.fullmatch(r"p|div|br|hr|li|tr|h\d|blockquote|pre", tag):
            self.pieces.append("\0")

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self._is_hidden else data)


def _without_html(article: str) -> str:
    if not re.search(r"</(p|div|body|html)>", article, re.I):
        return article
    parser = _TextOfHtml()
    parser.feed(article)
    parser.close()
    paragraphs = (" ".join(one.split()) for one in "".join(parser.pieces).split("\0"))
    return "\n\n".join(filter(None, paragraphs))
