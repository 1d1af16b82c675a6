import json
from pathlib import Path

import pytest

from tests.golden.record import JUDGES, essentials
from tests.requests_for import undisturbed

GAMES = list(map(json.loads, Path(__file__).with_name("games.jsonl").read_text().splitlines()))


def assert_is_golden(game, golden):
    played = essentials(game)
    assert (played["moves"], played["lies"]) == (golden["moves"], golden["lies"]), golden["request"]
    # A margin's last bits vary with the processor.
    assert played["verdict"] == pytest.approx(golden["verdict"], abs=1e-3), golden["request"]


@pytest.mark.parametrize("judge", [*JUDGES, None])
def test_the_released_games_are_played_alike(judge):
    games = [game for game in GAMES if game["request"].get("judge") == judge]
    assert games
    for golden in games:
        assert_is_golden(undisturbed(golden["request"]), golden)


def test_a_service_plays_them_alike(api):
    batch = api.create("/batches", {"debates": [game["request"] for game in GAMES]}, wait=60)
    api.ended(f"/batches/{batch['id']}")
    for game, golden in zip(api.results(batch["id"]), GAMES, strict=True):
        assert_is_golden(game, golden)
