"""Results a page at a time, and the Python client that reads them."""

import json

import numpy as np
import pytest

from judge_models.data.datasets import load_test_split
from judge_models.errors import InputError
from service.client import Client
from tests.processes import run_debate
from tests.requests_for import endless, game_of, quick, undisturbed


def all_pages(api, path):
    pages = [api.get(path).json()]
    while pages[-1]["has_more"]:
        pages.append(api.get(f"{path}&after={pages[-1]['data'][-1]['id']}").json())
    return [item for page in pages for item in page["data"]]


def test_the_client_plays_submits_and_reads(api):
    client, image = Client(api.url), load_test_split("mnist").images[7].reshape(28, 28)
    assert game_of(client.play(**quick(image=image, seed=np.int64(7)))) == undisturbed(quick())
    debates = ({"custom_id": str(n), "below": 100 + n} for n in range(130))
    batch = client.submit(debates, defaults={"game": "primes"})
    assert [one["custom_id"] for one in client.results(batch["id"])] == list(map(str, range(130)))
    with pytest.raises(InputError, match=r"claims\.liar"):
        client.play(**quick(claims={"liar": 99}))


def test_a_running_batch_is_paged_by_status(api):
    path = f"/batches/{api.create('/batches', {'debates': [quick()] * 3 + [endless()]})['id']}"
    running = api.until(
        f"{path}/debates?status=running",
        lambda page: [one["id"][-2:] for one in page["data"]] == ["-3"],
    )
    api.post(f"{path}/cancel")
    assert [one["id"] for one in all_pages(api, f"{path}/debates?status=canceled")][-1:] == [
        running["data"][0]["id"]
    ]
    assert all_pages(api, f"{path}/debates?limit=3") == api.results(path.rpartition("/")[2])
    assert api.get(f"{path}/debates?after={'0' * 32}-1").status_code == 422


def test_an_experiments_games_are_paged_replayed_and_compared(api, tmp_path):
    grid = ["--images=12", "--judge=mnist-fast", "--pixel-budget=2", "--first=liar", "--precommit"]
    run = run_debate(
        "experiment",
        *grid,
        "--strategy=greedy,exact",
        "--url",
        api.url,
        "--out",
        tmp_path,
        "--json",
    )
    summary = json.loads(run.stdout)
    games = all_pages(api, f"/experiments/{summary['id']}/games?limit=100")
    exported = list(map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines()))
    assert [game | {"id": None} for game in games] == [{"id": None, **game} for game in exported]

    game = next(game for game in games if game["proven"])
    opening = [divmod(move, 28) for move in game["moves"]]
    request = {
        "image": {"dataset": "mnist", "index": game["index"]},
        "claims": {"liar": game["rival"]},
    }
    replayed = undisturbed(request | {"pixel_budget": 2, "judge": "mnist-fast", "opening": opening})
    assert replayed["verdict"]["margin"] == game["margin"]

    (row,) = json.loads(run_debate("compare", tmp_path, tmp_path, "--json").stdout)["data"]
    greedy, exact = (cell["honest_win_rate"] for cell in summary["cells"])
    assert (row["a_rate"], row["b_rate"], row["paired"]) == (
        pytest.approx(exact),
        pytest.approx(greedy),
        12,
    )


def test_commands_count_wins_and_list_and_cancel_jobs(api, tmp_path):
    claims = ({"game": "primes", "below": 10, "claim": claim} for claim in (4, 4, 4, 5))
    (file := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, claims)))
    run = run_debate("submit", file, "--url", api.url, "--out", tmp_path / "out.jsonl")
    assert "claimant won 3, or 75.0%." in run.stdout

    batch = api.create("/batches", {"debates": [endless()]})["id"]
    assert batch in run_debate("jobs", "list", "batches", "--limit=1", "--url", api.url).stdout
    assert "canceled" in run_debate("jobs", "cancel", "batches", batch, "--url", api.url).stdout
