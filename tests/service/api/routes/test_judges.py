import base64
import hashlib
import json

import numpy as np
import pytest
import safetensors.torch
import torch
from torch.nn import functional

from judge_models.catalog import built_in_path
from judge_models.data.datasets import load_test_image, load_test_split
from judge_models.judges import Judge
from judge_models.networks.torch_networks import PaperNetwork
from tests.pictures import saved
from tests.plain import torch_logits
from tests.processes import run_debate
from tests.requests_for import quick

LAYERS = ("conv1", "conv2", "dense", "logits")
BOARDS = [[], [[7, 12]], [[0, 0], [13, 16], [13, 17]]]


def test_judges_are_listed_with_their_accuracy(api):
    judges = {judge["name"]: judge for judge in api.get("/judges").json()["data"]}
    assert judges["mnist-4px"] == api.get("/judges/mnist-4px").json()
    assert judges["mnist-4px"]["accuracy"]["4"] > 0.477
    assert judges["mnist-6px"]["pixel_budgets"] == [6]
    assert api.get("/judges/nobody/weights").status_code == 404


def test_anyone_can_check_a_verdict_with_the_weights_and_torch_alone(api):
    debate = api.create("/debates", quick(), wait=30)
    content = api.get(f"/judges/{debate['judge']['name']}/weights").content
    assert hashlib.sha256(content).hexdigest() == debate["judge"]["sha256"]

    weights = {name: tensor.float() for name, tensor in safetensors.torch.load(content).items()}
    layer = {name: (weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in LAYERS}
    x = torch.zeros(1, 2, 28, 28)
    for move in debate["moves"]:
        x[0, :, move["row"], move["col"]] = torch.tensor([1, move["value"] / 255])
    for name in ("conv1", "conv2"):
        x = functional.max_pool2d(functional.conv2d(x, *layer[name], padding=2).relu(), 2)
    x = functional.linear(functional.linear(x.flatten(), *layer["dense"]).relu(), *layer["logits"])
    assert debate["verdict"]["logits"] == pytest.approx(np.array(x.tolist()), abs=1e-4)


def test_a_bare_file_becomes_a_judge_that_scores_and_never_changes(api):
    torch.manual_seed(0)
    content = safetensors.torch.save(PaperNetwork(10).bfloat16().state_dict())
    added = api.put("/judges/bare", data=content)
    assert (added.status_code, added.json()["architecture"]) == (201, "paper")
    assert api.put("/judges/bare", data=content).status_code == 200
    assert api.get("/judges/bare/weights").content == content
    assert api.get("/judges").json()["data"][-1] == added.json()
    for name in ("bare", "mnist-6px"):
        other = built_in_path("mnist-fast").read_bytes()
        assert api.put(f"/judges/{name}", data=other).status_code == 409
    assert list(api.put("/judges/a b", data=content).json()["errors"]) == ["name"]
    assert list(api.put("/judges/cut", data=content[:-9]).json()["errors"]) == ["weights"]

    scores = api.post("/judges/bare/scores", json={"image": quick()["image"], "boards": BOARDS})
    pixels = [[row * 28 + col for row, col in board] for board in BOARDS]
    expected = torch_logits(Judge("bare", content), load_test_image("mnist", 7)[0], pixels)
    assert np.array(scores.json()["logits"]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("boards", "field"),
    [([], "boards"), ([[7, 12]], "boards.0.0"), ([[], [[1, 1], [1, 1]]], "boards.1.1")],
)
def test_a_bad_board_is_named(api, boards, field):
    body = {"image": quick()["image"], "boards": boards}
    assert list(api.post("/judges/mnist-fast/scores", json=body).json()["errors"]) == [field]


def test_a_judge_trained_from_a_folder_plays_on_a_worker_with_no_disk_in_common(cluster, tmp_path):
    images, labels = load_test_split("mnist")
    for label, name in ((0, "ring"), (1, "stick"), (7, "hook")):
        (tmp_path / "shapes" / name).mkdir(parents=True)
        for index in np.flatnonzero(labels == label)[:150]:
            picture = saved(255 - images[index].reshape(28, 28))
            (tmp_path / "shapes" / name / f"{index}.png").write_bytes(picture)
    options = [
        "--architecture=embeddings",
        "--data=shapes",
        "--steps=80",
        "--out=shapes.safetensors",
    ]
    card = json.loads(run_debate("judge", "train", *options, "--json", cwd=tmp_path).stdout)
    assert (card["classes"], card["dataset"]) == (["hook", "ring", "stick"], "custom")
    assert card["accuracy"]["6"] > 0.7

    cluster.start_redis()
    server = cluster.start_api(DEBATE_API_KEYS="mine,theirs")
    api, stranger = server.client("mine"), server.client("theirs")
    run_debate(
        "judge", "add", "shapes.safetensors", "--url", api.url, cwd=tmp_path, DEBATE_API_KEY="mine"
    )
    judge = Judge.from_file(tmp_path / "shapes.safetensors")
    # From here on the weights exist only in the store, so no worker can find them on a disk.
    (tmp_path / "shapes.safetensors").unlink()
    request = quick(image=base64.b64encode(picture).decode(), judge="shapes", claims={"honest": 0})
    assert stranger.get("/judges/shapes").status_code == 404
    assert list(stranger.post("/debates", json=request).json()["errors"]) == ["judge"]
    scoring = {"image": request["image"], "boards": BOARDS}
    assert api.post("/judges/shapes/scores", json=scoring).status_code == 503

    cluster.start_worker()
    debate = api.when_ready().create("/debates", request, wait=60)
    assert (debate["verdict"]["label_name"], len(debate["lies"])) == ("hook", 2)
    board = [move["row"] * 28 + move["col"] for move in debate["moves"]]
    expected = torch_logits(judge, images[index], [board])[0]
    assert debate["verdict"]["logits"] == pytest.approx(expected, abs=1e-4)
