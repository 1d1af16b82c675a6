import hashlib

import numpy as np
import pytest
import safetensors.torch
import torch
from torch.nn import functional

from tests.requests_for import quick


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


LAYERS = ("conv1", "conv2", "dense", "logits")
