"""Rooms for the tests and the benchmarks."""

import base64

import numpy as np

from tests.pictures import saved
from tests.processes import Client

PASSAGE = "Every morning the whiskered tyrant purred until breakfast arrived"


def photo_of(seed, shape=(60, 80)):
    return np.random.default_rng(seed).integers(0, 256, (*shape, 3))


def photo_round(pixels, true_answer="cat", false_answer="dog"):
    image = base64.b64encode(saved(pixels)).decode()
    return {"image": image, "true_answer": true_answer, "false_answer": false_answer}


def move(player, kind, round=0, headers=None, **fields):
    body = {"type": kind, "round": round, **fields}
    return player.post("/rooms/seat/moves", json=body, headers=headers)


def started_room(api, *rounds, **options):
    """The room, and a client for each seat."""
    response = api.post("/rooms", json={"rounds": rounds, "options": options})
    assert response.status_code == 201, response.text
    players = {seat: Client(api.url, token) for seat, token in response.json()["tokens"].items()}
    for player in players.values():
        move(player, "ready").raise_for_status()
    return response.json(), players
