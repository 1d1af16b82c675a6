"""Running an experiment on this machine's cores, resumably, with no server."""

import contextlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock
import msgspec
import numpy as np

from judge_models.errors import InputError
from judge_models.storage import write_atomically
from worker.cores import count_cores
from worker.debaters.choices import Debaters
from worker.experiments.grid import AnyExperiment, Experiment, experiment_type
from worker.experiments.outcomes import Outcomes, unpack_outcomes
from worker.experiments.processes import process_pool
from worker.experiments.questions.local import thread_pool
from worker.games.pixels.debate import PixelDebate

FORMAT_VERSION = 1
# Before a run resumes, a user's debaters play this many of their finished debates again.
REPLAYS = 8


def _raise(number: int, error: InputError) -> None:
    raise error


def run_locally(
    experiment: AnyExperiment,
    folder: Path,
    *,
    workers: int | None = None,
    on_progress: Callable[[int], None] = lambda debates_played: None,
    token_limit: int | None = None,
    on_failure: Callable[[int, InputError], None] = _raise,
) -> Outcomes:
    """Play whatever `folder` does not hold yet.

    `workers` is for pixels, and the last two are for questions. If `on_failure` returns, the debate
    with that number stays unplayed and the others go on.
    """
    path = folder / "outcomes.bin"
    with (
        _claim(experiment, folder) as experiment,
        (
            process_pool(experiment, workers or count_cores())
            if isinstance(experiment, Experiment)
            else thread_pool(experiment, folder, token_limit=token_limit, on_failure=on_failure)
        ) as play_all,
        path.open("r+b", buffering=0) as file,
    ):
        outcomes = unpack_outcomes(experiment, path.read_bytes())
        for records in play_all(_debates_to_replay(experiment, outcomes)):
            for number, record in records:
                _check_same_game(record, outcomes[number], folder)
        on_progress(played := int(outcomes["played"].sum()))
        for records in play_all(np.flatnonzero(~outcomes["played"]).tolist()):
            for number, record in records:
                os.pwrite(file.fileno(), record, number * len(record))
            on_progress(played := played + len(records))
        return unpack_outcomes(experiment, path.read_bytes())


def read_experiment(folder: Path) -> AnyExperiment:
    """It has only the names of a user's own debaters and judges."""
    stored = json.loads((folder / "experiment.json").read_bytes())
    if stored.get("format") != FORMAT_VERSION:
        raise InputError(f"{folder} was written by a later release.")
    kind = experiment_type(stored["experiment"].get("game", PixelDebate.game))
    return msgspec.convert(
        stored["experiment"], kind, dec_hook=lambda _, seats: Debaters.from_json(seats)
    )


@contextlib.contextmanager
def _claim(experiment: AnyExperiment, folder: Path) -> Iterator[AnyExperiment]:
    """Gives the experiment as the folder has it, which may draw fewer random boards."""
    folder.mkdir(parents=True, exist_ok=True)
    grid, outcomes = folder / "experiment.json", folder / "outcomes.bin"
    try:
        lock = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another experiment is running in {folder}.") from None
    with lock:
        outcomes.touch()
        if not grid.exists() and not outcomes.stat().st_size:
            stored = {"format": FORMAT_VERSION, "experiment": experiment}
            write_atomically(grid, msgspec.json.encode(stored))
        begun = read_experiment(folder)
        if isinstance(experiment, Experiment):
            experiment = experiment.within(begun.total)
        if msgspec.to_builtins(begun) != msgspec.to_builtins(experiment):
            raise InputError(f"{folder} holds another experiment. Choose another folder.")
        yield experiment


def _debates_to_replay(experiment: AnyExperiment, outcomes: Outcomes) -> list[int]:
    """A folder knows a user's debater only by its name, and the code may have been edited."""
    if not isinstance(experiment, Experiment):
        return []
    played = outcomes["played"].reshape(len(experiment.images), -1)
    numbers = defaultdict[Debaters, list[int]](list)
    for slot, (cell, _) in enumerate(experiment.slots):
        if any(one.strategy not in PixelDebate.strategies for one in cell.debaters.values()):
            rows = np.flatnonzero(played[:, slot])[:REPLAYS]
            numbers[cell.debaters] += (rows * len(experiment.slots) + slot).tolist()
    return [number for found in numbers.values() for number in found[:REPLAYS]]


def _check_same_game(record: bytes, stored: np.void, folder: Path) -> None:
    if np.frombuffer(record, stored.dtype)[0]["pixels"].tolist() != stored["pixels"].tolist():
        raise InputError(
            f"Your debater does not make the moves that {folder} holds. It has changed, or it "
            "draws random numbers without `view.seed`. Choose another folder."
        )
