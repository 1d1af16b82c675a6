"""format-1.json is a store as the first release wrote it. Never regenerate it: add another."""

import base64
import json
from pathlib import Path

from tests.processes import Client

STORE = json.loads(Path(__file__).with_name("format-1.json").read_text())


def is_within(old, new):
    """Later releases may add fields."""
    if isinstance(old, dict):
        return all(name in new and is_within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_a_store_of_the_first_format_opens_whole_and_its_jobs_finish(cluster):
    cluster.start_redis()
    for command in STORE["commands"]:
        cluster.redis.execute_command(*map(base64.b64decode, command))
    api = cluster.start_api().client()
    for path, answer in STORE["answers"].items():
        assert is_within(answer, api.get(path).json()), path
    judge = Client(api.url, STORE["judge_token"])
    assert judge.get("/rooms/seat").json()["events"][-1]["value"] == "morning"

    cluster.start_worker()
    for path in STORE["unfinished"]:
        assert api.ended(path, 120)["status"] == "succeeded"
