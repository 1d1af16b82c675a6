import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes import Client, eventually
from tests.requests_for import endless, quick

UNSEEDED = {name: value for name, value in quick().items() if name != "seed"}


@pytest.mark.parametrize(
    ("path", "body", "other"),
    [
        ("/debates", UNSEEDED, quick(8)),
        ("/batches", {"debates": [UNSEEDED]}, {"debates": [quick(8)]}),
    ],
)
def test_repeats_that_arrive_at_once_make_one_job(api, path, body, other):
    key = {"Idempotency-Key": "at once"}
    with ThreadPoolExecutor(16) as threads:
        responses = list(
            threads.map(lambda _: Client(api.url).post(path, json=body, headers=key), range(16))
        )
    (job_id,) = {response.json()["id"] for response in responses}
    assert sum("Idempotent-Replayed" not in response.headers for response in responses) == 1

    conflict = api.post(path, json=other, headers=key)
    assert (conflict.status_code, list(conflict.json()["errors"])) == (422, ["Idempotency-Key"])
    api.delete(f"{path}/{job_id}")
    assert api.create(path, other, headers=key, wait=30)["id"] != job_id


def test_waiting_clients_do_not_hold_up_others_and_all_hear_the_end(api):
    path = f"/debates/{api.create('/debates', endless())['id']}"
    with ThreadPoolExecutor(200) as threads:
        waiting = [threads.submit(Client(api.url).get, path, wait=60) for _ in range(200)]
        time.sleep(1)
        assert not any(future.done() for future in waiting)
        api.post(f"{path}/cancel")
        assert {future.result(20).json()["status"] for future in waiting} == {"canceled"}


def test_queued_work_is_limited_until_some_ends(cluster):
    cluster.start_redis()
    api = cluster.start_api(DEBATE_MAX_QUEUED_DEBATES=3).client()
    batch = api.create("/batches", {"debates": [quick()] * 3})
    refused = api.post("/debates", json=quick())
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "10")
    api.post(f"/batches/{batch['id']}/cancel")
    assert api.post("/debates", json=quick()).status_code == 202


@pytest.mark.parametrize("failure", ["down", "frozen", "full"])
def test_without_a_working_redis_the_answer_is_503_and_nothing_is_stored(cluster, failure):
    server = cluster.start_redis()
    api = cluster.start_api().client()
    kept = api.create("/debates", quick())["id"]
    keys = sorted(cluster.redis.keys())
    if failure == "full":
        cluster.redis.config_set("maxmemory", 1)
    else:
        server.signal_all(signal.SIGKILL if failure == "down" else signal.SIGSTOP)

    for path, body in (("/debates", quick()), ("/batches", {"debates": [quick()] * 2})):
        response = api.post(path, json=body, headers={"Idempotency-Key": "k"})
        assert (response.status_code, response.json()["status"]) == (503, 503)
        assert response.elapsed.total_seconds() < 2
    assert api.get("/health").ok

    if failure == "down":
        cluster.start_redis()
    server.signal_all(signal.SIGCONT)
    assert sorted(cluster.redis.keys()) == keys
    # Deleting is how a full store is emptied, so it has to work then.
    assert api.delete(f"/debates/{kept}").status_code == 204


def test_results_expire_only_when_asked_to_and_leave_nothing_behind(cluster):
    cluster.start_redis()
    cluster.start_worker()
    keeping = cluster.start_api().client().when_ready()
    expiring = cluster.start_api(DEBATE_RESULT_TTL_SECONDS=0.5).client()
    kept = keeping.create("/debates", quick(), wait=30)["id"]
    keys = set(cluster.redis.keys())
    assert {cluster.redis.ttl(key) for key in keys} == {-1}

    batch = expiring.create("/batches", {"debates": [quick()]}, headers={"Idempotency-Key": "k"})
    eventually(lambda: keeping.get(f"/batches/{batch['id']}").status_code == 404)
    assert keeping.get(f"/debates/{kept}").ok
    assert set(cluster.redis.keys()) == keys


def test_a_query_parameter_that_would_be_ignored_is_refused(api):
    path = f"/debates/{api.create('/debates', quick(), wait=30)['id']}"
    for listing in ("/debates", "/batches", "/experiments", "/rooms", "/rooms/summary", "/judges"):
        assert list(api.get(f"{listing}?older_than=30d").json()["errors"]) == ["older_than"]
    assert list(api.get("/debates?status=failed&status=queued").json()["errors"]) == ["status"]
    assert api.post("/debates?seed=1", json=quick()).status_code == 422
    assert api.delete(f"{path}?dry_run=1").status_code == 422
    assert api.get(path).ok and api.get("/health?from=balancer").ok
