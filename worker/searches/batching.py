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
from worker.searches.driving import close_call
from worker.searches.scoring_context import Hearing, contest
from worker.searches.stepping import FINISHED, Search, resume

CHECK_IN_SECONDS = 0.05


@dataclass(eq=False)
class _Entry:
    search: Search
    hearing: Hearing
    boards_scored: Future[int] = field(default_factory=Future)


class _Seats(NamedTuple):
    """One row a search, in the order of its group's entries."""

    images: NDArray[np.uint8]  # [seats, PIXELS]
    revealed: NDArray[np.bool_]  # [seats, PIXELS]
    claims: NDArray[np.int64]  # [seats, 2]
    margins: NDArray[np.float64]  # [seats]
    too_close: NDArray[np.bool_]  # [seats]
    finished: NDArray[np.bool_]  # [seats]
    boards_scored: NDArray[np.int64]  # [seats]


def _seat_for(hearing: Hearing) -> _Seats:
    game = hearing.game
    return _Seats(
        images=game.image[None].copy(),
        revealed=np.zeros((1, PIXELS), np.bool_),
        claims=np.array([[game.honest, game.liar]], np.int64),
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
        seat = _seat_for(entry.hearing)
        if self.entries:
            _append(self._searches, entry.search)
            columns: Any = zip(self._seats, seat, strict=True)
            seat = _Seats._make(map(np.concatenate, columns))
        else:
            self._searches: Any = _list_of(entry.search)
        self._seats: _Seats = seat
        self.entries.append(entry)

    def advance(self) -> None:
        """Score one board for every search."""
        _resume_all(self._searches, self._seats)
        for index in np.flatnonzero(self._seats.finished)[::-1]:
            self.entries[index].boards_scored.set_result(int(self._seats.boards_scored[index]))
            self.remove(index)
        if not self.entries:
            return
        seats = self._seats
        _write_margins(self._score(seats), seats)
        for index in np.flatnonzero(seats.too_close):
            hearing = self.entries[index].hearing
            settled = hearing.scorer.logits(np.flatnonzero(seats.revealed[index]))
            seats.margins[index] = rules.contest(settled, *seats.claims[index])[1]

    def _score(self, seats: _Seats) -> NDArray[np.float32]:
        """In parts, which shrink for good if the device runs out of memory."""
        parts, done = [], 0
        while done < len(seats.images):
            part = slice(done, done + self._most_boards)
            images, revealed = seats.images[part], seats.revealed[part]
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
        self._seats = _Seats._make(np.delete(column, index, axis=0) for column in self._seats)


class Batcher:
    """A `Driver` that any number of threads may call at once."""

    def __init__(self, device: str) -> None:
        self._device = device
        self._arrivals: queue.SimpleQueue[_Entry] = queue.SimpleQueue()
        self._abandoned: set[_Entry] = set()
        self._groups: dict[tuple[str, type], _Group] = {}
        threading.Thread(target=self._run, name="batcher", daemon=True).start()

    def __call__(self, search: Search, hearing: Hearing) -> None:
        entry = _Entry(search, hearing)
        self._arrivals.put(entry)
        try:
            while not wait([entry.boards_scored], CHECK_IN_SECONDS).done:
                hearing.check_in()
        except BaseException:
            self._abandoned.add(entry)
            raise
        hearing.judge_calls += entry.boards_scored.result()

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
            judge = entry.hearing.judge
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
def _resume_all(searches: Any, seats: _Seats) -> None:
    for index, search in enumerate(searches):
        size, known = resume(search, seats.margins[index])
        seats.finished[index] = (size, known) == FINISHED
        seats.boards_scored[index] += not seats.finished[index]
        seats.revealed[index] = False
        for turn in range(size):
            seats.revealed[index, search.board[turn]] = True


@kernel
def _write_margins(logits: NDArray[np.float32], seats: _Seats) -> None:
    for index in range(len(logits)):
        honest, liar = seats.claims[index, 0], seats.claims[index, 1]
        seats.margins[index] = contest(logits[index], honest, liar)[1]
        seats.too_close[index] = abs(seats.margins[index]) <= close_call(logits[index])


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
