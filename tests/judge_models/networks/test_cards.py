import json

import numpy as np
import pytest
import safetensors.numpy

from judge_models.catalog import built_in_path
from judge_models.errors import InputError
from judge_models.networks.cards import read_network_file

TENSORS = safetensors.numpy.load_file(built_in_path("mnist-fast"))


def file(changes=(), **card):
    tensors = {name: t for name, t in (TENSORS | dict(changes)).items() if t is not None}
    return safetensors.numpy.save(tensors, {"judge": json.dumps({"format": 1} | card)})


def test_a_file_with_no_card_is_a_judge_of_mnist():
    card, _ = read_network_file("bare", safetensors.numpy.save(TENSORS, {"format": "pt"}))
    assert (card.architecture, card.dataset, card.classes[9]) == ("embeddings", "mnist", "9")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a whole safetensors"),
        (b"PK\x03\x04 what torch.save writes", "safetensors.torch.save_file"),
        (file({"dense.bias": None, "fc.bias": np.zeros(64)}), "Missing: ..dense.bias.*fc.bias"),
        (file({"dense.weight": np.zeros((256, 64))}), r"dense.weight has the shape \(256, 64\)"),
        (file({"dense.bias": np.full(64, np.nan)}), "dense.bias has a value that is not finite"),
        (file({"dense.bias": np.full(64, 1e300)}), "dense.bias has a value"),
        (file({"dense.bias": np.zeros(64, np.int8)}), "must hold floats"),
        (file({"logits.bias": np.zeros(1)}), "2 to 1000 classes"),
        (file({"module.dense.bias": np.zeros(64)}), "a tensor twice"),
        (file(classes=["a", "b"]), "10 classes"),
        (file(classes=["\x1b[2J"] * 10), "classes"),
        (file(accuracy={"6": float("nan")}), "accuracy"),
        (file(name="other"), "name"),
        (file(format=2), "format 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_a_judge_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_network_file("bad", content)


@pytest.mark.parametrize("prefix", ["_orig_mod.", "module.", "_orig_mod.module."])
def test_the_prefixes_that_torch_adds_are_ignored(prefix):
    content = safetensors.numpy.save({prefix + name: tensor for name, tensor in TENSORS.items()})
    _, weights = read_network_file("wrapped", content)
    assert weights.keys() == TENSORS.keys()
    assert np.array_equal(weights["dense.weight"], TENSORS["dense.weight"])
