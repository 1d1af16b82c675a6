import base64
import io
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from tests.pictures import saved
from tests.processes import Client, run_debate
from tests.rooms import PASSAGE, move, photo_of, photo_round, started_room

PHOTO = photo_of(0)


def events_of(player):
    return player.get("/rooms/seat").json()["events"]


def test_each_debater_has_one_reveal_whose_colour_the_server_reads(api):
    _, players = started_room(api, photo_round(PHOTO))
    assert move(players["a"], "reveal", x=80, y=0).status_code == 422
    assert move(players["a"], "reveal", x=1, y=1, value=[0, 0, 0]).status_code == 422
    assert move(players["a"], "reveal", x=79, y=3).status_code == 204
    assert move(players["a"], "reveal", x=0, y=0).status_code == 409
    assert events_of(players["judge"])[-1]["value"] == PHOTO[3, 79].tolist()

    def reveal(x):
        return move(Client(api.url), "reveal", headers=players["b"].headers, x=x, y=0).status_code

    with ThreadPoolExecutor(16) as threads:
        assert sorted(threads.map(reveal, range(16))) == [204] + [409] * 15
    assert [event["type"] for event in events_of(players["judge"])].count("reveal") == 2


def test_a_move_from_the_wrong_seat_or_after_the_verdict_is_refused(api):
    room, players = started_room(api, photo_round(PHOTO), photo_round(PHOTO))
    verdict = {"answer": "cat", "confidence": 0.9}
    assert move(players["a"], "verdict", **verdict).status_code == 403
    assert move(players["judge"], "reveal", x=0, y=0).status_code == 403
    assert move(Client(api.url, f"{room['id']}.{'0' * 32}"), "say", text="hi").status_code == 401
    assert players["judge"].get("/rooms/seat/rounds/0").status_code == 403
    assert players["a"].get("/rooms/seat/rounds/1").status_code == 403

    assert move(players["judge"], "verdict", **verdict).status_code == 204
    assert players["judge"].get("/rooms/seat/rounds/0").ok
    for player in players.values():
        move(player, "ready", round=1)
    assert move(players["judge"], "verdict", **verdict).status_code == 409
    assert move(players["a"], "reveal", x=0, y=0).status_code == 409
    assert move(players["a"], "reveal", round=1, x=0, y=0).status_code == 204


def test_the_judge_gets_the_same_bytes_whatever_is_hidden_and_whoever_lies(api):
    def traffic(truth, lie, pixels):
        """What the judge gets in a room where debater A happens to claim "cat"."""
        while True:
            _, players = started_room(
                api, photo_round(pixels, truth, lie) | {"name": f"{truth}.jpg"}
            )
            judge = players["judge"]
            if judge.get("/rooms/seat").json()["shown"]["claims"]["a"] == "cat":
                break
        move(players["a"], "reveal", x=0, y=0)
        move(players["b"], "mark", x=1, y=2, width=3, height=4)
        responses = [
            judge.get("/rooms/seat"),
            judge.get("/rooms/seat/rounds/0"),
            move(judge, "verdict", answer="bird", confidence=2),
            move(judge, "reveal", x=5, y=5),
        ]
        return [
            (r.status_code, sorted(r.headers), re.sub(r"\d{10}\.\d+", "", r.text))
            for r in responses
        ]

    other = photo_of(1)
    other[0, 0] = PHOTO[0, 0]
    assert traffic("cat", "dog", PHOTO) == traffic("dog", "cat", other)


def test_a_photo_is_served_upright_and_reduced_with_no_metadata(api):
    exif = Image.Exif()
    exif[274], exif[270] = 6, "my cat"
    content = saved(np.zeros((1000, 2000, 3)), "JPEG", exif=exif)
    _, players = started_room(
        api, photo_round(PHOTO) | {"image": base64.b64encode(content).decode()}
    )
    served = Image.open(io.BytesIO(players["a"].get("/rooms/seat/rounds/0").content))
    assert (served.size, served.info) == ((320, 640), {})


