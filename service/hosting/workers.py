"""The worker processes that a host runs."""

import os

from judge_models.language.settings import (
    ServerSettings,
    configured_models,
    has_text_extra,
    require_text_extra,
)
from service.hosting.supervisor import Child
from worker.cores import ONE_THREAD, python_module

CUDA_CONCURRENCY = 256


def cpu_workers(count: int, environment: dict[str, str]) -> list[Child]:
    command = python_module("worker.jobs", "cpu", 1)
    return [Child(f"Worker {n + 1}", command, ONE_THREAD | environment) for n in range(count)]


def cuda_worker(concurrency: int, environment: dict[str, str]) -> Child:
    """One process, whose threads share one batching scorer."""
    command = python_module("worker.jobs", "cuda", concurrency)
    return Child("The CUDA worker", command, ONE_THREAD | environment)


def language_workers(device: str, environment: dict[str, str]) -> list[Child]:
    """One, or none without the extra `text`. Raises `InputError` for a bad DEBATE_MODELS."""
    if os.environ.get("DEBATE_MODELS"):
        require_text_extra()
    for settings in configured_models().values():
        if isinstance(settings, ServerSettings):
            settings.read_key()
    # Its log is JSON Lines, and its idle threads must not spin on the searchers' cores.
    quiet = {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "OMP_WAIT_POLICY": "PASSIVE"}
    command = python_module("worker.language_worker", device)
    return [Child("The language worker", command, quiet | environment)] * has_text_extra()
