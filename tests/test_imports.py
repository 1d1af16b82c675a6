import subprocess
import sys

import pytest

SERVICE_LIBRARIES = {"flask", "celery", "redis", "marshmallow", "msgspec", "click", "service"}


@pytest.mark.parametrize(
    ("modules", "forbidden"),
    [
        ("service.hosting.http_server", {"torch", "numba"}),
        ("service.cli", {"torch", "numba", "numpy", "flask", "celery", "rich"}),
        ("worker.playing, worker.searches.batching", SERVICE_LIBRARIES),
        ("worker.jobs.process", {"service", "flask", "torch"}),
        ("judge_models.judges, judge_models.training.loop", SERVICE_LIBRARIES | {"worker"}),
    ],
)
def test_each_layer_imports_only_what_it_may(modules, forbidden):
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not forbidden & set(loaded)
