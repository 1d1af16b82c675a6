"""`python -m worker.language_worker DEVICE` plays a host's jobs that need language models.

It is one process with many threads, which mostly wait. So each model's `concurrency` holds for the
whole host, a hub model is loaded once, and no searching process is kept from its core.
"""

import sys
import threading

from judge_models.language.settings import ServerSettings, configured_models, debates_at_once
from worker.jobs.process import WorkerProcess
from worker.jobs.workloads import MODEL_ABILITY, models_among, own_abilities
from worker.logs import log_as_json
from worker.store.routes import Lane, needs_of, route_for

MAX_THREADS = 2048
# Shorter than the sweep takes to decide that a message is lost.
PATIENCE_SECONDS = 1.0


class LanguageProcess(WorkerProcess):
    """Each lane has its own share of the threads, so that a slow model's jobs cannot take all."""

    searches = False

    def __init__(self, device: str) -> None:
        abilities = [MODEL_ABILITY + name for name in configured_models()]
        threads = 32 + 4 * sum(debates_at_once([name]) for name in configured_models())
        super().__init__(
            device,
            min(threads, MAX_THREADS),
            own_abilities() | set(abilities),
            routes=[route_for([ability]) for ability in abilities],
        )
        self._shares: dict[Lane, threading.Semaphore] = {}

    def check_fitness(self) -> None:
        """This also imports the servers' client, so the first debate is as fast as the rest."""
        for name, settings in configured_models().items():
            if isinstance(settings, ServerSettings):
                self.context.find_model(name)

    def serves(self, route: str) -> bool:
        return super().serves(route) and bool(models_among(needs_of(route)))

    def play(self, job_id: str, issued_at: int) -> None:
        if not (lane := self.context.leases.lane_of(job_id)):
            return
        size = debates_at_once(models_among(needs_of(lane.route)))
        share = self._shares.setdefault(lane, threading.Semaphore(size))
        if not share.acquire(timeout=PATIENCE_SECONDS):
            return self.context.broker.publish(self.context.leases.defer(job_id, issued_at))
        try:
            super().play(job_id, issued_at)
        finally:
            share.release()


if __name__ == "__main__":
    log_as_json()
    sys.exit(LanguageProcess(sys.argv[1]).run())
