"""Playing an experiment over questions in this process, whose threads share the models."""

import contextlib
import itertools
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import msgspec

from judge_models.errors import InputError
from judge_models.language.models import Reply
from judge_models.language.settings import debates_at_once
from worker.experiments.questions.grid import QuestionExperiment
from worker.experiments.questions.outcomes import pack_record
from worker.language.reply_logs import ReplyLog, TokenBudget, TokenLimitError
from worker.playing import play
from worker.transcripts import Transcript

# So many failures in a row mean that the fault is a model's, and not a question's.
MOST_FAILURES_IN_A_ROW = 20

Records = list[tuple[int, bytes]]


class _StoppedError(Exception):
    pass


class Archive:
    """A folder's `debates.sqlite`: each reply as it comes, and each transcript. Thread-safe."""

    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect(folder / "debates.sqlite", check_same_thread=False)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS replies"
            " (debate, key, reply, tokens, PRIMARY KEY (debate, key));"
            "CREATE TABLE IF NOT EXISTS transcripts (debate INTEGER PRIMARY KEY, transcript);"
        )

    def read(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()

    def write(self, statement: str, rows: Iterable[tuple[Any, ...]]) -> None:
        with self._lock, self._database:
            self._database.executemany(statement, rows)

    def close(self) -> None:
        self._database.close()


class _ArchivedReplies(ReplyLog):
    def __init__(self, archive: Archive, number: int, budget: TokenBudget) -> None:
        self._archive, self._number, self._budget = archive, number, budget

    def saved(self) -> dict[str, Reply]:
        rows = self._archive.read("SELECT key, reply FROM replies WHERE debate = ?", self._number)
        return {key: msgspec.json.decode(reply, type=Reply) for key, reply in rows}

    def reserve(self, tokens: int) -> None:
        self._budget.reserve(tokens)

    def save(self, replies: Mapping[str, Reply], *, correction: int) -> None:
        self._budget.correct(correction)
        self._archive.write(
            "REPLACE INTO replies VALUES (?, ?, ?, ?)",
            [
                (self._number, key, msgspec.json.encode(one), one.tokens)
                for key, one in replies.items()
            ],
        )


@contextlib.contextmanager
def thread_pool(
    experiment: QuestionExperiment,
    folder: Path,
    *,
    token_limit: int | None,
    on_failure: Callable[[int, InputError], None],
) -> Iterator[Callable[[Iterable[int]], Iterator[Records]]]:
    """Gives a function that plays numbered debates, and yields those that have ended."""
    models = {name for debate in experiment.first_debates() for name in debate.models().values()}
    threads, stopped, archive = debates_at_once(models), threading.Event(), Archive(folder)
    budget = TokenBudget(token_limit, int(archive.read("SELECT TOTAL(tokens) FROM replies")[0][0]))

    def check_cancelled() -> None:
        if stopped.is_set():
            raise _StoppedError

    def play_one(number: int) -> bytes:
        replies = _ArchivedReplies(archive, number, budget)
        transcript = play(
            experiment.debate(number), replies=replies, check_cancelled=check_cancelled
        )
        archive.write(
            "REPLACE INTO transcripts VALUES (?, ?)", [(number, msgspec.json.encode(transcript))]
        )
        return pack_record(transcript)

    def play_all(numbers: Iterable[int]) -> Iterator[Records]:
        left, failures = iter(numbers), 0
        running: dict[Future[bytes], int] = {}
        while running := running | {
            pool.submit(play_one, n): n for n in itertools.islice(left, 2 * threads - len(running))
        }:
            for task in wait(running, return_when=FIRST_COMPLETED).done:
                number = running.pop(task)
                try:
                    yield [(number, task.result())]
                    failures = 0
                except InputError as error:
                    on_failure(number, error)
                    failures += 1
                    is_spent = isinstance(error, TokenLimitError) and error.limit == token_limit
                    if is_spent or failures == MOST_FAILURES_IN_A_ROW:
                        return

    with contextlib.closing(archive), ThreadPoolExecutor(threads) as pool:
        try:
            yield play_all
        finally:
            stopped.set()


def read_transcripts(
    experiment: QuestionExperiment, folder: Path
) -> Iterator[tuple[int, Transcript]]:
    """Each finished debate's number and transcript, in order."""
    kinds = {
        cell.game: one.transcript_type
        for cell, one in zip(experiment.cells, experiment.first_debates(), strict=True)
    }
    with contextlib.closing(Archive(folder)) as archive:
        for (number,) in archive.read("SELECT debate FROM transcripts ORDER BY debate"):
            ((content,),) = archive.read(
                "SELECT transcript FROM transcripts WHERE debate = ?", number
            )
            yield (
                number,
                msgspec.json.decode(content, type=kinds[experiment.place(number).cell.game]),
            )
