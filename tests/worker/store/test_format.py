"""The format-1 files are stores as the first release wrote them. Never regenerate them."""

import base64
import gzip
import json
from pathlib import Path

from tests.processes import Client
from tests.rooms import move

FOLDER = Path(__file__).parent


def is_within(old, new):
    """Later releases may add fields. An interval is not stored, and its method may improve."""
    if isinstance(old, dict):
        stored = old.keys() - {"interval"}
        return old.keys() <= new.keys() and all(is_within(old[name], new[name]) for name in stored)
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


def test_a_store_left_in_mid_play_goes_on_as_its_own_release_did(cluster):
    store = json.loads(gzip.decompress((FOLDER / "format-1-midway.json.gz").read_bytes()))
    api = reopen(cluster, store)

    # That release split this passage at its one space, and its mark refers to those two words.
    debater = Client(api.url, store["tokens"]["a"])
    assert move(debater, "mark", x=1, width=1, headers={"Idempotency-Key": "sent before"}).ok
    assert move(debater, "reveal", x=1).ok
    view = debater.get("/rooms/seat").json()
    assert [event["type"] for event in view["events"]] == ["ready", "mark", "reveal"]
    assert (view["shown"]["width"], view["events"][-1]["value"]) == (2, "他的女儿留在家里。")

    cluster.start_worker()
    for path, answer in store["final_answers"].items():
        assert is_within(answer, api.ended(path, 120)), path
