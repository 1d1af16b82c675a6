"""The format-1 files are stores as the first release wrote them. Never regenerate them."""

import base64
import gzip
import json
from pathlib import Path

from tests.processes import Client

FOLDER = Path(__file__).parent


def is_within(old, new):
    """Later releases may add fields."""
    if isinstance(old, dict):
        return all(name in new and is_within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def reopen(cluster, store):
    """A client of an API on that store, which must give the answers that it once gave."""
    cluster.start_redis()
    for command in store["commands"]:
        cluster.redis.execute_command(*map(base64.b64decode, command))
    api = cluster.start_api().client()
    for path, answer in store["answers"].items():
        assert is_within(answer, api.get(path).json()), path
    return api


def test_a_store_of_the_first_format_opens_whole_and_its_jobs_finish(cluster):
    store = json.loads((FOLDER / "format-1.json").read_bytes())
    api = reopen(cluster, store)
    judge = Client(api.url, store["judge_token"])
    assert judge.get("/rooms/seat").json()["events"][-1]["value"] == "morning"

    cluster.start_worker()
    for path in store["unfinished"]:
        assert api.ended(path, 120)["status"] == "succeeded"


def test_a_judge_added_in_the_first_format_still_judges(cluster):
    """Its logits are 0.5, 2 and -1 on every board. The waiting debate is of 1 against 0."""
    store = json.loads(gzip.decompress((FOLDER / "format-1-judge.json.gz").read_bytes()))
    api = reopen(cluster, store)
    cluster.start_worker()
    assert api.ended(*store["unfinished"], 120)["verdict"]["margin"] == 1.5
