"""Redis as operators really set it up: full, forgetful, or behind an account."""

import pytest

from judge_models.catalog import built_in_path
from tests.processes import eventually
from tests.requests_for import endless, quick
from tests.rooms import PASSAGE, started_room
from worker.jobs.broker import Broker
from worker.store.connection import Connection

ROUND = {"text": PASSAGE, "true_answer": "cat", "false_answer": "dog"}


def test_a_full_redis_is_read_and_emptied_and_a_worker_starts_on_it(cluster):
    cluster.start_redis()
    api = cluster.start_api().client()
    experiment = f"/experiments/{api.create('/experiments', {'images': 1})['id']}"
    api.post(f"{experiment}/cancel")
    waiting = f"/debates/{api.create('/debates', quick())['id']}"
    room, players = started_room(api, ROUND, time_limit_seconds=60)
    cluster.redis.config_set("maxmemory", 1)

    assert "full" in api.post("/debates", json=quick()).json()["detail"]
    reads = [experiment, f"{experiment}/report", "/experiments", "/rooms", "/rooms/summary"]
    for path in (*reads, f"/rooms/{room['id']}/events", "/metrics"):
        assert api.get(path).ok, path
    assert players["judge"].get("/rooms/seat").ok
    assert api.delete(f"/rooms/{room['id']}").ok and api.delete(experiment).ok

    worker = cluster.start_worker()
    eventually(lambda: api.metric("debate_workers"))
    cluster.redis.config_set("maxmemory", 0)
    assert api.ended(waiting)["status"] == "succeeded"
    assert "Restarting" not in worker.log.read_text()


@pytest.mark.parametrize(
    ("setting", "value"), [("appendonly", "no"), ("maxmemory-policy", "allkeys-lru")]
)
def test_a_redis_that_could_forget_gets_no_job_unless_the_operator_says_so(cluster, setting, value):
    cluster.start_redis(f"--{setting}", value)
    careful, daring = cluster.start_api(), cluster.start_api(DEBATE_ALLOW_FORGETFUL_REDIS=1)
    api = careful.client()
    for refusal in (
        api.post("/debates", json=quick()),
        api.post("/rooms", json={"rounds": [ROUND]}),
        api.put("/judges/mine", data=built_in_path("mnist-fast").read_bytes()),
        api.get("/ready"),
    ):
        assert refusal.status_code == 503 and setting in refusal.json()["detail"]
    assert cluster.redis.keys() == [b"debate:format"]
    accepted = daring.client().create("/debates", quick())
    assert api.get(f"/debates/{accepted['id']}").ok


def test_an_account_with_a_password_in_the_query_and_no_channels_does_everything(cluster):
    cluster.start_redis()
    cluster.redis.execute_command(
        "ACL SETUSER debate on >p@ss/ ~debate:* resetchannels +@all -info"
    )
    cluster.redis.execute_command("ACL SETUSER default off")
    cluster.settings["DEBATE_REDIS_URL"] += "?username=debate&password=p%40ss%2F&db=3"
    api = cluster.start_api().client()
    cluster.start_worker()

    assert api.when_ready().create("/debates", quick(), wait=30)["status"] == "succeeded"
    scoring = {"image": quick()["image"], "boards": [[]]}
    assert api.post("/judges/mnist-fast/scores", json=scoring).ok
    path = f"/debates/{api.create('/debates', endless())['id']}"
    assert api.post(f"{path}/cancel").json()["status"] == "canceled"
    assert api.delete(f"/rooms/{started_room(api, ROUND)[0]['id']}").ok
    assert api.metric('debate_retries_total{cause="message"}') == 0


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("redis://host", ("host", 6379, None, None, 0)),
        ("redis://me:a%2Fb%40@[::1]:7000/2", ("::1", 7000, "me", "a/b@", 2)),
        ("redis://host?password=x%26y&db=4&socket_keepalive=1", ("host", 6379, None, "x&y", 4)),
        ("rediss://:secret@host:1/5?ssl_ca_certs=/ca.pem", ("host", 1, None, "secret", 5)),
    ],
)
def test_celery_reaches_the_server_and_account_that_the_store_does(url, expected):
    celery = Broker(url, Connection(url)).celery.connection_for_write()
    found = celery.hostname, celery.port, celery.userid, celery.password, int(celery.virtual_host)
    assert found == expected
    assert bool(celery.ssl) == url.startswith("rediss")
    assert "ca.pem" not in url or celery.ssl["ssl_ca_certs"] == "/ca.pem"
