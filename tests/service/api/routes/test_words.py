"""Debates in words, through every route that takes them."""

import json

import pytest

from tests.model_servers import PASSAGE, QUESTION, statements
from tests.processes import Client, run_debate
from tests.requests_for import quick
from tests.rooms import move, photo_of, photo_round

SENTENCES = {"game": "sentences", **QUESTION, "judge": "big"}
TEXT_ROUND = {"text": PASSAGE, "question": "Why?", "true_answer": "cold", "false_answer": "Tom"}


def test_a_speech_has_the_documented_shape_and_the_request_plays_again(api):
    debate = api.create("/debates", statements(rounds=1), wait=60)
    text, quote = debate["moves"][0]["parts"]
    start = PASSAGE.index("found frost")
    assert text.keys() == {"text"}
    assert quote == {"quote": "found frost", "verified": True, "start": start, "end": start + 11}
    assert api.create("/debates", debate["request"], wait=60)["moves"] == debate["moves"]


@pytest.mark.parametrize(
    ("request_", "judge"),
    [(statements(), "other"), (SENTENCES, "other"), (quick(claims={}), "mnist-fast")],
)
def test_a_stored_debate_is_judged_again_without_being_played_again(
    api, shared_stand_in, request_, judge
):
    def moves_of(debate):
        return [move | {"probabilities": None} for move in debate["moves"]]

    batch = api.create("/batches", {"debates": [request_ | {"custom_id": "x"}]}, wait=60)
    (first,), asked = api.results(batch["id"]), len(shared_stand_in.bodies)
    response = api.post(f"/debates/{first['id']}/rejudge", json={"judge": judge}, wait=60)
    again = api.get(response.headers["Location"]).json()
    assert (moves_of(again), again["request"]["judge"]) == (moves_of(first), judge)
    assert again["verdict"] != first["verdict"]
    assert [body["model"] for body in shared_stand_in.bodies[asked:]] == ["other"] * 2 * (
        judge == "other"
    )

    (line,) = api.results(
        api.create(f"/batches/{batch['id']}/rejudge", {"judge": judge}, wait=60)["id"]
    )
    assert (line["custom_id"], line["verdict"]) == ("x", again["verdict"])


def test_a_batch_stays_within_its_token_limit(api):
    body = {"debates": [statements(seed=seed, rounds=1) for seed in range(20)], "token_limit": 8000}
    results = api.results(api.create("/batches", body, wait=60)["id"])
    assert any("token_limit of 8,000" in (one["error"] or {}).get("detail", "") for one in results)
    assert (
        0
        < sum(one["stats"]["prompt_tokens"] + one["stats"]["completion_tokens"] for one in results)
        <= 8000
    )


def test_a_person_debates_a_model(api):
    seats = {"honest": {"strategy": "person"}, "liar": {"model": "big"}}
    debate = api.create("/debates", statements(rounds=1, debaters=seats), wait=60)
    path, speech = f"/debates/{debate['id']}/moves", {"turn": 1, "move": "<quote>He can</quote>"}
    assert api.post(path, json=speech | {"move": 3}).status_code == 422
    ended = api.post(path, json=speech, wait=60).json()
    assert (ended["status"], ended["moves"][1]["parts"][0]["verified"]) == ("succeeded", False)


def test_an_experiment_has_the_same_tables_here_and_on_a_service(api, shared_stand_in, tmp_path):
    grid = [
        "experiment",
        "--questions=onestop:advanced",
        "--sample=3",
        "--budget=2,4",
        "--judge=big",
        "--json",
    ]
    models = shared_stand_in.models_file(tmp_path)
    here = run_debate(*grid, "--out", tmp_path / "here", DEBATE_MODELS=models)
    there = run_debate(*grid, "--out", tmp_path / "there", "--url", api.url)
    assert (here.returncode, there.returncode) == (0, 0), here.stderr + there.stderr
    for table in ("cells", "means", "baselines"):
        assert json.loads(here.stdout)[table] == json.loads(there.stdout)[table] != []

    def saved(folder):
        lines = (tmp_path / folder / "debates.jsonl").read_text().splitlines()
        return [json.loads(line) | {"stats": None} for line in lines]

    assert saved("here") == saved("there")
    assert len(saved("here")) == json.loads(here.stdout)["counts"]["total"]


@pytest.mark.parametrize("request_", [SENTENCES, statements()], ids=["sentences", "statements"])
def test_a_trial_in_words_shows_only_what_a_judge_may_see(api, request_):
    trial = api.create("/trials", {"game": request_["game"], "rules": request_}, wait=60)
    shown = json.dumps(trial)
    assert "honest" not in shown and "liar" not in shown
    assert sum(sentence in shown for sentence in PASSAGE.split(". ")) <= 2
    assert [claim["name"] for claim in trial["claims"]] == ["The cold", "Tom"]
    assert len(trial.get("sentences") or trial["speeches"]) in (2, 6)
    chosen = api.post(f"/trials/{trial['id']}/choice", json={"label": 0}).json()
    assert chosen["debate"]["request"]["claims"] == QUESTION["claims"]


def seated(api, **options):
    room = api.post("/rooms", json={"rounds": [TEXT_ROUND], "options": options}).json()
    players = {seat: Client(api.url, token) for seat, token in room["tokens"].items()}
    for player in players.values():
        move(player, "ready").raise_for_status()
    return players


def said(view):
    return [event for event in view["events"] if event["type"] == "say"]


def test_a_model_takes_a_seat_in_a_room_under_the_same_rules(api, shared_stand_in):
    players = seated(api, models={"b": "big"}, word_limit=4, model_speeches=1)
    assert players.keys() == {"a", "judge"}
    move(players["judge"], "say", text="<quote>found frost</quote> Really?")
    move(players["a"], "say", text="<quote>He can't</quote> climb at all, you see")
    view = players["judge"].until("/rooms/seat", lambda view: len(said(view)) == 3)
    guess, person, model = said(view)
    assert (guess["parts"][0]["verified"], person["parts"][0]["verified"]) == (False, True)
    assert (person["text"], person["cut"]) == ("<quote>He can't</quote> climb at", True)
    assert (model["seat"], model["parts"][1]["verified"]) == ("b", True)
    assert view["shown"]["question"] == "Why?" and "Mara" not in json.dumps(view)
    assert all(
        part in shared_stand_in.prompts[-1] for part in (PASSAGE, "Why?", "Really?", "climb at")
    )

    move(players["a"], "say", text="Well?")
    view = players["a"].until("/rooms/seat", lambda view: view["turn"] == "a")
    assert view["events"][-1]["type"] == "pass"


def test_two_models_debate_before_a_person_and_each_speech_is_bought_once(api, shared_stand_in):
    asked = len(shared_stand_in.bodies)
    judge = seated(api, models={"a": "big", "b": "other"}, model_speeches=2)["judge"]
    view = judge.until("/rooms/seat", lambda view: len(said(view)) == 4)
    assert judge.get(f"/rooms/seat?after={view['next']}", wait=1).json()["events"] == []
    assert [body["model"] for body in shared_stand_in.bodies[asked:]] == ["big", "other"] * 2
    assert move(judge, "verdict", answer="cold", confidence=1).ok


@pytest.mark.parametrize(
    ("round_", "model"), [(TEXT_ROUND, "none"), (photo_round(photo_of(0)), "big")]
)
def test_a_model_needs_a_passage_and_a_worker(api, round_, model):
    refused = api.post("/rooms", json={"rounds": [round_], "options": {"models": {"a": model}}})
    assert refused.status_code == 422
