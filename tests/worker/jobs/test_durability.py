"""Every accepted debate ends exactly once, with the moves of an undisturbed run."""

import dataclasses
import functools
import json
import signal
import sys
import time

import pytest

from judge_models.catalog import built_in_path
from service.entries import entry_from
from tests.processes import eventually, run_debate
from tests.requests_for import endless, game_of, quick, slow, undisturbed
from worker.jobs.broker import Broker
from worker.jobs.records import Entry, pack_entry
from worker.store.connection import Connection
from worker.store.leases import MESSAGE_GRACE_SECONDS, Leases
from worker.store.routes import Lane

slow_game = functools.cache(lambda: undisturbed(slow()))
URGENT_QUEUE = Lane(0).messages_key
SUCCEEDED = 'debate_ended_total{status="succeeded"}'
RETRIED = 'debate_retries_total{cause="attempt"}'
REPUBLISHED = 'debate_retries_total{cause="message"}'


@pytest.fixture
def api(cluster):
    cluster.redis_server = cluster.start_redis()
    cluster.api_server = cluster.start_api()
    return cluster.api_server.client()


def in_mid_game(api):
    path = f"/debates/{api.create('/debates', slow())['id']}"
    assert api.until(path, lambda debate: debate["moves"], 120)["status"] == "running"
    return path


def start_altered_worker(cluster, alteration):
    """A searching process, with no supervisor, that runs some code first."""
    program = f"import os, runpy, sys\n{alteration}\nrunpy.run_module('worker.jobs')"
    return cluster.start(sys.executable, "-c", program, "cpu", 1)


def test_a_worker_killed_in_mid_game(cluster, api):
    worker = cluster.start_worker()
    path = in_mid_game(api)
    worker.searchers()[0].kill()
    assert game_of(api.ended(path)) == slow_game()
    assert (api.metric(SUCCEEDED), api.metric(RETRIED)) == (1, 1)


def test_the_api_killed_after_accepting(cluster, api):
    batch = api.create("/batches", {"debates": [quick(index) for index in range(20)]})
    cluster.api_server.kill()
    cluster.start_worker()
    api = cluster.start_api().client()
    api.ended(f"/batches/{batch['id']}")
    games = list(map(game_of, api.results(batch["id"])))
    assert games == [undisturbed(quick(index)) for index in range(20)]
    assert api.metric(SUCCEEDED) == 20


def test_redis_killed_in_mid_game_with_more_queued(cluster, api):
    cluster.start_worker()
    path = in_mid_game(api)
    queued = api.create("/debates", quick())["id"]
    cluster.redis_server.kill()
    time.sleep(1)
    cluster.start_redis()
    assert game_of(api.ended(path)) == slow_game()
    assert game_of(api.ended(f"/debates/{queued}")) == undisturbed(quick())
    assert api.metric(SUCCEEDED) == 2


@pytest.mark.parametrize(("path", "priority"), [("/debates", 0), ("/batches", 1)])
def test_a_message_dropped_from_the_queue(cluster, api, path, priority):
    job = api.create(path, {"debates": [quick()]} if priority else quick())
    assert cluster.redis.rpop(Lane(priority).messages_key)
    cluster.start_worker()
    assert api.ended(f"{path}/{job['id']}")["status"] == "succeeded"
    assert (api.metric(SUCCEEDED), api.metric(REPUBLISHED)) == (1, 1)


def test_an_old_message_that_has_only_just_left_its_queue_is_not_yet_lost(cluster, api):
    connection = Connection(cluster.redis_url)
    heads = functools.partial(Broker(cluster.redis_url, connection).heads, [""])
    running, starting = (Leases(connection, lease_seconds=10) for _ in range(2))
    job_id = api.create("/debates", quick())["id"]
    time.sleep(MESSAGE_GRACE_SECONDS + 0.1)
    assert running.sweep(heads()) == []

    assert cluster.redis.rpop(URGENT_QUEUE)
    assert running.sweep(heads()) == starting.sweep(heads()) == []
    assert [ticket.job_id for ticket in running.sweep(heads())] == [job_id]


def test_a_long_queue_breeds_no_duplicates_and_a_duplicate_does_no_harm(cluster, api):
    cluster.start_worker()
    blocking = f"/debates/{api.create('/debates', endless())['id']}"
    api.until(blocking, lambda debate: debate["status"] == "running", 120)
    ids = [api.create("/debates", quick(index))["id"] for index in range(5)]
    time.sleep(4)
    assert cluster.redis.llen(URGENT_QUEUE) == 5

    cluster.redis.lpush(URGENT_QUEUE, *cluster.redis.lrange(URGENT_QUEUE, 0, -1))
    api.post(f"{blocking}/cancel")
    eventually(lambda: not cluster.redis.llen(URGENT_QUEUE))
    games = [game_of(api.ended(f"/debates/{id_}")) for id_ in ids]
    assert games == [undisturbed(quick(index)) for index in range(5)]
    assert (api.metric(SUCCEEDED), api.metric(REPUBLISHED), api.metric(RETRIED)) == (5, 0, 0)


def test_a_frozen_worker_that_wakes_after_its_lease_has_passed(cluster, api):
    sleeper = cluster.start_worker()
    path = in_mid_game(api)
    sleeper.signal_all(signal.SIGSTOP)
    cluster.start_worker()
    finished = api.ended(path)
    assert game_of(finished) == slow_game()

    sleeper.signal_all(signal.SIGCONT)
    sleeper.wait_for_log("Dropped the work")
    assert api.get(path).json() == finished
    assert api.metric(SUCCEEDED) == 1


