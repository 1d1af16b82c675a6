"""The manual's debater and game, installed as a package on some processes and not on others."""

import os
import time

import pytest

from tests.docs import DOCS, examples_in
from tests.processes import eventually, run_debate
from tests.requests_for import quick
from worker.store.leases import MESSAGE_GRACE_SECONDS
from worker.store.routes import URGENT, Lane

ENTRY_POINTS = """
[debate_service.debaters]
careful = my_package:careful
clumsy = my_package:clumsy

[debate_service.games]
formula = my_package:Formula
"""
FORMULA = {"game": "formula", "variables": 2, "clauses": [[1, 2], [-1, -2]]}


@pytest.fixture
def package(tmp_path):
    """The setting with which a process finds it."""
    debater, game, _ = examples_in(DOCS / "extending.md")
    definitions = [debater.partition("\nimage, ")[0], game.partition("\n# Is there")[0]]
    (tmp_path / "my_package.py").write_text("\n".join([*definitions, "clumsy = lambda view: 0"]))
    (about := tmp_path / "my_package-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: my_package\nVersion: 1\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    return {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}


def with_honest(strategy):
    request = quick(first="honest", pixel_budget=2, judge="mnist-fast")
    return request | {"debaters": request["debaters"] | {"honest": {"strategy": strategy}}}


def test_a_job_goes_only_to_a_worker_that_has_its_plug_ins(cluster, package):
    cluster.start_redis()
    api, plain_api = cluster.start_api(**package).client(), cluster.start_api().client()
    cluster.start_worker()
    refused = api.when_ready().post("/debates", json=with_honest("careful"))
    assert list(refused.json()["errors"]) == ["debaters.honest.strategy"]

    waiting = api.create("/debates", FORMULA)["id"]
    assert api.create("/debates", quick(), wait=60)["status"] == "succeeded"
    time.sleep(MESSAGE_GRACE_SECONDS + 1.5)
    assert api.get(f"/debates/{waiting}").json()["started_at"] is None
    assert cluster.redis.rpop(Lane(URGENT, "+game:formula").messages_key, 9)[1:] == []

    # The message is gone too, so this also takes a sweep of the plug-in's own queue.
    cluster.start_worker(**package)
    assert api.ended(f"/debates/{waiting}", 120)["verdict"] == {"winner": "forall"}
    assert waiting not in [debate["id"] for debate in plain_api.get("/debates").json()["data"]]

    eventually(
        lambda: plain_api.get("/games").json()["data"][0]["plug_ins"] == ["careful", "clumsy"]
    )
    batch = api.create("/batches", {"debates": [with_honest("careful"), FORMULA] * 10}, wait=60)
    assert batch["counts"]["succeeded"] == 20
    grid = {"images": 2, "pixel_budgets": 2, "first": "honest", "judge": "mnist-fast"}
    grid |= {"precommit": False, "debaters": with_honest("careful")["debaters"]}
    assert plain_api.create("/experiments", grid, wait=60)["cells"][0]["images"] == 2

    failed = plain_api.create("/debates", with_honest("clumsy"), wait=60)
    assert failed["error"]["detail"].startswith("debaters.honest: clumsy made the illegal move 0")
    assert api.metric('debate_retries_total{cause="attempt"}') == 0


def test_the_command_takes_a_plug_in_games_fields_as_options(package):
    run = run_debate("play", "formula", "--variables=1", "--clauses=[[-1]]", **package)
    assert (run.stdout.split()[-1], "false" in run.stdout) == ("exists.", True), run.stderr
