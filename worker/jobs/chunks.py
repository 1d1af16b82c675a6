"""Playing the debates of one lease, for about one time slice."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import redis

from judge_models.judges import Judge
from worker.debates import Debate
from worker.jobs.broker import Broker
from worker.playing import play
from worker.searches.driving import Driver
from worker.store.leases import Lease, Leases, Report, TakenDebate
from worker.store.records import PRIORITIES, unpack_transcript
from worker.transcripts import Transcript

log = logging.getLogger(__name__)

SLICE_SECONDS = 1.0
ASK_MS = 50
# How often progress is saved and a cancellation noticed. People watch single debates.
RENEWAL_SECONDS = {PRIORITIES["debate"]: 0.1, PRIORITIES["batch"]: 0.5}
MODEST_ROLLOUTS = 400_000

_large_searches = threading.Semaphore(4)


class UnfitWorkerError(Exception):
    """This worker cannot play, through no fault of the debate."""


class _InterruptedError(Exception):
    pass


@dataclass(frozen=True)
class Workbench:
    """What all the chunks that one process plays have in common."""

    leases: Leases
    broker: Broker
    driver: Driver
    stopping: threading.Event
    find_judge: Callable[[str, str], Judge]  # by name and hash
    check_fitness: Callable[[], None]  # raises UnfitWorkerError


def play_chunk(bench: Workbench, job_id: str, issued_at: int) -> None:
    lease, next_ticket = bench.leases.take(job_id, issued_at, slice_seconds=SLICE_SECONDS)
    if lease:
        chunk = _Chunk(bench, lease)
        bench.broker.publish(next_ticket)
        chunk.play()


class _Chunk:
    def __init__(self, bench: Workbench, lease: Lease) -> None:
        self._bench, self._lease = bench, lease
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
        began, transcript, failure = self._age_ms(), Transcript(), None

        def on_progress(so_far: Transcript) -> None:
            nonlocal transcript
            transcript, self._progress = so_far, (taken.number, so_far)
            # A liar that chooses plays many games, and a single debate waits for only one.
            if so_far.lies and self._must_yield():
                raise _InterruptedError

        try:
            transcript = unpack_transcript(taken.packed_transcript)
            debate = self._lease.debate(taken)
            with self._room_for(debate):
                transcript = play(
                    debate,
                    self._bench.find_judge(debate.judge, debate.judge_sha256),
                    driver=self._bench.driver,
                    so_far=transcript,
                    on_progress=on_progress,
                    check_in=self._check_in,
                )
        except _InterruptedError:
            raise
        except redis.RedisError as error:
            raise _InterruptedError from error
        except Exception as error:
            self._log.exception("Debate %d of the job raised an error.", taken.number)
            self._bench.check_fitness()
            failure = f"The last raised {error!r}."
        finally:
            self._progress = None
            self._reports.append(Report(taken.number, transcript, began, self._age_ms(), failure))

    @contextlib.contextmanager
    def _room_for(self, debate: Debate) -> Iterator[None]:
        """A process with hundreds of threads has the memory for only a few large searches."""
        debaters = debate.debaters
        rollouts = max(debaters.honest.rollouts, debaters.liar.rollouts)
        if not debaters.exact_players() and rollouts * debate.pixel_budget <= MODEST_ROLLOUTS:
            yield
            return
        while not _large_searches.acquire(timeout=0.1):
            self._check_in()
        try:
            yield
        finally:
            _large_searches.release()

    def _check_in(self) -> None:
        if self._lost.is_set() or self._bench.stopping.is_set():
            raise _InterruptedError

    def _must_yield(self) -> bool:
        # A small judge's game takes only a few times as long as asking Redis.
        if self._age_ms() - self._asked_ms < ASK_MS:
            return False
        self._asked_ms = self._age_ms()
        try:
            return self._bench.leases.more_urgent_work_waits(self._lease)
        except redis.RedisError:
            return False

    def _keep_lease(self) -> None:
        saved = None
        while not self._released.wait(RENEWAL_SECONDS[self._lease.priority]):
            progress = self._progress
            try:
                if not self._bench.leases.renew(
                    self._lease, None if progress is saved else progress
                ):
                    self._lost.set()
                    return
                saved = progress
            except redis.RedisError:
                continue

    def _release(self) -> None:
        """Hand in the results, waiting out a Redis that is down unless the worker is stopping."""
        while True:
            try:
                held, ticket = self._bench.leases.release(self._lease, self._reports)
                break
            except redis.RedisError as error:
                self._log.warning("Cannot hand in results yet: %s", error)
                if self._bench.stopping.wait(0.5):
                    return
        self._bench.broker.publish(ticket)
        finished = sum(report.transcript.verdict is not None for report in self._reports)
        if held:
            self._log.info("Finished %d of %d debates taken.", finished, len(self._lease.debates))
        else:
            self._log.info("Dropped the work: the job was cancelled or the lease had passed.")

    def _age_ms(self) -> int:
        return round((time.monotonic() - self._taken) * 1000)
