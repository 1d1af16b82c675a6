"""Starting one process for each core."""

import os
import sys

# Left alone, NumPy's BLAS would start a thread for every core in each process.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def python_module(name: str, *arguments: object) -> list[str]:
    # -P: a `worker` or `service` in the current folder must not stand in for ours.
    return [sys.executable, "-P", "-m", name, *map(str, arguments)]
