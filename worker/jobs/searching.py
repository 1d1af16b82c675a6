"""A worker process for everything that needs no language model."""

import itertools

from judge_models.catalog import BUILT_IN_JUDGES
from judge_models.judges import load_judge
from worker.jobs.chunks import UnfitWorkerError
from worker.jobs.process import WorkerProcess
from worker.jobs.workloads import own_abilities
from worker.searches.driving import Driver, core_first, drive_on_cpu
from worker.warm_up import warm_up


class SearchingProcess(WorkerProcess):
    """Plays one chunk on its core, and with more `threads` the others in batches on `device`."""

    searches = True

    def __init__(self, *, device: str, threads: int) -> None:
        self._drivers: list[Driver] = [drive_on_cpu]
        if threads > 1:
            from worker.searches.batching import Batcher

            self._drivers.append(Batcher(device))
        driver = core_first(self._drivers[1]) if threads > 1 else drive_on_cpu
        super().__init__(device, threads, own_abilities(), routes=[""], driver=driver)

    def check_fitness(self) -> None:
        """Play a tiny debate before every built-in judge, by every route that real ones take.

        This also compiles the kernels, so the first debate is as fast as the rest.
        """
        try:
            for name, driver in itertools.product(BUILT_IN_JUDGES, self._drivers):
                warm_up(load_judge(name), driver)
        except Exception as error:
            raise UnfitWorkerError(f"It cannot play a test debate: {error!r}") from error
