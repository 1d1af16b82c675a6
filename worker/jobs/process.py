"""Any worker process: a Celery worker, and the thread that sweeps and says it is alive."""

import contextlib
import functools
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
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import redis
from celery import signals
from celery.exceptions import SecurityWarning
from celery.worker import state

from judge_models.language.models import find_model
from worker import settings
from worker.jobs import score_requests
from worker.jobs.broker import PLAY_TASK, SCORE_TASK, Broker, queue_for
from worker.jobs.chunks import UnfitWorkerError, WorkerContext, play_chunk
from worker.store.connection import Connection, FormatError
from worker.store.leases import Leases
from worker.store.networks import NetworkStore
from worker.store.routes import can_serve

if TYPE_CHECKING:
    from judge_models.judges import Loaded
    from worker.searches.driving import Driver

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0


class WorkerProcess:
    # Whether it takes the jobs that need nothing special, and so counts as a worker that is ready.
    searches: ClassVar[bool]

    def __init__(
        self,
        device: str,
        threads: int,
        abilities: set[str],
        *,
        routes: Sequence[str],
        driver: "Driver | None" = None,
    ) -> None:
        """It serves `routes` from its start, and others as jobs come to use them."""
        self._name = f"{os.getpid()}-{secrets.token_hex(4)}@{socket.gethostname()}"
        self._device, self._threads, self._abilities = device, threads, abilities
        self._connection = Connection(settings.redis_url())
        self._unfit, self._routes = False, set(routes)
        self.context = WorkerContext(
            connection=self._connection,
            leases=Leases(self._connection, lease_seconds=settings.lease_seconds()),
            broker=Broker(settings.redis_url(), self._connection, routes[0]),
            driver=driver,
            stopping=threading.Event(),
            yields_to=self._routes if self.searches else set(),
            find_network=self._find_network,
            find_model=functools.partial(find_model, device=device),
            check_fitness=self.check_fitness,
        )

    def check_fitness(self) -> None:
        """Raise `UnfitWorkerError` if no debate could be played here."""

    def serves(self, route: str) -> bool:
        return can_serve(route, self._abilities)

    def play(self, job_id: str, issued_at: int) -> None:
        play_chunk(self.context, job_id, issued_at)

    def run(self) -> int:
        """Work until SIGTERM or SIGINT. Returns an exit status: 1 if this worker cannot play."""
        try:
            self.check_fitness()
            self._wait_for_store()
        except (UnfitWorkerError, FormatError) as error:
            log.error("Taking no jobs. %s", error)
            return 1
        celery = self.context.broker.celery

        @celery.task(name=PLAY_TASK)
        def play_job(job_id: str, issued_at: int) -> None:
            with self._handling(job_id):
                self.play(job_id, issued_at)

        @celery.task(name=SCORE_TASK)
        def score_boards(request_id: str, issued_at: int) -> None:
            with self._handling(request_id):
                score_requests.answer(self._connection, request_id, self._find_network)

        # With a receiver for this signal, Celery leaves logging as it finds it.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_ready.connect(self._on_ready, weak=False)
        signals.worker_shutting_down.connect(lambda **_: self.context.stopping.set(), weak=False)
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
        self.context.stopping.set()
        with contextlib.suppress(redis.RedisError):
            self.context.leases.retire(self._name)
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
        if self._threads > 1 or self._abilities:
            self._tick(sender)
        threading.Thread(target=self._sweep_until_stopped, name="sweep", daemon=True).start()
        # Otherwise a collection walks all of Numba's objects, and stalls a debate for 0.1 s.
        gc.freeze()
        log.info("Ready to play on %s.", self._device if self.searches else "language models")

    def _tick(self, consumer: Any) -> None:
        """This runs in Celery's own loop, since only that may touch its consumer."""
        # The loop learns that a thread is free only when it wakes, by default once a second.
        is_busy = self._threads > 1 and state.reserved_requests
        consumer.controller.timer.call_after(0.02 if is_busy else 0.25, self._tick, (consumer,))
        for queue in map(queue_for, tuple(self._routes)):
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
        leases, broker = self.context.leases, self.context.broker
        while not self.context.stopping.is_set():
            try:
                routes = leases.routes()
                self._routes.update(filter(self.serves, routes))
                for ticket in leases.sweep(broker.heads(routes)):
                    log.info("Publishing again.", extra={"job_id": ticket.job_id})
                    broker.publish(ticket)
                leases.heartbeat(self._name, self._abilities, searches=self.searches)
            except Exception as error:
                log.warning("The sweep failed, and will be tried again: %r", error)
            self.context.stopping.wait(SWEEP_SECONDS)

    def _find_network(self, loader: "type[Loaded]", name: str, sha256: str) -> "Loaded":
        # A process that only waits for language models has no use for Numba, which this imports.
        from judge_models.judges import cached_network, load_network

        is_built_in = name in loader.kind.built_in
        if is_built_in and (found := load_network(loader, name)).card.sha256 == sha256:
            return found

        def fetch() -> "Loaded":
            if content := NetworkStore(self._connection, loader.kind).content(sha256):
                return loader(name, content)
            # No other worker would do better, so this is the debate's failure and not the worker's.
            if is_built_in:
                raise LookupError(
                    f"The weights of {name} have changed since the debate was accepted."
                )
            raise LookupError(f"The store has lost the weights of {name}.")

        return cached_network(sha256, fetch)