def test_on_sigterm_a_worker_gives_back_its_work(cluster, api):
    worker = cluster.start_worker(DEBATE_LEASE_SECONDS=600)
    path = in_mid_game(api)
    assert worker.stop() == 0
    given_back = api.get(path).json()
    assert given_back["status"] == "queued" and given_back["moves"]
    assert api.get("/ready").status_code == 503

    cluster.start_worker()
    assert game_of(api.ended(path)) == slow_game()
    assert api.metric(RETRIED) == 0
    lines = list(map(json.loads, worker.log.read_text().splitlines()))
    assert given_back["id"] in [line.get("job_id") for line in lines]


@pytest.mark.parametrize(
    ("misdeed", "reason"), [("os.abort()", "worker died"), ("1 / 0", "ZeroDivisionError")]
)
def test_a_debate_that_keeps_breaking_workers_fails_alone(cluster, api, misdeed, reason):
    cluster.settings["DEBATE_LEASE_SECONDS"] = 1
    alteration = (
        "from worker.jobs import chunks; play = chunks.play\n"
        f"chunks.play = lambda d, *a, **k: {misdeed} if d.seed == 5 else play(d, *a, **k)"
    )
    batch = api.create("/batches", {"debates": [quick(index) for index in range(12)]})
    worker = start_altered_worker(cluster, alteration)
    while api.get(f"/batches/{batch['id']}", wait=0.2).json()["status"] != "succeeded":
        assert len(cluster.processes) < 20
        if worker.popen.poll() is not None:
            worker = start_altered_worker(cluster, alteration)

    results = api.results(batch["id"])
    failed = results.pop(5)
    assert failed["status"] == "failed" and reason in failed["error"]["detail"]
    assert list(map(game_of, results)) == [undisturbed(quick(i)) for i in range(12) if i != 5]


def test_an_experiment_says_why_debates_failed_and_counts_the_rest(cluster, api, tmp_path):
    start_altered_worker(
        cluster,
        "from worker.jobs import chunks; play = chunks.play\n"
        "chunks.play = lambda d, *a, **k: 1 / 0 if d.claims.honest == 7 else play(d, *a, **k)",
    )
    grid = [
        "--indices",
        "0,1,2",
        "--pixel-budget",
        "2",
        "--no-precommit",
        "--strategy",
        "greedy",
        "--json",
    ]
    run = run_debate("experiment", *grid, "--url", api.url, "--out", tmp_path)
    assert run.returncode == 1 and "ZeroDivisionError" in run.stderr
    assert [row["images"] for row in json.loads(run.stdout)["cells"]] == [2, 2]


@pytest.mark.parametrize(
    "alteration",
    [
        "from judge_models import judges; judges.built_in_path = lambda name: '/no/such/judge'",
        # The device breaks only once the worker has passed its own first test.
        "from worker.searches import driving; drive = driving._drive\n"
        "ready = lambda: 'celery.worker.consumer' in sys.modules\n"
        "driving._drive = lambda *a: 1 / 0 if ready() else drive(*a)",
    ],
    ids=["a missing judge", "a broken device"],
)
def test_a_worker_that_cannot_play_stops_and_fails_nothing(cluster, api, alteration):
    batch = api.create("/batches", {"debates": [quick()] * 3})
    broken = start_altered_worker(cluster, alteration)
    assert broken.popen.wait(120) == 1
    assert "cannot play a test debate" in broken.log.read_text()
    assert api.get(f"/batches/{batch['id']}").json()["counts"]["queued"] == 3
    assert (api.get("/ready").status_code, api.metric(RETRIED)) == (503, 0)


def test_a_judge_that_the_store_has_lost_fails_its_debate_and_no_worker(cluster, api):
    sha256 = api.put("/judges/mine", data=built_in_path("mnist-fast").read_bytes()).json()["sha256"]
    debate = api.create("/debates", quick(judge="mine"))
    cluster.redis.delete(f"debate:weights:{sha256}")
    cluster.start_worker()
    assert "lost the weights" in api.ended(f"/debates/{debate['id']}", 120)["error"]["detail"]
    assert api.create("/debates", quick(), wait=30)["status"] == "succeeded"


def test_a_debate_whose_built_in_weights_have_changed_fails_and_no_worker(cluster, api):
    stale = dataclasses.replace(entry_from(quick()).debate, judge_sha256="0" * 64)
    job_id = api.create("/debates", quick())["id"]
    cluster.redis.hset(f"debate:job:{job_id}", "d0", pack_entry(Entry(stale)))
    worker = cluster.start_worker()
    assert "have changed" in api.ended(f"/debates/{job_id}")["error"]["detail"]
    assert api.create("/debates", quick(), wait=30)["status"] == "succeeded"
    assert "Restarting" not in worker.log.read_text()


def test_a_batching_worker_plays_many_debates_at_once_to_the_same_moves(cluster, api):
    worker = cluster.start(sys.executable, "-m", "worker.jobs", "cpu", 4, OMP_NUM_THREADS=1)
    api.when_ready()
    blocking = api.create("/debates", endless())["id"]
    api.until(f"/debates/{blocking}", lambda debate: debate["status"] == "running")
    batch = api.create("/batches", {"debates": [quick(index) for index in range(12)]}, wait=60)
    games = list(map(game_of, api.results(batch["id"])))
    assert games == [undisturbed(quick(index)) for index in range(12)]
    assert worker.stop() == 0
    assert api.get(f"/debates/{blocking}").json()["status"] == "queued"


def test_a_store_of_another_format_is_left_alone(cluster, api):
    cluster.redis.set("debate:format", 999)
    assert "format 999" in api.post("/debates", json=quick()).json()["detail"]
    cluster.start_worker().wait_for_log("format 999")
    assert cluster.redis.keys() == [b"debate:format"]
