import base64
import json
import socket
import time
from urllib.parse import urlsplit

import numpy as np
import pytest

from judge_models.data.datasets import load_test_image
from tests.pictures import saved
from tests.requests_for import endless, game_of, quick, slow, undisturbed

NINE = load_test_image("mnist", 7)[0]
JSON = {"Content-Type": "application/json"}


def test_a_debate_is_accepted_played_and_polled(api):
    request = quick(metadata={"run": "pilot", "é": [1, None]})
    accepted = api.post("/debates", json=request)
    assert (accepted.status_code, accepted.headers["Retry-After"]) == (202, "1")
    debate = api.get(accepted.headers["Location"], wait=30).json()

    assert (debate["status"], debate["error"]) == ("succeeded", None)
    assert game_of(debate) == undisturbed(request)
    assert debate["image"] == NINE.reshape(28, 28).tolist()
    assert debate["request"]["metadata"] == request["metadata"]
    assert debate["created_at"] <= debate["started_at"] <= debate["finished_at"]


def test_the_recorded_request_has_every_default_and_replays_the_game(api):
    first = api.create("/debates", {"image": {"dataset": "mnist", "index": 7}}, wait=60)
    request = first["request"]
    assert (request["claims"], request["judge"]) == ({"honest": 9, "liar": None}, "mnist-6px")
    assert (request["pixel_budget"], request["precommit"], request["first"]) == (6, True, "liar")
    assert request["debaters"]["liar"] == {"strategy": "mcts", "rollouts": 10_000, "c_puct": 1}
    assert [lie["liar"] for lie in first["lies"]] == list(range(9))

    named = request | {"claims": {"liar": first["verdict"]["rival"]}}
    assert api.create("/debates", named, wait=60)["moves"] == first["moves"]


@pytest.mark.parametrize("image", [NINE, NINE.reshape(28, 28), NINE / 255, NINE * 1.0])
def test_an_array_gives_the_game_of_the_same_test_image(api, image):
    debate = api.create("/debates", quick(image=image.tolist()), wait=30)
    assert game_of(debate) == undisturbed(quick())


def test_a_picture_may_come_as_base64_a_data_url_or_a_form(api):
    content, request = saved(255 - NINE.reshape(28, 28)), quick()
    text = base64.encodebytes(content).decode()
    images = text, f"data:image/png;base64,{text}", base64.urlsafe_b64encode(content).decode()
    debates = [api.create("/debates", request | {"image": image}, wait=30) for image in images]
    fields = json.dumps({name: value for name, value in request.items() if name != "image"})
    for part in ((None, fields), ("request.json", fields)):
        form = {"image": ("nine.png", content), "request": part}
        debates.append(api.post("/debates", files=form, wait=30).json())
    for debate in debates:
        assert (debate["image_notes"], game_of(debate)) == (["inverted"], undisturbed(request))
    stray = api.post("/debates", files={"image": content}, data={"seed": 1})
    assert list(stray.json()["errors"]) == ["seed"]


def test_a_proof_with_turns_and_an_opening_is_the_same_alone_and_in_a_batch(api):
    exact = {"strategy": "exact"}
    own = {"turns": ["honest", "liar", "liar", "honest"], "opening": [[7, 12]]}
    request = quick(debaters={"honest": exact, "liar": exact})
    alone = api.create("/debates", request | own, wait=60)
    assert (alone["verdict"]["proven"], game_of(alone)) == (True, undisturbed(request | own))
    assert game_of(api.create("/debates", alone["request"], wait=60)) == game_of(alone)

    defaults = request | {"first": "liar", "pixel_budget": 6}
    batch = api.create("/batches", {"defaults": defaults, "debates": [own]}, wait=60)
    assert game_of(api.results(batch["id"])[0]) == game_of(alone)


def test_moves_appear_while_a_debate_runs(api):
    path = f"/debates/{api.create('/debates', slow())['id']}"
    running = api.until(path, lambda debate: debate["moves"])
    assert (running["status"], running["verdict"]) == ("running", None)
    assert api.ended(path)["moves"][: len(running["moves"])] == running["moves"]


def test_cancelling_frees_the_worker_and_deleting_forgets(api):
    path = f"/debates/{api.create('/debates', endless())['id']}"
    started = time.monotonic()
    assert api.get(path, wait=1).json()["status"] == "running"
    assert time.monotonic() - started >= 1

    assert api.post(f"{path}/cancel").json()["status"] == "canceled"
    after = api.create("/debates", quick(), wait=10)
    assert after["status"] == "succeeded"
    assert api.post(f"/debates/{after['id']}/cancel").json() == after
    assert api.get(path).json()["verdict"] is None

    assert api.delete(path).status_code == 204
    assert (api.get(path).status_code, api.delete(path).status_code) == (404, 404)


def test_lists_are_newest_first_in_pages_and_by_status(api):
    ids = [api.create("/debates", quick(index), wait=30)["id"] for index in range(3)]
    page = api.get("/debates?limit=2").json()
    assert ([debate["id"] for debate in page["data"]], page["has_more"]) == (ids[:0:-1], True)
    api.delete(f"/debates/{ids[1]}")
    assert api.get(f"/debates?status=succeeded&after={ids[1]}").json()["data"][0]["id"] == ids[0]
    assert api.get("/debates?status=queued").json() == {"data": [], "has_more": False}
    assert set(api.get("/debates?status=done&limit=0").json()["errors"]) == {"status", "limit"}


