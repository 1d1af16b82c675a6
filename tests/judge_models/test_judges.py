import dataclasses
import gc
import pickle
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import pytest
import safetensors.numpy

from judge_models import judges
from judge_models.catalog import built_in_card, built_in_path
from judge_models.data.datasets import load_test_split
from judge_models.judges import Judge, cached_network, load_judge
from judge_models.networks.cards import NetworkCard
from judge_models.scoring.compiling import CACHE_LINE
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
    judge = load_judge(name)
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


@pytest.fixture
def empty_cache():
    """Puts the loaded judges back afterwards, so that other tests need not load them again."""
    loaded = dict(judges._cached.cache)
    judges._cached.cache_clear()
    yield
    judges._cached.cache_clear()
    judges._cached.cache.update(loaded)


def test_the_cache_holds_the_sixteen_most_recently_used(empty_cache):
    loads = []
    for key in "abcdefghijklmnop" + "aqab":
        cached_network(key, lambda key=key: loads.append(key))
    assert "".join(loads) == "abcdefghijklmnop" + "qb"


def test_threads_that_want_one_judge_share_one_load(empty_cache):
    loads = []

    def load():
        loads.append(object())
        time.sleep(0.1)
        return loads[-1]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cached_network, "aaaa", [load] * 4)) == loads * 4


def test_a_slow_load_holds_up_no_other_judge(empty_cache):
    both_loading = threading.Barrier(2, timeout=10)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(cached_network, "ab", [both_loading.wait] * 2)) == [0, 1]


def test_a_load_that_fails_is_tried_again(empty_cache):
    with pytest.raises(ZeroDivisionError):
        cached_network("a", lambda: 1 / 0)
    assert cached_network("a", lambda: "judge") == "judge"


def test_a_judge_dropped_from_the_cache_is_freed_once_no_card_needs_it(empty_cache):
    card = load_judge("mnist-fast").card
    judge = weakref.ref(card.loaded)
    gc.disable()
    try:
        for key in "abcdefghijklmnop":
            cached_network(key, object)
        assert judge() is not None
        del card
        assert judge() is None
    finally:
        gc.enable()


def test_a_card_knows_its_judge_and_is_otherwise_the_plain_card(judge):
    card, plain = judge.card, built_in_card("mnist-6px")
    assert (card.loaded, plain.loaded) == (judge, None)
    assert card == plain
    for write in (repr, dataclasses.asdict, msgspec.json.encode, msgspec.msgpack.encode):
        assert write(card) == write(plain)
    assert msgspec.json.decode(msgspec.json.encode(card), type=NetworkCard).loaded is None


@pytest.mark.parametrize("name", ["mnist-6px", "mnist-fast"])
def test_a_pickled_card_brings_a_judge_that_scores_alike_from_aligned_arrays(name):
    content = built_in_path(name).read_bytes()
    judge = Judge("renamed", content)
    pickled = pickle.dumps(judge.card)
    assert len(pickled) < len(content) + 2000
    card = pickle.loads(pickled)
    assert card == card.loaded.card == judge.card

    image, board = load_test_split("mnist").images[0], [203, 230, 400]
    scorer = card.loaded.prepare(image)
    assert scorer.logits(board).tobytes() == judge.prepare(image).logits(board).tobytes()
    arrays = [part for part in scorer.state.weights if isinstance(part, np.ndarray) and part.size]
    assert {array.ctypes.data % CACHE_LINE for array in arrays} == {0}
