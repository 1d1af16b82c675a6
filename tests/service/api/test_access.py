import json

import pytest

from tests.processes import run_debate
from tests.requests_for import quick


def test_each_key_sees_only_its_own_jobs_and_no_key_is_logged_or_stored(cluster):
    cluster.start_redis()
    server = cluster.start_api(DEBATE_API_KEYS="alice-secret, bob-secret")
    alice, bob = server.client("alice-secret"), server.client("bob-secret")
    same_key = {"Idempotency-Key": "1"}
    debate = alice.create("/debates", quick(), headers=same_key)["id"]
    batch = alice.create("/batches", {"debates": [quick()]})["id"]

    for path in (f"/debates/{debate}", f"/batches/{batch}", f"/debates/{batch}-0"):
        tries = bob.get(path), bob.post(f"{path}/cancel"), bob.delete(path)
        assert [response.status_code for response in tries] == [404] * 3
        assert alice.get(path).json()["status"] == "queued"
    assert bob.get(f"/batches/{batch}/results").status_code == 404
    assert bob.get("/debates").json()["data"] == bob.get("/batches").json()["data"] == []
    assert bob.create("/debates", quick(), headers=same_key)["id"] != debate

    for stranger in (server.client(), server.client("alice"), server.client("é")):
        for path in ("/debates", "/judges", "/metrics"):
            refused = stranger.get(path)
            assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert stranger.get("/health").ok and stranger.get("/openapi.json").ok

    lines = server.log.read_text().splitlines()[1:]
    assert debate in [json.loads(line).get("job_id") for line in lines]
    files = [path for path in cluster.folder.rglob("*") if path.is_file()]
    assert any(b"debate:job:" in path.read_bytes() for path in files)
    assert not any(b"-secret" in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "example.org"},
        {"Host": "localhost.example.org", "Origin": "http://localhost.example.org"},
    ],
)
def test_without_keys_a_web_page_cannot_drive_the_api(api, headers):
    assert api.post("/debates", json=quick(), headers=headers).status_code == 403
    assert api.get("/debates", headers=headers).status_code == 403


def test_the_apis_own_pages_may_use_it(api):
    assert api.get("/debates", headers={"Origin": api.url}).ok


@pytest.mark.parametrize("command", ["api", "serve"])
def test_without_keys_the_api_listens_only_on_loopback(command, tmp_path):
    refused = run_debate(command, "--host", "0.0.0.0", "--port", 0, DEBATE_DATA_DIR=tmp_path)
    assert refused.returncode == 1
    assert "DEBATE_API_KEYS" in refused.stderr
