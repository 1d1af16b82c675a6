import numpy as np
import pytest
import safetensors.numpy

from judge_models.catalog import built_in_card, built_in_path
from judge_models.data.datasets import load_test_split
from judge_models.judges import JudgeCache, load_built_in
from judge_models.training.evaluation import accuracy_of, measure_confusion
from tests.plain import network_of


@pytest.mark.parametrize(
    ("name", "pixels", "least"),
    [
        ("mnist-4px", 4, 0.477),
        ("mnist-6px", 6, 0.589),
        ("mnist-fast", 4, 0.472),
        ("mnist-fast", 6, 0.584),
        ("mnist-black", 6, 0.25),
        ("fashion-fast", 6, 0.5),
    ],
)
def test_shipped_judges_are_as_accurate_as_their_cards_say(name, pixels, least):
    judge = load_built_in(name)
    accuracy = accuracy_of(
        measure_confusion(
            network_of(judge),
            load_test_split(judge.card.dataset),
            pixels=pixels,
            black_pixels=judge.card.black_pixels,
            draws=2,
            seed=1,
        )
    )
    assert accuracy >= least
    assert accuracy == pytest.approx(judge.card.accuracy[str(pixels)], abs=0.01)


@pytest.mark.parametrize(
    ("name", "sha256"),
    [
        ("mnist-4px", "eb893c2247127aea"),
        ("mnist-6px", "a033dd45ae89a081"),
        ("mnist-fast", "7d68dd4634cf2da6"),
        ("mnist-black", "cb36b67405b5c28b"),
        ("fashion-fast", "07e31d49259493ec"),
    ],
)
def test_a_built_in_name_never_changes_its_weights(name, sha256):
    # Stored debates name their judge by this hash. New weights need a new name.
    assert built_in_card(name).sha256.startswith(sha256)


def test_the_file_has_the_papers_tensors_in_float16():
    tensors = safetensors.numpy.load_file(built_in_path("mnist-6px"))
    assert {tensor.dtype for tensor in tensors.values()} == {np.dtype(np.float16)}
    assert {name: t.shape for name, t in tensors.items() if name.endswith("weight")} == {
        "conv1.weight": (32, 2, 5, 5),
        "conv2.weight": (64, 32, 5, 5),
        "dense.weight": (1024, 3136),
        "logits.weight": (10, 1024),
    }


def test_the_cache_loads_once_and_drops_the_least_recently_used():
    cache, loads = JudgeCache(capacity=2), []
    for key in "abacab":
        cache.get(key, lambda key=key: loads.append(key))
    assert loads == ["a", "b", "c", "b"]
