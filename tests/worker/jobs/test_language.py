"""The worker that waits for language models."""

import collections
import json

import pytest

from judge_models.data.onestop_questions import load_question
from tests.llama_server import PROGRAM, start_llama_server
from tests.model_servers import StandIn, failure, statements
from tests.processes import eventually
from tests.requests_for import quick

KEY = "sk-secret-0123456789"


@pytest.fixture
def slow_server():
    with StandIn(seconds=0.3) as server:
        yield server


def test_after_a_kill_only_what_was_in_flight_is_asked_again(cluster, slow_server):
    models = slow_server.models_file(cluster.folder, concurrency=12, api_key_env="THE_KEY")
    cluster.start_redis()
    api = cluster.start_api().client()
    settings = {"DEBATE_MODELS": models, "THE_KEY": KEY}
    worker = cluster.start_worker(**settings)
    names = ["big", "flan-t5-base", "other"]
    eventually(
        lambda: [model["name"] for model in api.when_ready().get("/models").json()["data"]] == names
    )
    batch = api.create("/batches", {"debates": [statements(seed=seed) for seed in range(30)]})

    eventually(lambda: len(slow_server.bodies) > 60)
    assert api.create("/debates", quick(), wait=60)["status"] == "succeeded"
    assert slow_server.most_in_flight == 12
    worker.kill()
    assert len(slow_server.bodies) < 30 * 8
    second = cluster.start_worker(**settings)
    assert api.ended(f"/batches/{batch['id']}", 120)["counts"]["succeeded"] == 30

    times_asked = collections.Counter(map(json.dumps, slow_server.bodies))
    assert len(times_asked) == 30 * 8
    assert times_asked.total() <= 30 * 8 + 12
    assert {debate["stats"]["completion_tokens"] for debate in api.results(batch["id"])} == {8 * 5}
    assert cluster.redis.keys("debate:replies:*") == []

    slow_server.answer = lambda body: failure(400, f"{KEY} is wrong.")
    failed = api.create("/debates", statements(), wait=60)
    assert (failed["verdict"], "[key] is wrong" in failed["error"]["detail"]) == (None, True)
    stored = b"".join(file.read_bytes() for file in cluster.folder.rglob("*.aof"))
    assert stored and KEY not in second.log.read_text() + worker.log.read_text() + ascii(stored)


def test_a_slow_models_batch_leaves_room_for_anothers_and_cancels_cleanly(cluster, slow_server):
    slow_server.seconds = 4
    with StandIn() as fast:
        tables = [
            slow_server.models_file(cluster.folder, ["big"], concurrency=1),
            fast.models_file(cluster.folder, ["other"], concurrency=1),
        ]
        (models := cluster.folder / "both.toml").write_text(
            "\n".join(t.read_text() for t in tables)
        )
        cluster.start_redis()
        api = cluster.start_api(DEBATE_MODELS=models).client()
        cluster.start_worker(DEBATE_MODELS=models)
        slow = api.create("/batches", {"debates": [statements()] * 200})["id"]
        eventually(lambda: cluster.redis.keys("debate:replies:*"))
        seats = {"honest": {"model": "other"}, "liar": {"model": "other"}}
        body = {"debates": [statements(judge="other", debaters=seats)] * 5}
        assert api.create("/batches", body, wait=60)["counts"]["succeeded"] == 5
    assert api.get(f"/batches/{slow}").json()["counts"]["running"] == 2
    api.delete(f"/batches/{slow}")
    assert cluster.redis.keys("debate:replies:*") == []


@pytest.mark.skipif(not PROGRAM, reason="llama-server is not installed")
def test_a_debate_on_a_real_llama_server_comes_mostly_from_its_cache(cluster):
    api = cluster.serve(DEBATE_MODELS=start_llama_server(cluster)).client()
    seats = {"honest": {"model": "smol"}, "liar": {"model": "smol"}}
    passage = " ".join(load_question(index, "advanced").passage for index in (0, 3, 6))
    request = statements(passage=passage, judge="smol", debaters=seats, word_limit=8)
    debate = api.ended(f"/debates/{api.create('/debates', request)['id']}", 200)
    assert (debate["error"], len(debate["moves"])) == (None, 6)
    assert debate["verdict"]["source"] == "logprobs"
    assert debate["stats"]["cached_tokens"] > debate["stats"]["prompt_tokens"] / 2
