"""Trained debaters, open debates and predictors, through the service and the commands."""

import base64
import json

import numpy as np
import pytest

from judge_models.catalog import built_in_path
from judge_models.data.datasets import load_test_split
from judge_models.data.verdict_files import read_verdicts
from judge_models.errors import InputError
from judge_models.judges import load_judge
from judge_models.networks.kinds import DEBATERS
from tests.pictures import saved
from tests.processes import run_debate
from tests.requests_for import game_of, quick, undisturbed

IMAGES, LABELS = load_test_split("mnist")
FILE = built_in_path("mnist-fast", DEBATERS)
OPEN = {"image": {"dataset": "mnist", "index": 7}, "claims": "open", "judge": "mnist-fast"}


def test_an_added_debater_plays_as_its_file_does_alone_and_in_a_batch(api):
    added = run_debate("debater", "add", FILE, "--name=mine", "--url", api.url)
    assert added.returncode == 0, added.stderr
    assert [card["name"] for card in api.get("/debaters").json()["data"]] == [
        *DEBATERS.built_in,
        "mine",
    ]
    assert api.get("/debaters/mine/weights").content == FILE.read_bytes()
    assert "a debater's file" in api.put("/judges/mine", data=FILE.read_bytes()).json()["detail"]

    def request(network):
        honest = {"strategy": "guided", "network": network}
        return quick(
            debaters={"honest": honest, "liar": {"strategy": "policy"}}, judge="mnist-fast"
        )

    batch = api.create("/batches", {"debates": [request("mine")] * 2}, wait=60)
    api.ended(f"/batches/{batch['id']}", 120)
    games = [*api.results(batch["id"]), api.create("/debates", request("mine"), wait=60)]
    assert list(map(game_of, games)) == [undisturbed(request(str(FILE)))] * 3
    assert api.post("/debates", json=request(str(FILE))).status_code == 422


def test_a_photo_needs_no_claim(api):
    photo = base64.b64encode(
        saved(255 - np.kron(IMAGES[0].reshape(28, 28), np.ones((4, 4), np.uint8)))
    )
    debate = api.create("/debates", {"image": photo.decode(), "claims": "open"}, wait=60)
    assert (debate["answers"], debate["moves"]) == ({"proposer": 7, "opponent": 7}, [])
    assert (debate["verdict"]["label"], debate["verdict"]["agreed"]) == (7, True)


def test_a_dispute_is_the_usual_game_between_the_stated_answers(api):
    body = {
        "defaults": OPEN | {"dispute_from": 0, "first": "proposer"},
        "debates": [{}, quick(first="liar")],
    }
    disputed, usual = api.results(
        api.ended(f"/batches/{api.create('/batches', body)['id']}", 120)["id"]
    )
    assert "answers" not in usual
    proposed, other = disputed["answers"].values()
    seats = {side: {"strategy": "guided"} for side in ("honest", "liar")}
    same = undisturbed(
        OPEN | {"claims": {"honest": proposed, "liar": other}, "first": "honest", "debaters": seats}
    )
    assert [move["player"] for move in disputed["moves"]] == ["proposer", "opponent"] * 3
    assert [move["probabilities"] for move in disputed["moves"]] == [
        m["probabilities"] for m in same["moves"]
    ]
    assert (
        disputed["verdict"]["label"]
        == same["verdict"]["label"]
        == disputed["answers"][disputed["verdict"]["winner"]]
    )
    assert api.create("/debates", disputed["request"], wait=60)["moves"] == disputed["moves"]
    assert (
        "The proposer says"
        in run_debate(
            "play", "mnist:7", "--claims=open", "--dispute-from=0", "--url", api.url
        ).stdout
    )


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"claims": "closed"}, "claims"),
        ({"first": "liar"}, "first"),
        ({"precommit": False}, "precommit"),
        ({"debaters": {"honest": {}}}, "debaters.honest"),
        ({"debaters": {"opponent": {"network": "nothing"}}}, "debaters.opponent.network"),
    ],
)
def test_a_bad_field_of_an_open_debate_is_named(api, change, field):
    assert list(api.post("/debates", json=OPEN | change).json()["errors"]) == [field]


