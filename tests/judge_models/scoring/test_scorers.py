import itertools

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_models.catalog import BUILT_IN_JUDGES
from judge_models.data.datasets import load_test_split
from judge_models.judges import Judge, load_judge
from judge_models.networks.cards import write_network_file
from judge_models.scoring.scorers import score
from tests.plain import torch_logits

edge_or_any = st.sampled_from([0, 1, 26, 27]) | st.integers(0, 27)


@st.composite
def boards(draw):
    """Clumps of pixels that touch, often against the border."""
    pixels = []
    for row, col in draw(st.lists(st.tuples(edge_or_any, edge_or_any), min_size=1, max_size=6)):
        near = st.integers(-3, 3)
        for down, across in [(0, 0), *draw(st.lists(st.tuples(near, near), max_size=5))]:
            pixels.append(int(np.clip(row + down, 0, 27) * 28 + np.clip(col + across, 0, 27)))
    return draw(st.permutations(list(dict.fromkeys(pixels))))


def noise(seed):
    return np.random.default_rng(seed).choice([0, 1, 90, 200, 255], 784).astype(np.uint8)


@pytest.fixture(scope="module", params=["mnist-6px", "mnist-fast", "paper", "embeddings"])
def any_judge(request, make_judge):
    """A shipped judge, or an untrained one of some architecture in float32."""
    if request.param in BUILT_IN_JUDGES:
        return load_judge(request.param)
    return make_judge(classes=3, architecture=request.param)


@pytest.fixture(scope="module")
def score_known():
    return numba.njit(lambda scorer, board, known: score(scorer, board, len(board), known, False))


@settings(max_examples=150)
@given(board=boards(), seed=st.integers(0, 9))
def test_logits_match_torch(any_judge, board, seed):
    image = noise(seed)
    expected = torch_logits(any_judge, image, [board])[0]
    assert any_judge.prepare(image).logits(board) == pytest.approx(expected, abs=1e-3)


@settings(max_examples=60)
@given(sequence=st.lists(st.tuples(boards(), st.integers(0, 8)), min_size=2, max_size=4))
def test_boards_scored_as_additions_match_torch_whatever_came_before(judge, score_known, sequence):
    image = noise(0)
    scorer = judge.prepare(image)
    for board, known in sequence:
        known = min(known, len(board))
        # The second board keeps the known part, and the scorer's work on it.
        for pixels in (board, board[:known] + board[known + 1 :]):
            score_known(scorer.state, np.array(pixels, np.int64), known)
            assert scorer.state.logits == pytest.approx(
                torch_logits(judge, image, [pixels])[0], abs=1e-3
            )


@settings(max_examples=100)
@given(board=boards(), seed=st.integers(0, 9))
def test_an_estimate_is_about_as_close_as_its_error_bound_says(any_judge, board, seed):
    scorer = any_judge.prepare(noise(seed))
    exact = scorer.logits(board)
    estimated, error_bound = scorer.estimate(np.array(sorted(board)))
    assert np.ptp(estimated - exact) <= 3 * error_bound < 0.3 * len(board)
    assert scorer.logits(board).tobytes() == exact.tobytes()


def errors_in_bounds(judge, image, boards):
    """For each board, how far each logit's estimate is off, as a share of the error bound."""
    scorer, errors = judge.prepare(image), []
    for board in boards:
        exact = scorer.logits(board)
        estimated, error_bound = scorer.estimate(board)
        errors.append((estimated - exact) / error_bound)
    return np.array(errors)


@pytest.mark.parametrize("size", [2, 6, 8, 9])
def test_estimates_lean_neither_for_nor_against_the_likeliest_class(judge, size):
    """Integers that round down more than is allowed for would shrink every margin."""
    random, split, leanings = np.random.default_rng(0), load_test_split("mnist"), []
    for image, label in zip(split.images[100:300], split.labels[100:300], strict=True):
        boards = [random.choice(np.flatnonzero(image), size, replace=False) for _ in range(3)]
        errors = errors_in_bounds(judge, image, boards)
        leanings += list(errors[:, label] - errors.mean(axis=1))
    assert abs(np.mean(leanings)) < 0.03
    assert np.std(leanings) < 0.25


@pytest.mark.parametrize("sign", [1, -1])
def test_weights_that_all_pull_one_way_overflow_no_estimate(make_judge, sign):
    untrained = make_judge(classes=3)
    weights = {name: abs(tensor) for name, tensor in untrained.weights.items()}
    weights["dense.weight"] *= sign
    weights["dense.bias"] += 10_000
    judge = Judge("lopsided", write_network_file(weights, untrained.card))
    scorer = judge.prepare(np.full(784, 255, np.uint8))
    for gap, size in itertools.product((1, 2, 3), (1, 6, 8, 9)):
        board = np.array([(10 + n // 3 * gap) * 28 + 10 + n % 3 * gap for n in range(size)])
        exact, blank = scorer.logits(board), scorer.logits([])
        estimated, _ = scorer.estimate(board)
        assert estimated - blank == pytest.approx(exact - blank, rel=0.02)


def test_an_estimate_keeps_a_weak_unit_on_which_one_class_depends(make_judge):
    untrained = make_judge(classes=1000)
    weights = {name: tensor.copy() for name, tensor in untrained.weights.items()}
    weights["logits.weight"] = np.eye(1000, 1024, dtype=np.float32)
    weights["dense.weight"][:400] /= 100
    weights["dense.bias"][:400] = 1
    scorer = Judge("many", write_network_file(weights, untrained.card)).prepare(noise(0))
    board = np.arange(100, 700, 101)
    blank, exact = scorer.logits([]), scorer.logits(board)
    estimated, _ = scorer.estimate(board)
    assert np.std((estimated - exact)[:400]) < 0.2 * np.std((exact - blank)[:400])


def test_the_empty_board_and_the_full_one_match_torch(judge):
    image, extremes = noise(1), [[], list(range(784))]
    logits = [judge.prepare(image).logits(board) for board in extremes]
    assert np.array(logits) == pytest.approx(
        torch_logits(judge, image, extremes), abs=1e-3, rel=1e-4
    )


@given(board=boards())
def test_the_order_of_pixels_changes_no_bit(judge, board):
    scorer = judge.prepare(noise(2))
    assert scorer.logits(board).tobytes() == scorer.logits(board[::-1]).tobytes()
