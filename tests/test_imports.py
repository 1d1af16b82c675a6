import ast
import itertools
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

SERVICE_LIBRARIES = {"flask", "celery", "redis", "marshmallow", "msgspec", "click", "service"}


@pytest.mark.parametrize(
    ("modules", "forbidden"),
    [
        ("service.hosting.http_server", {"torch", "numba", "openai"}),
        ("worker.language_worker", {"torch", "numba", "service"}),
        ("service.cli", {"torch", "numba", "numpy", "flask", "celery", "rich"}),
        ("worker.debates, worker.playing", SERVICE_LIBRARIES | {"torch", "numba"}),
        ("worker.games.pixels.match, worker.searches.batching", SERVICE_LIBRARIES),
        ("worker.games.rooms.decks, worker.environments", SERVICE_LIBRARIES | {"torch"}),
        ("worker.experiments.local, worker.experiments.tables", SERVICE_LIBRARIES - {"msgspec"}),
        ("worker.jobs.process", {"service", "flask", "torch"}),
        ("judge_models.judges, judge_models.training.loop", SERVICE_LIBRARIES | {"worker"}),
    ],
)
def test_each_layer_imports_only_what_it_may(modules, forbidden):
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not forbidden & set(loaded)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("judge_models", r"worker|service"),
        ("worker", r"service|flask|marshmallow|click"),
        *(
            (f"worker/{part}", r"worker\.(store|jobs)|celery|redis")
            for part in ("games", "debaters", "searches", "experiments", "language")
        ),
        ("worker/store", r"worker\.(jobs|experiments|debates|games\.(?!rooms))|celery"),
    ],
)
def test_no_file_imports_against_the_grain_even_inside_a_function(folder, forbidden):
    files = list((Path(__file__).parents[1] / folder).rglob("*.py"))
    pattern = re.compile(rf"^\s*(from|import) ({forbidden})", re.M)
    assert files
    assert [file.name for file in files if pattern.search(file.read_text())] == []


def test_every_package_that_the_source_imports_is_declared():
    root, providers = Path(__file__).parents[1], packages_distributions()
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    listed = itertools.chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {re.match(r"[\w-]+", line)[0].replace("_", "-") for line in listed}
    ours = {"judge_models", "worker", "service"}
    imported = {
        name.partition(".")[0]
        for package in ours
        for file in (root / package).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if hasattr(node, "module") else [n.name for n in node.names])
    }
    for module in imported - ours - sys.stdlib_module_names:
        assert declared & {name.lower().replace("_", "-") for name in providers[module]}, module
