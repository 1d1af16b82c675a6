import json

import pytest

from tests.requests_for import endless, game_of, quick, undisturbed

JSON_LINES = {"Content-Type": "application/x-ndjson"}


def test_a_debate_has_the_same_moves_in_a_batch_and_results_keep_their_order(api):
    debates = [quick(index) for index in range(300)]
    labelled = [debate | {"custom_id": f"n{n}"} for n, debate in enumerate(debates)]
    batch = api.create("/batches", {"debates": labelled}, wait=60)

    assert batch["status"] == "succeeded"
    assert {name for name, count in batch["counts"].items() if count} == {"total", "succeeded"}
    results = api.results(batch["id"])
    assert [result["custom_id"] for result in results] == [f"n{n}" for n in range(300)]
    assert list(map(game_of, results)) == list(map(undisturbed, debates))
    assert api.get(f"/debates/{results[5]['id']}").json() == results[5]
    assert api.delete(f"/debates/{results[5]['id']}").status_code == 409
    assert api.get("/batches").json()["data"][0] == batch


def test_defaults_merge_recursively_but_an_image_is_replaced_whole(api):
    defaults = quick(metadata={"run": "a", "tags": [1, 2]})
    own = {"debaters": {"liar": {"c_puct": 2}}, "claims": {"liar": 0}, "metadata": {"tags": [3]}}
    batch = api.create("/batches", {"defaults": defaults, "debates": [{}, own]}, wait=30)
    plain, merged = (result["request"] for result in api.results(batch["id"]))

    assert plain["metadata"] == defaults["metadata"]
    assert merged["metadata"] == {"run": "a", "tags": [3]}
    assert merged["claims"] == {"honest": 9, "liar": 0}
    assert merged["debaters"]["liar"] == {"strategy": "mcts", "rollouts": 50, "c_puct": 2}
    partial = api.post(
        "/batches", json={"defaults": defaults, "debates": [{"image": {"index": 1}}]}
    )
    assert list(partial.json()["errors"]) == ["debates.0.image.dataset"]


def test_json_lines_may_have_a_bom_blank_lines_and_windows_endings(api):
    body = "\r\n\r\n".join(json.dumps(quick(index)) for index in (1, 2)).encode("utf-8-sig")
    batch = api.post("/batches", data=body, headers=JSON_LINES, wait=30).json()
    assert list(map(game_of, api.results(batch["id"]))) == [undisturbed(quick(i)) for i in (1, 2)]


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        (
            {"debates": [quick(), quick(seed=-1), 3, {}]},
            ["debates.1.seed", "debates.2", "debates.3.image"],
        ),
        ({"debates": [quick()], "defaults": {"seed": "x"}}, ["defaults.seed"]),
        ({"debates": [quick()], "default": {}}, ["default"]),
        ({"debates": []}, ["debates"]),
        ([quick()], ["body"]),
    ],
)
def test_one_bad_entry_refuses_the_whole_batch_and_is_named(api, body, fields):
    before = api.get("/batches").json()
    response = api.post("/batches", json=body)
    assert (response.status_code, list(response.json()["errors"])) == (422, fields)
    assert api.get("/batches").json() == before


def test_more_than_fifty_thousand_debates_are_refused(api):
    assert api.post("/batches", json={"debates": [{}] * 50_001}).status_code == 413
    assert api.post("/batches", data=b"{}\n" * 50_001, headers=JSON_LINES).status_code == 413


def test_cancelling_keeps_finished_results_and_deleting_forgets_them(api):
    batch = api.create("/batches", {"debates": [quick(), endless(), endless()]})
    path = f"/batches/{batch['id']}"
    api.until(path, lambda batch: batch["counts"]["succeeded"] and batch["counts"]["running"])

    canceled = api.post(f"{path}/cancel").json()
    assert (canceled["status"], canceled["counts"]["canceled"]) == ("canceled", 2)
    results = api.results(batch["id"])
    assert [result["status"] for result in results] == ["succeeded", "canceled", "canceled"]
    assert api.delete(path).status_code == 204
    assert api.get(f"{path}/results").status_code == 404
    assert api.metric("debate_queue_depth") == api.metric("debate_running") == 0


def test_a_single_debate_goes_ahead_of_a_batch_after_one_game(api):
    batch = api.create("/batches", {"defaults": quick(rollouts=10_000), "debates": [{}] * 200})
    api.until(f"/batches/{batch['id']}", lambda batch: batch["counts"]["succeeded"] > 2)
    single = api.create("/debates", quick(), wait=30)
    api.post(f"/batches/{batch['id']}/cancel")

    ends = [r["finished_at"] for r in api.results(batch["id"]) if r["status"] == "succeeded"]
    assert single["status"] == "succeeded"
    assert sum(single["created_at"] < end < single["started_at"] for end in ends) <= 2


def test_batches_take_turns(api):
    long = api.create("/batches", {"defaults": quick(rollouts=10_000), "debates": [{}] * 2000})
    assert api.create("/batches", {"debates": [quick()]}, wait=30)["status"] == "succeeded"
    assert api.post(f"/batches/{long['id']}/cancel").json()["counts"]["canceled"] > 1000