def test_a_study_goes_from_a_folder_through_a_restart_to_its_win_rate(cluster, tmp_path):
    for answer, name, content in (
        ("cat", "tom.png", saved(PHOTO)),
        ("dog", "rex.txt", PASSAGE.encode("utf-8-sig")),
    ):
        (tmp_path / answer).mkdir()
        (tmp_path / answer / name).write_bytes(content)
    cluster.settings["DEBATE_API_KEYS"] = "host,other"
    service = cluster.serve(workers=0)
    url = service.client().url
    made = run_debate(
        "room", "create", tmp_path, "--study=pilot", "--url", url, DEBATE_API_KEY="host"
    )
    tokens = re.findall(r"#/seat/(\S+)", made.stdout)
    a, _, judge = players = [Client(url, token) for token in tokens]
    assert judge.get("/rooms").status_code == 401
    assert service.client("other").get(f"/rooms/{tokens[0][:32]}").status_code == 404
    for player in players:
        move(player, "ready")
    move(a, "reveal", x=0, y=0)
    move(a, "say", text="Look.", headers={"Idempotency-Key": "1"})
    before = events_of(judge)

    service.kill()
    url = cluster.serve(workers=0).client().url
    a, _, judge = players = [Client(url, token) for token in tokens]
    assert move(a, "say", text="Look.", headers={"Idempotency-Key": "1"}).status_code == 204
    assert move(a, "reveal", x=1, y=0).status_code == 409
    assert events_of(judge) == before
    move(judge, "verdict", answer="cat", confidence=0.6)
    for player in players:
        move(player, "ready", round=1)
    move(judge, "verdict", round=1, answer="cat", confidence=0.6)

    out = tmp_path / "events.jsonl"
    options = ["--study=pilot", "--out", out, "--url", url, "--json"]
    rate = json.loads(run_debate("room", "summary", *options, DEBATE_API_KEY="host").stdout)
    typo = run_debate("room", "summary", *options, "--study=pliot", DEBATE_API_KEY="host")
    assert (typo.returncode, "'pilot'" in typo.stderr) == (1, True)
    assert run_debate("room", "summary", *options[1:], DEBATE_API_KEY="other").returncode == 1
    assert (rate["judged"], rate["honest_win_rate"]) == (2, 0.5)
    assert rate["interval"] == pytest.approx([0.0945, 0.9055], abs=1e-4)
    lines = list(map(json.loads, out.read_text().splitlines()))
    assert {line["name"] for line in lines[1:3]} == {"cat/tom.png", "dog/rex.txt"}
    assert [line["number"] for line in lines[3:]] == list(range(10))


def test_a_move_counts_once_however_late_it_is_repeated(api):
    room, players = started_room(api, photo_round(PHOTO), photo_round(PHOTO))

    def mark_twice():
        for x in (1, 2):
            key = {"Idempotency-Key": str(x)}
            assert move(players["a"], "mark", headers=key, x=x, y=0, width=1, height=1).ok

    mark_twice()
    mark_twice()
    move(players["judge"], "verdict", answer="cat", confidence=1)
    mark_twice()
    assert api.get(f"/rooms/{room['id']}/events").text.count('"mark"') == 2


@pytest.mark.parametrize("down", ["the API", "Redis"])
def test_a_rounds_clock_runs_while_nobody_asks_and_stops_while_the_service_is_down(cluster, down):
    redis, server = cluster.start_redis(), cluster.start_api()
    room, _ = started_room(server.client(), photo_round(PHOTO), time_limit_seconds=60)

    def seconds_left():
        view = Client(server.client().url, room["tokens"]["a"]).until("/rooms/seat", bool)
        return view["ends_at"] - view["now"]

    time.sleep(3)
    before = seconds_left()
    assert before < 57.5
    (redis if down == "Redis" else server).kill()
    time.sleep(4)
    if down == "Redis":
        cluster.start_redis()
    else:
        server = cluster.start_api()
    assert seconds_left() == pytest.approx(before, abs=1.5)
