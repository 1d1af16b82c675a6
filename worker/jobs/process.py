"""One searching process: a Celery worker, and the thread that sweeps and says it is alive."""

import contextlib
import gc
import itertools
import logging
import os
import secrets
import signal
import socket
import threading
import time
import warnings
from collections.abc import Iterator
from typing import Any

import redis
from celery import signals
from celery.exceptions import SecurityWarning

from judge_models.catalog import BUILT_IN_JUDGES
from judge_models.judges import Judge, cached_judge, load_built_in
from worker import settings
from worker.jobs import score_requests
from worker.jobs.broker import PLAY_TASK, SCORE_TASK, Broker, queue_for
from worker.jobs.chunks import UnfitWorkerError, WorkerContext, play_chunk
from worker.jobs.workloads import own_abilities
from worker.searches.driving import Driver, core_first, drive_on_cpu
from worker.store.connection import Connection, FormatError
from worker.store.judges import JudgeStore
from worker.store.leases import Leases
from worker.store.routes import can_serve
from worker.warm_up import warm_up

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0


class WorkerProcess:
    """Plays one chunk on its core, and with more `threads` the others in batches on `device`."""

    def __init__(self, *, device: str, threads: int) -> None:
        self._name = f"{os.getpid()}-{secrets.token_hex(4)}@{socket.gethostname()}"
        self._device, self._threads = device, threads
        self._connection = Connection(settings.redis_url())
        self._drivers: list[Driver] = [drive_on_cpu]
        if threads > 1:
            from worker.searches.batching import Batcher

            self._drivers.append(Batcher(device))
        self._unfit, self._abilities = False, own_abilities()
        self._context = WorkerContext(
            leases=Leases(self._connection, lease_seconds=settings.lease_seconds()),
            broker=Broker(settings.redis_url(), self._connection),
            driver=core_first(self._drivers[1]) if threads > 1 else drive_on_cpu,
            stopping=threading.Event(),
            routes={""},
            find_judge=self._find_judge,
            check_fitness=self._check_fitness,
        )

    def run(self) -> int:
        """Work until SIGTERM or SIGINT. Returns an exit status: 1 if this worker cannot play."""
        try:
            # This also compiles the kernels, so the first debate is as fast as the rest.
            self._check_fitness()
            self._wait_for_store()
        except (UnfitWorkerError, FormatError) as error:
            log.error("Taking no jobs. %s", error)
            return 1
        celery = self._context.broker.celery

        @celery.task(name=PLAY_TASK)
        def play_job(job_id: str, issued_at: int) -> None:
            with self._handling(job_id):
                play_chunk(self._context, job_id, issued_at)

        @celery.task(name=SCORE_TASK)
        def score_boards(request_id: str, issued_at: int) -> None:
            with self._handling(request_id):
                score_requests.answer(self._connection, request_id, self._find_judge)

        # With a receiver for this signal, Celery leaves logging as it finds it.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_ready.connect(self._on_ready, weak=False)
        signals.worker_shutting_down.connect(lambda **_: self._context.stopping.set(), weak=False)
        # It warns root of pickled messages, which are not accepted, and names an option we lack.
        warnings.simplefilter("ignore", SecurityWarning)
        worker = celery.Worker(
            hostname=self._name,
            pool_cls="solo" if self._threads == 1 else "threads",
            concurrency=self._threads,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
            redirect_stdouts=False,
            quiet=True,
        )
        worker.start()
        self._context.stopping.set()
        with contextlib.suppress(redis.RedisError):
            self._context.leases.retire(self._name)
        return 1 if self._unfit else int(worker.exitcode or 0)

    def _wait_for_store(self) -> None:
        for attempt in itertools.count():
            try:
                self._connection.check_format()
                return
            except FormatError:
                raise
            except redis.RedisError as error:
                if attempt % 50 == 0:
                    log.warning("Waiting for Redis: %s", error)
                time.sleep(0.2)

    def _on_ready(self, sender: Any, **_: Any) -> None:
        # Celery's loop learns that a thread is free only when it wakes, by default once a second.
        if self._threads > 1:
            sender.controller.timer.call_repeatedly(0.02, lambda: None)
        if self._abilities:
            # Only Celery's own loop may touch its consumer.
            sender.controller.timer.call_repeatedly(0.2, self._consume_routes, (sender,))
        threading.Thread(target=self._sweep_until_stopped, name="sweep", daemon=True).start()
        # Otherwise a collection walks all of Numba's objects, and stalls a debate for 0.1 s.
        gc.freeze()
        log.info("Ready to play on %s.", self._device)

    def _consume_routes(self, consumer: Any) -> None:
        for queue in map(queue_for, tuple(self._context.routes)):
            if consumer.task_consumer and not consumer.task_consumer.consuming_from(queue):
                consumer.app.amqp.queues.select_add(queue)
                consumer.add_task_queue(queue.name)

    @contextlib.contextmanager
    def _handling(self, job_id: str) -> Iterator[None]:
        try:
            yield
        except redis.RedisError as error:
            log.warning("Left a message to the sweep: %s", error, extra={"job_id": job_id})
        except UnfitWorkerError as error:
            log.error("Taking no more jobs. %s", error, extra={"job_id": job_id})
            self._unfit = True
            os.kill(os.getpid(), signal.SIGTERM)

    def _sweep_until_stopped(self) -> None:
        leases, broker = self._context.leases, self._context.broker
        while not self._context.stopping.is_set():
            try:
                routes = leases.routes()
                self._context.routes.update(r for r in routes if can_serve(r, self._abilities))
                for ticket in leases.sweep(broker.heads(routes)):
                    log.info("Publishing again.", extra={"job_id": ticket.job_id})
                    broker.publish(ticket)
                leases.heartbeat(self._name, self._abilities)
            except Exception as error:
                log.warning("The sweep failed, and will be tried again: %r", error)
            self._context.stopping.wait(SWEEP_SECONDS)

    def _find_judge(self, name: str, sha256: str) -> Judge:
        if name in BUILT_IN_JUDGES and (judge := load_built_in(name)).card.sha256 == sha256:
            return judge
        return cached_judge(sha256, lambda: self._fetch_judge(name, sha256))

    def _fetch_judge(self, name: str, sha256: str) -> Judge:
        if content := JudgeStore(self._connection).content(sha256):
            return Judge(name, content)
        # No other worker would do better, so this is the debate's failure and not this worker's.
        if name in BUILT_IN_JUDGES:
            raise LookupError(f"The weights of {name} have changed since the debate was accepted.")
        raise LookupError(f"The store has lost the weights of {name}.")

    def _check_fitness(self) -> None:
        """Play a tiny debate before every built-in judge, by every route that real ones take."""
        try:
            for name, driver in itertools.product(BUILT_IN_JUDGES, self._drivers):
                warm_up(load_built_in(name), driver)
        except Exception as error:
            raise UnfitWorkerError(f"It cannot play a test debate: {error!r}") from error