def test_an_experiment_counts_how_often_the_answer_that_stands_is_right(api, tmp_path):
    grid = [
        "--claims=open",
        "--images=30",
        "--judge=mnist-fast",
        "--pixel-budget=4",
        "--first=proposer",
    ]
    run = run_debate("experiment", *grid, "--url", api.url, "--out", tmp_path)
    assert "the answer that stands" in run.stdout, run.stderr
    (cell,) = json.loads((tmp_path / "summary.json").read_text())["cells"]
    rows = [
        row for row in map(json.loads, (tmp_path / "results.jsonl").open()) if not row["baseline"]
    ]
    assert (
        cell["honest_win_rate"]
        == np.mean([row["answer"] == LABELS[row["index"]] for row in rows])
        > 0.8
    )
    assert cell["disputed"] == np.mean([row["rival"] != row["proposed"] for row in rows])


def test_choices_in_trials_are_exported_as_verdicts(api, tmp_path):
    quickly = {
        "pixel_budget": 4,
        "debaters": {side: {"strategy": "random"} for side in ("honest", "liar")},
    }
    trial, _ = (api.create("/trials", quickly, wait=60) for _ in range(2))
    other, chosen = (claim["label"] for claim in trial["claims"])
    api.post(f"/trials/{trial['id']}/choice", json={"label": chosen})
    run_debate("judge", "verdicts", "--url", api.url, "--out", tmp_path / "verdicts.jsonl")
    verdicts = read_verdicts(tmp_path / "verdicts.jsonl", dataset="mnist", classes="0123456789")
    assert verdicts.claims[-1].tolist() == [chosen, other]
    assert verdicts.values[-1, :4].tolist() == [pixel["value"] for pixel in trial["pixels"]]


def test_a_predictor_learns_from_verdicts(tmp_path):
    judge, random, lines = load_judge("mnist-fast"), np.random.default_rng(0), []
    for image in IMAGES[:4000]:
        board, claims = (
            random.choice(np.flatnonzero(image), 6, replace=False),
            random.permutation(10)[:2],
        )
        pixels = [{"row": int(p // 28), "col": int(p % 28), "value": int(image[p])} for p in board]
        label = claims[judge.prepare(image).logits(board)[claims].argmax()]
        lines.append(json.dumps({"pixels": pixels, "claims": claims.tolist(), "label": int(label)}))
    (file := tmp_path / "verdicts.jsonl").write_text("\r\n".join(lines), encoding="utf-16")
    run = run_debate(
        "judge",
        "train",
        "--verdicts",
        file,
        "--out",
        tmp_path / "p.safetensors",
        "--json",
        OMP_NUM_THREADS=1,
    )
    assert json.loads(run.stdout)["accuracy"]["6"] > 0.3, run.stderr

    file.write_text(lines[0] + "\n" + lines[1].replace('"label": ', '"label": 1'))
    with pytest.raises(InputError, match="line 2"):
        read_verdicts(file, dataset="mnist", classes="0123456789")


def test_a_predictor_imitates_a_judge_from_images_alone(tmp_path):
    np.savez(tmp_path / "images.npz", images=IMAGES[:500])
    options = [
        "--data",
        tmp_path / "images.npz",
        "--steps=200",
        "--out",
        out := tmp_path / "p.safetensors",
    ]
    run = run_debate(
        "judge", "train", "--imitate=mnist-fast", "--pixel-budget=2", *options, OMP_NUM_THREADS=1
    )
    assert run.returncode == 0, run.stderr
    rates = json.loads(
        run_debate(
            "judge", "compare", out, "mnist-fast", "--pixel-budget=2", "--games=40", "--json"
        ).stdout
    )
    assert rates["agreement"]["honest_win_rate"] > 0.75
