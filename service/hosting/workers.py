"""The searching processes that a host runs."""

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
