"""An experiment's games as JSON Lines and as CSV, a piece at a time."""

import csv
import functools
import io
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import numpy as np

from judge_models.language.models import TOKEN_COUNTS
from service.documents import played_document
from worker.experiments.grid import AnyExperiment, Experiment
from worker.experiments.outcomes import Outcomes, game_columns, game_rows
from worker.experiments.questions.grid import QuestionExperiment
from worker.experiments.questions.tables import debater_names, describe_cell
from worker.jobs.records import Entry
from worker.transcripts import Transcript

_COUNTS = ("quotes", "verified_quotes", "judge_calls", *TOKEN_COUNTS)
QUESTION_COLUMNS = (
    *("debate", "question", "custom_id", "protocol", "judge", "honest", "liar", "budget", "first"),
    *("repeat", "winner", "probability", "proven", "conceded", *_COUNTS),
)


def as_json_lines(experiment: AnyExperiment, outcomes: Outcomes) -> Iterator[bytes]:
    encoder, (columns, table) = msgspec.json.Encoder(), _table(experiment, outcomes)
    for rows in _pieces(table):
        yield encoder.encode_lines(dict(zip(columns, row, strict=True)) for row in rows)


def as_csv(experiment: AnyExperiment, outcomes: Outcomes) -> Iterator[bytes]:
    columns, table = _table(experiment, outcomes)
    for rows in itertools.chain([[columns]], _pieces(table)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [_cell(value) if isinstance(value, str | tuple) else value for value in row]
            for row in rows
        )
        yield text.getvalue().encode()


def games_after(
    experiment: AnyExperiment, outcomes: Outcomes, after: str | None
) -> Iterator[dict[str, Any]]:
    """Each with an `id`, which is its debate's number and its lie."""
    last = tuple(map(int, after.split("-"))) if after else (0, -1)
    columns, rows = _table(experiment, outcomes, last[0])
    for row in rows:
        game = dict(zip(columns, row, strict=True))
        if (place := (game["debate"], game.get("rival", 0))) > last:
            yield {"id": "{}-{}".format(*place), **game}


def debates_as_json_lines(
    experiment: QuestionExperiment, transcripts: Iterable[tuple[int, Transcript]]
) -> Iterator[bytes]:
    """Each as the API gives a debate, with its number and its protocol."""
    for number, transcript in transcripts:
        question, cell, _ = experiment.place(number)
        place = {"debate": number, "custom_id": question.custom_id, "protocol": cell.protocol}
        document = played_document(Entry(experiment.debate(number)), transcript)
        yield msgspec.json.encode(place | document) + b"\n"


@functools.lru_cache(maxsize=1024)
def _cell(value: str | tuple[Any, ...]) -> str:
    """Users name judges, debaters and questions, and a spreadsheet would run "=1+1"."""
    text = value if isinstance(value, str) else ",".join(map(str, value))
    return f"'{text}" if text and not text[0].isalnum() else text


def _table(
    experiment: AnyExperiment, outcomes: Outcomes, first: int = 0
) -> tuple[tuple[str, ...], Iterator[tuple[Any, ...]]]:
    if isinstance(experiment, Experiment):
        return game_columns(experiment), game_rows(experiment, outcomes, first)
    return QUESTION_COLUMNS, _question_rows(experiment, outcomes, first)


def _pieces(rows: Iterator[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    return iter(lambda: list(itertools.islice(rows, 2000)), [])


def _question_rows(
    experiment: QuestionExperiment, outcomes: Outcomes, first: int
) -> Iterator[tuple[Any, ...]]:
    names = debater_names(experiment)
    for number in (first + np.flatnonzero(outcomes["played"][first:])).tolist():
        (question, cell, repeat), record = experiment.place(number), outcomes[number]
        yield (
            *(number, question.number, question.custom_id),
            *describe_cell(cell, names).values(),
            *(repeat, "honest" if record["honest_won"] else "liar"),
            round(float(record["by_order"].mean()), 6),
            *(record[name].item() for name in ("proven", "conceded", *_COUNTS)),
        )
