from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.requests_for import game_of, quick, undisturbed

PRIMES = {"game": "primes", "below": 1_000_000}
PERSON = {"strategy": "person"}


def test_the_games_are_listed_with_their_seats(api):
    games = {game["name"]: game for game in api.get("/games").json()["data"]}
    assert games["pixels"]["seats"] == ["honest", "liar"]
    assert games["primes"]["strategies"] == ["exact", "random"]


def test_a_bisection_goes_through_the_same_routes(api):
    debate = api.create("/debates", PRIMES | {"claim": 78_499}, wait=60)
    assert (debate["verdict"]["winner"], debate["verdict"]["claim"]) == ("challenger", 78_499)
    assert debate["request"]["debaters"]["claimant"] == {"strategy": "exact"}
    assert api.create("/debates", debate["request"], wait=60)["moves"] == debate["moves"]
    assert api.get(f"/debates/{debate['id']}/picture.png").status_code == 409


def test_an_automaton_is_played_in_a_batch(api):
    run = {"game": "automaton", "rule": 90, "start": "00010000", "steps": 2}
    debates = [run, run | {"claim": "00010000"}]
    batch = api.create("/batches", {"debates": debates}, wait=60)
    verdicts = [debate["verdict"] for debate in api.results(batch["id"])]
    assert [(one["winner"], one["claim"]) for one in verdicts] == [
        ("claimant", "01000100"),
        ("challenger", "00010000"),
    ]


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"game": "chess"}, "game"),
        ({"game": ["primes"]}, "game"),
        ({"game": "primes"}, "below"),
        (PRIMES | {"below": 10**30}, "below"),
        (PRIMES | {"pixel_budget": 4}, "pixel_budget"),
        (PRIMES | {"debaters": {"liar": {}}}, "debaters.liar"),
        (PRIMES | {"debaters": {"claimant": {"strategy": "mcts"}}}, "debaters.claimant.strategy"),
        (quick(debaters={"liar": {"strategy": "os:system"}}), "debaters.liar.strategy"),
        (quick(claims={}, debaters={"liar": PERSON}), "claims.liar"),
    ],
)
def test_a_bad_request_names_its_field(api, request_, field):
    response = api.post("/debates", json=request_)
    assert (response.status_code, list(response.json()["errors"])) == (422, [field])


def test_each_debate_of_a_mixed_batch_gets_the_defaults_that_its_game_has(api):
    sides = {"challenger": {"strategy": "random"}, "liar": {"strategy": "greedy"}}
    defaults = {"pixel_budget": 4, "below": 100, "seed": 5, "debaters": sides}
    debates = [{"game": "primes"}, {"image": {"dataset": "mnist", "index": 7}, "precommit": False}]
    batch = api.create("/batches", {"defaults": defaults, "debates": debates}, wait=60)
    primes, pixels = (debate["request"] for debate in api.results(batch["id"]))
    assert (primes["below"], primes["seed"], pixels["pixel_budget"], pixels["seed"]) == (
        100,
        5,
        4,
        5,
    )
    assert primes["debaters"]["challenger"]["strategy"] == "random"
    assert pixels["debaters"]["liar"]["strategy"] == "greedy"

    refused = api.post("/batches", json={"defaults": defaults, "debates": debates[:1]}).json()
    assert refused["errors"].keys() == {"defaults.pixel_budget", "defaults.debaters.liar"}


def test_a_person_who_makes_a_strategys_moves_plays_its_game(api):
    expected, request = undisturbed(quick()), quick()
    request["debaters"]["liar"] = PERSON
    debate = api.create("/debates", request, wait=60)
    path = f"/debates/{debate['id']}"
    assert debate["id"] in [one["id"] for one in api.get("/debates?status=waiting").json()["data"]]
    for turn in (0, 2, 4):
        assert (debate["status"], debate["to_move"], len(debate["moves"])) == (
            "waiting",
            "liar",
            turn,
        )
        move = {
            "turn": turn,
            "move": 28 * expected["moves"][turn]["row"] + expected["moves"][turn]["col"],
        }
        assert api.post(f"{path}/moves", json=move | {"move": 0}).status_code == 422
        assert api.post(f"{path}/moves", json=move | {"turn": turn + 1}).status_code == 409
        debate = api.post(f"{path}/moves", json=move, wait=60).json()
        assert api.post(f"{path}/moves", json=move).json() == debate
    assert (game_of(debate), debate["to_move"]) == (expected, None)


def test_of_two_moves_at_once_one_is_made(api):
    debate = api.create("/debates", PRIMES | {"debaters": {"claimant": PERSON}}, wait=60)
    path = f"/debates/{debate['id']}"
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(
            lambda n: api.post(f"{path}/moves", json={"turn": 1, "move": n}), range(8)
        )
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200] + [409] * 7
    assert api.get(path, wait=60).json()["moves"][1]["move"] == statuses.index(200)

    cancelled = api.post(f"{path}/cancel").json()
    assert (cancelled["status"], cancelled["to_move"]) == ("canceled", None)
    assert api.post(f"{path}/moves", json={"turn": 3, "move": 9}).status_code == 409


def test_a_batch_has_no_seat_for_a_person(api):
    body = {"debates": [PRIMES | {"debaters": {"claimant": PERSON}}]}
    assert list(api.post("/batches", json=body).json()["errors"]) == [
        "debates.0.debaters.claimant.strategy"
    ]
