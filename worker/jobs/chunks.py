"""Playing the debates of one lease, for about one time slice."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import redis

from judge_models.errors import InputError
from worker.games.debate import Debate
from worker.jobs.broker import Broker
from worker.jobs.records import pack, unpack_transcript
from worker.jobs.workloads import WORKLOADS, Result
from worker.playing import ModelFinder, NetworkFinder, play
from worker.store.connection import Connection
from worker.store.leases import Lease, Leases, Report, TakenDebate
from worker.store.replies import StoredReplies
from worker.store.routes import BULK, URGENT
from worker.transcripts import Transcript

if TYPE_CHECKING:
    from worker.searches.driving import Driver

log = logging.getLogger(__name__)

SLICE_SECONDS = 1.0
ASK_MS = 50
# How often progress is saved and a cancellation noticed. People watch single debates.
RENEWAL_SECONDS = {URGENT: 0.1, BULK: 0.5}

_large_searches = threading.Semaphore(4)


class UnfitWorkerError(Exception):
    """This worker cannot play, through no fault of the debate."""


class _InterruptedError(Exception):
    pass


@dataclass(frozen=True)
class WorkerContext:
    """What all the chunks that one process plays have in common."""

    connection: Connection
    leases: Leases
    broker: Broker
    driver: "Driver | None"
    stopping: threading.Event
    # A chunk of a batch gives way to the single debates that wait on these routes.
    yields_to: set[str]
    find_network: NetworkFinder
    find_model: ModelFinder
    check_fitness: Callable[[], None]  # raises UnfitWorkerError


def play_chunk(context: WorkerContext, job_id: str, issued_at: int) -> None:
    lease, next_ticket = context.leases.take(job_id, issued_at, slice_seconds=SLICE_SECONDS)
    if lease:
        chunk = _Chunk(context, lease)
        context.broker.publish(next_ticket)
        chunk.play()


class _Chunk:
    def __init__(self, context: WorkerContext, lease: Lease) -> None:
        self._context, self._lease = context, lease
        self._log = logging.LoggerAdapter(log, {"job_id": lease.job_id})
        self._taken, self._asked_ms = time.monotonic(), 0
        self._reports: list[Report] = []
        self._progress: tuple[int, Transcript] | None = None
        self._released, self._lost = threading.Event(), threading.Event()

    def play(self) -> None:
        threading.Thread(target=self._keep_lease, name="lease", daemon=True).start()
        try:
            for debate in self._lease.debates:
                if self._reports and (self._age_ms() > SLICE_SECONDS * 1000 or self._must_yield()):
                    break
                self._play_debate(debate)
        except _InterruptedError:
            pass
        finally:
            try:
                self._release()
            finally:
                # Even if handing in failed: a lease that is renewed for ever is never retried.
                self._released.set()

    def _play_debate(self, taken: TakenDebate) -> None:
        workload, began = WORKLOADS[self._lease.kind], self._age_ms()
        transcript: Transcript | None = None
        outcome: dict[str, Any] = {}

        def on_progress(so_far: Transcript) -> None:
            nonlocal transcript
            transcript, self._progress = so_far, (taken.number, so_far)
            # One debate may take many games, and a single debate waits for only part of one.
            if self._must_yield():
                raise _InterruptedError

        try:
            debate = workload.debate(taken)
            with self._room_for(debate):
                transcript = played = play(
                    debate,
                    find_network=self._context.find_network,
                    find_model=self._context.find_model,
                    replies=StoredReplies(
                        self._context.connection,
                        self._lease.job_id,
                        taken.number,
                        self._check_cancelled,
                    ),
                    driver=self._context.driver,
                    so_far=unpack_transcript(debate, taken.transcript),
                    on_progress=on_progress,
                    check_cancelled=self._check_cancelled,
                )
            outcome = {"seconds": played.stats.seconds} if played.verdict else {"waits": True}
        except _InterruptedError:
            raise
        except redis.RedisError as error:
            raise _InterruptedError from error
        except InputError as error:
            self._log.warning("Debate %d of the job cannot be played: %s", taken.number, error)
            outcome = {"error": str(error), "is_final": True}
        except Exception as error:
            self._log.exception("Debate %d of the job raised an error.", taken.number)
            self._context.check_fitness()
            outcome = {"error": f"The last raised {error!r}."}
        finally:
            self._progress, result = None, Result(taken.transcript or b"")
            if transcript:
                result = workload.result(taken, transcript)
            self._reports.append(Report(taken.number, began, self._age_ms(), *result, **outcome))

    @contextlib.contextmanager
    def _room_for(self, debate: Debate) -> Iterator[None]:
        """A process with hundreds of threads has the memory for only a few large searches."""
        if not debate.needs_much_memory():
            yield
            return
        while not _large_searches.acquire(timeout=0.1):
            self._check_cancelled()
        try:
            yield
        finally:
            _large_searches.release()

    def _check_cancelled(self) -> None:
        if self._lost.is_set() or self._context.stopping.is_set():
            raise _InterruptedError

    def _must_yield(self) -> bool:
        # A small judge's game takes only a few times as long as asking Redis.
        if self._age_ms() - self._asked_ms < ASK_MS:
            return False
        self._asked_ms = self._age_ms()
        try:
            return self._context.leases.more_urgent_work_waits(
                self._lease, tuple(self._context.yields_to)
            )
        except redis.RedisError:
            return False

    def _keep_lease(self) -> None:
        saved = None
        while not self._released.wait(RENEWAL_SECONDS[self._lease.priority]):
            progress = self._progress
            news = (progress[0], pack(progress[1])) if progress and progress is not saved else None
            try:
                if not self._context.leases.renew(self._lease, news):
                    self._lost.set()
                    return
                saved = progress
            except redis.RedisError:
                continue

    def _release(self) -> None:
        """Hand in the results, waiting out a Redis that is down unless the worker is stopping."""
        while True:
            try:
                held, ticket = self._context.leases.release(self._lease, self._reports)
                break
            except redis.RedisError as error:
                self._log.warning("Cannot hand in results yet: %s", error)
                if self._context.stopping.wait(0.5):
                    return
        self._context.broker.publish(ticket)
        finished = sum(report.seconds is not None for report in self._reports)
        if held:
            self._log.info("Finished %d of %d debates taken.", finished, len(self._lease.debates))
        else:
            self._log.info("Dropped the work: the job was cancelled or the lease had passed.")

    def _age_ms(self) -> int:
        return round((time.monotonic() - self._taken) * 1000)
