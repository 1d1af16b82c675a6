"""Running an experiment on this machine's cores, resumably, with no server."""

import contextlib
import fcntl
import itertools
import json
import os
import queue
import subprocess
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import msgspec
import numpy as np

from judge_models.errors import InputError
from judge_models.storage import write_atomically
from worker.cores import ONE_THREAD, count_cores, python_module
from worker.experiments.grid import Experiment
from worker.experiments.outcomes import Outcomes, record_type, unpack_outcomes

FORMAT_VERSION = 1
DEBATES_A_TURN = 4


def run_locally(
    experiment: Experiment,
    folder: Path,
    *,
    workers: int | None = None,
    judge_files: Mapping[str, str] = {},
    on_progress: Callable[[int], None] = lambda debates_played: None,
) -> Outcomes:
    """Play whatever `folder` does not hold yet. `judge_files` has those not built in, by name."""
    with _open_outcomes(experiment, folder) as (experiment, path):
        played = unpack_outcomes(experiment, path.read_bytes())["played"]
        waiting: queue.SimpleQueue[int] = queue.SimpleQueue()
        for number in np.flatnonzero(~played).tolist():
            waiting.put(number)
        command = python_module("worker.experiments.player", folder, json.dumps(dict(judge_files)))
        done = [int(played.sum())]
        with (
            ThreadPoolExecutor(workers or count_cores()) as threads,
            contextlib.ExitStack() as stack,
        ):
            feeders = []
            for _ in range(min(workers or count_cores(), waiting.qsize())):
                player = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | ONE_THREAD,
                )
                stack.callback(player.kill)
                feeders.append(threads.submit(_feed, player, experiment, path, waiting, done))
            while True:
                finished, unfinished = wait(feeders, timeout=0.5)
                for feeder in finished:
                    feeder.result()
                on_progress(sum(done))
                if not unfinished:
                    return unpack_outcomes(experiment, path.read_bytes())


def read_experiment(folder: Path) -> Experiment:
    stored = json.loads((folder / "experiment.json").read_bytes())
    if stored.get("format") != FORMAT_VERSION:
        raise InputError(f"{folder} was written by a later release.")
    return msgspec.convert(stored["experiment"], Experiment)


@contextlib.contextmanager
def _open_outcomes(experiment: Experiment, folder: Path) -> Iterator[tuple[Experiment, Path]]:
    """Gives the experiment as the folder has it, which may draw fewer random boards."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "outcomes.bin").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another experiment is running in {folder}.") from None
        if not (folder / "experiment.json").exists() and not lock.tell():
            stored = {"format": FORMAT_VERSION, "experiment": experiment}
            write_atomically(folder / "experiment.json", msgspec.json.encode(stored))
        begun = read_experiment(folder)
        if begun != experiment.within(begun.total):
            raise InputError(f"{folder} holds another experiment. Choose another folder.")
        yield begun, folder / "outcomes.bin"


def _feed(
    player: "subprocess.Popen[bytes]",
    experiment: Experiment,
    path: Path,
    waiting: "queue.SimpleQueue[int]",
    done: list[int],
) -> None:
    """Keep one process busy, and file what it plays. Appends its progress to `done`."""
    assert player.stdin and player.stdout
    size = record_type(experiment).itemsize
    with player, path.open("r+b", buffering=0) as file:
        while numbers := list(itertools.islice(_drain(waiting), DEBATES_A_TURN)):
            player.stdin.write(b"".join(b"%d\n" % number for number in numbers))
            player.stdin.flush()
            for number in numbers:
                if len(record := player.stdout.read(size)) < size:
                    raise InputError("A worker died. The same command resumes the experiment.")
                os.pwrite(file.fileno(), record, number * size)
            done.append(len(numbers))


def _drain(waiting: "queue.SimpleQueue[int]") -> Iterator[int]:
    with contextlib.suppress(queue.Empty):
        while True:
            yield waiting.get_nowait()