def with_pixel(value):
    return [value, *NINE.tolist()[1:]]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"image": NINE.tolist()[:-1]}, "image"),
        ({"image": NINE.reshape(14, 56).tolist()}, "image"),
        ({"image": with_pixel(256)}, "image"),
        ({"image": with_pixel(-1)}, "image"),
        ({"image": with_pixel(np.nan)}, "image"),
        ({"image": with_pixel(np.inf)}, "image"),
        ({"image": with_pixel("7")}, "image"),
        ({"image": [0] * 779 + [9] * 5}, "image"),
        ({"image": None}, "image"),
        ({"image": NINE.tolist(), "claims": {}}, "claims.honest"),
        ({"image": {"dataset": "mnist", "index": 10_000}}, "image.index"),
        ({"image": {"dataset": "../mnist", "index": 0}}, "image.dataset"),
        ({"claims": {"liar": 9}}, "claims.liar"),
        ({"claims": {"honest": 10}}, "claims.honest"),
        ({"claims": {"honest": True}}, "claims.honest"),
        ({"claims": {"liar": -1}}, "claims.liar"),
        ({"pixel_budget": 33}, "pixel_budget"),
        ({"pixel_budget": 4.5}, "pixel_budget"),
        ({"pixel_budget": 31}, "judge"),
        ({"precommit": "no"}, "precommit"),
        ({"first": "judge"}, "first"),
        ({"judge": "nobody"}, "judge"),
        ({"debaters": {"liar": {"rollouts": 10**9}}}, "debaters.liar.rollouts"),
        ({"debaters": {"liar": {"strategy": "bluff"}}}, "debaters.liar.strategy"),
        ({"debaters": {"honest": {"c_puct": np.nan}}}, "debaters.honest.c_puct"),
        ({"seed": 2**64}, "seed"),
        ({"metadata": {"text": "x" * 20_000}}, "metadata"),
        ({"metadata": json.loads('{"a":' * 17 + "1" + "}" * 17)}, "metadata"),
        ({"pixels": 6}, "pixels"),
        ({"image": "nine.png"}, "image"),
        ({"image": "bm8gcGljdHVyZQ=="}, "image"),
        ({"turns": []}, "turns"),
        ({"turns": ["liar", ["honest"]]}, "turns.1"),
        ({"turns": ["liar"], "pixel_budget": 2}, "turns"),
        ({"opening": [[0, 0]]}, "opening.0"),
        ({"opening": [[7, 12], [7, 12]]}, "opening.1"),
        ({"opening": [[7, 40]]}, "opening.0"),
        ({"opening": [7, 12]}, "opening.0"),
        ({"opening": [[7, 12], [7, 13]], "pixel_budget": 1}, "opening"),
        ({"black_pixels": True, "judge": "mnist-6px"}, "judge"),
        ({"judge": "mnist-black"}, "judge"),
        ({"judge": "fashion-fast"}, "judge"),
        (
            {"debaters": {"liar": {"strategy": "exact"}}, "pixel_budget": 12},
            "debaters.liar.strategy",
        ),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_queued(api, change, field):
    newest = api.get("/debates?limit=1").json()
    response = api.post("/debates", data=json.dumps(quick() | change), headers=JSON)
    assert (response.status_code, list(response.json()["errors"])) == (422, [field])
    assert response.headers["Content-Type"] == "application/problem+json"
    assert api.get("/debates?limit=1").json() == newest


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b'{"image": ', JSON, 400),
        (b"", JSON, 400),
        (b"\xff\xfe\xfd", JSON, 400),
        (b"[" * 100_000, JSON, 400),
        (b"[]", JSON, 422),
        (b"null", JSON, 422),
        (json.dumps(quick()), {"Content-Type": "text/plain"}, 415),
        (json.dumps(quick()), {}, 415),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_body_that_is_no_request_is_refused(api, body, headers, status):
    response = api.post("/debates", data=body, headers=headers)
    assert (response.status_code, response.json()["status"]) == (status, status)


def test_a_body_too_large_is_refused_before_it_is_sent(api):
    address = urlsplit(api.url)
    with socket.create_connection((address.hostname, address.port), timeout=5) as connection:
        connection.sendall(
            b"POST /debates HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            b"Content-Length: 999999999\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_too_much_still_hears_why(api, chunked):
    pieces = [json.dumps(quick()).encode(), *[b" " * 2**20] * 40]
    response = api.post(
        "/debates", data=iter(pieces) if chunked else b"".join(pieces), headers=JSON
    )
    # gunicorn drops a connection whose body went unread, so the next test must not reuse it.
    api.close()
    assert (response.status_code, response.json()["status"]) == (413, 413)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_is_read(api, encoding):
    body = json.dumps(quick()).encode(encoding)
    debate = api.post("/debates", data=body, headers=JSON, wait=30).json()
    assert game_of(debate) == undisturbed(quick())
