"""The processes of a local experiment. They get its judges and debaters by cloudpickle."""

import contextlib
import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

import loky

from judge_models.errors import InputError
from worker.cores import ONE_THREAD
from worker.experiments.grid import Experiment
from worker.experiments.outcomes import pack_outcome
from worker.playing import play

DEBATES_A_TASK = 8

Records = list[tuple[int, bytes]]
"""Each debate's number and its record."""

# In each of the pool's processes.
_experiment: Experiment


@contextlib.contextmanager
def process_pool(
    experiment: Experiment, workers: int
) -> Iterator[Callable[[Iterable[int]], Iterator[Records]]]:
    """Gives a function that plays numbered debates, and yields what has ended twice a second."""
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_begin, initargs=(experiment, os.getpid()), env=ONE_THREAD
    )

    def play_all(numbers: Iterable[int]) -> Iterator[Records]:
        left = iter(numbers)
        tasks = iter(lambda: list(itertools.islice(left, DEBATES_A_TASK)), [])
        # Only a few at a time, since a million waiting futures would take gigabytes.
        running: set[Future[Records]] = set()
        while running := running | {
            pool.submit(_play, task) for task in itertools.islice(tasks, 2 * workers - len(running))
        }:
            ended, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
            yield [record for task in ended for record in task.result()]

    try:
        yield play_all
    except loky.BrokenProcessPool as error:
        raise InputError("A worker died. The same command resumes the experiment.") from error
    finally:
        pool.shutdown(kill_workers=True)


def _begin(experiment: Experiment, parent: int) -> None:
    global _experiment
    _experiment = experiment
    # Ctrl-C is the parent's to report. If that is killed outright, nothing stays behind.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_when_orphaned, args=(parent,), daemon=True).start()


def _leave_when_orphaned(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _play(numbers: list[int]) -> Records:
    records = []
    for number in numbers:
        debate = _experiment.debate(number)
        transcript = play(debate, _experiment.judges[debate.judge].loaded)
        records.append((number, pack_outcome(_experiment, transcript)))
    return records
