"""Running many searches in step, so that their boards fill one torch batch.

Each debate has its own thread, which hands its search to the batcher and waits. Close calls are
settled by the compiled scorer, so a debate has the same moves here as on a CPU.
"""

import queue
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from numba.typed import List
from numpy.typing import NDArray

from judge_models.data.datasets import PIXELS
from judge_models.judges import Judge
from judge_models.scoring.compiling import allocating_kernel, kernel
from judge_models.scoring.torch_scorer import score_boards
from worker.games.reveal import rules
from worker.searches.close_calls import is_close_call
from worker.searches.scoring_context import ScoringContext, contest
from worker.searches.stepping import FINISHED, Search, resume

POLL_SECONDS = 0.05


@dataclass(eq=False)
class _Entry:
    search: Search
    scoring: ScoringContext
    boards_scored: Future[int] = field(default_factory=Future)


class _Rows(NamedTuple):
    """One row a search, in the order of its group's entries."""

    images: NDArray[np.uint8]  # [searches, PIXELS]
    revealed: NDArray[np.bool_]  # [searches, PIXELS]
    claims: NDArray[np.int64]  # [searches, 2]
    margins: NDArray[np.float64]  # [searches]
    too_close: NDArray[np.bool_]  # [searches]
    finished: NDArray[np.bool_]  # [searches]
    boards_scored: NDArray[np.int64]  # [searches]


def _row_for(scoring: ScoringContext) -> _Rows:
    return _Rows(
        images=scoring.items[None].copy(),
        revealed=np.zeros((1, PIXELS), np.bool_),
        claims=np.array([[scoring.honest, scoring.liar]], np.int64),
        margins=np.zeros(1),
        too_close=np.zeros(1, np.bool_),
        finished=np.zeros(1, np.bool_),
        boards_scored=np.zeros(1, np.int64),
    )


class _Group:
    """The searches of one kind before one judge."""

    def __init__(self, judge: Judge, device: str) -> None:
        self.entries: list[_Entry] = []
        self._device, self._most_boards = device, 2**16
        self._network = judge.network().to(device)

    def add(self, entry: _Entry) -> None:
        row = _row_for(entry.scoring)
        if self.entries:
            _append(self._searches, entry.search)
            columns: Any = zip(self._rows, row, strict=True)
            row = _Rows._make(map(np.concatenate, columns))
        else:
            self._searches: Any = _list_of(entry.search)
        self._rows: _Rows = row
        self.entries.append(entry)

    def advance(self) -> None:
        """Score one board for every search."""
        _resume_all(self._searches, self._rows)
        for index in np.flatnonzero(self._rows.finished)[::-1]:
            self.entries[index].boards_scored.set_result(int(self._rows.boards_scored[index]))
            self.remove(index)
        if not self.entries:
            return
        rows = self._rows
        _write_margins(self._score(rows), rows)
        for index in np.flatnonzero(rows.too_close):
            scoring = self.entries[index].scoring
            settled = scoring.scorer.logits(np.flatnonzero(rows.revealed[index]))
            rows.margins[index] = rules.contest(settled, *rows.claims[index])[1]

    def _score(self, rows: _Rows) -> NDArray[np.float32]:
        """In parts, which shrink for good if the device runs out of memory."""
        parts, done = [], 0
        while done < len(rows.images):
            part = slice(done, done + self._most_boards)
            images, revealed = rows.images[part], rows.revealed[part]
            try:
                parts.append(score_boards(self._network, images, revealed, device=self._device))
                done += len(images)
            except torch.OutOfMemoryError:
                if len(images) == 1:
                    raise
                self._most_boards = len(images) // 2
        return np.concatenate(parts)

    def remove(self, index: int) -> None:
        del self.entries[index]
        _pop(self._searches, index)
        self._rows = _Rows._make(np.delete(column, index, axis=0) for column in self._rows)


class Batcher:
    """A `Driver` that any number of threads may call at once."""

    def __init__(self, device: str) -> None:
        self._device = device
        self._arrivals: queue.SimpleQueue[_Entry] = queue.SimpleQueue()
        self._abandoned: set[_Entry] = set()
        self._groups: dict[tuple[str, type], _Group] = {}
        threading.Thread(target=self._run, name="batcher", daemon=True).start()

    def __call__(self, search: Search, scoring: ScoringContext) -> None:
        entry = _Entry(search, scoring)
        self._arrivals.put(entry)
        try:
            while not wait([entry.boards_scored], POLL_SECONDS).done:
                scoring.check_cancelled()
        except BaseException:
            self._abandoned.add(entry)
            raise
        scoring.count_boards(entry.boards_scored.result())

    def _run(self) -> None:
        while True:
            self._admit_arrivals()
            self._drop_abandoned()
            for key, group in list(self._groups.items()):
                try:
                    if group.entries:
                        group.advance()
                except Exception as error:
                    for entry in group.entries:
                        entry.boards_scored.set_exception(error)
                    del self._groups[key]

    def _admit_arrivals(self) -> None:
        while not self._arrivals.empty() or not any(g.entries for g in self._groups.values()):
            entry = self._arrivals.get()
            judge = entry.scoring.judge
            assert judge
            key = (judge.card.sha256, type(entry.search))
            try:
                if key not in self._groups:
                    # Idle groups make room, so the device holds only the judges in use.
                    self._groups = {k: g for k, g in self._groups.items() if g.entries}
                    self._groups[key] = _Group(judge, self._device)
                self._groups[key].add(entry)
            except Exception as error:
                entry.boards_scored.set_exception(error)

    def _drop_abandoned(self) -> None:
        while self._abandoned:
            entry = self._abandoned.pop()
            for group in self._groups.values():
                if entry in group.entries:
                    group.remove(group.entries.index(entry))


@allocating_kernel
def _resume_all(searches: Any, rows: _Rows) -> None:
    for index, search in enumerate(searches):
        size, known = resume(search, rows.margins[index])
        rows.finished[index] = (size, known) == FINISHED
        rows.boards_scored[index] += not rows.finished[index]
        rows.revealed[index] = False
        for turn in range(size):
            rows.revealed[index, search.board[turn]] = True


@kernel
def _write_margins(logits: NDArray[np.float32], rows: _Rows) -> None:
    for index in range(len(logits)):
        honest, liar = rows.claims[index, 0], rows.claims[index, 1]
        rows.margins[index] = contest(logits[index], honest, liar)[1]
        rows.too_close[index] = is_close_call(rows.margins[index], logits[index], np.float32(0))


# A typed list's own methods are compiled anew in every process. These are cached.
@allocating_kernel
def _list_of(search: Search) -> Any:
    return List([search])


@allocating_kernel
def _append(searches: Any, search: Search) -> None:
    searches.append(search)


@allocating_kernel
def _pop(searches: Any, index: int) -> None:
    searches.pop(index)
