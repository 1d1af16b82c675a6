import numba
import numpy as np
import pytest

from judge_models.scoring.fixed_point import (
    COLUMN_STEP,
    add_packed_rows,
    empty_changes,
    pack,
    packing_noise,
    quantize_amounts,
)


@numba.njit
def add_rows(packed, changes, count, target):
    scale = quantize_amounts(changes, count)
    add_packed_rows(packed, changes, count, scale, target)
    return packing_noise(changes, count, scale)


def errors_in_deviations(matrix, amounts):
    packed, changes, count = pack(matrix), empty_changes(len(matrix)), len(amounts)
    changes.indices[:count], changes.amounts[:count] = np.arange(count), amounts
    target = np.zeros(matrix.shape[1], np.float32)
    noise = add_rows(packed, changes, count, target)
    # A rounding that is uniform over one step deviates by the step over the root of twelve.
    return (target - amounts @ matrix[:count]) / (noise * packed.scales / np.sqrt(12))


@pytest.mark.parametrize("count", [1, 15, 16, 17, 400, 3136])
def test_each_third_of_the_columns_has_the_noise_of_its_bits_and_no_bias(count):
    random = np.random.default_rng(count)
    matrix = random.normal(size=(3136, 3 * COLUMN_STEP)).astype(np.float32)
    low, middle, high = np.split(errors_in_deviations(matrix, random.uniform(0.1, 1, count)), 3)
    assert [low.mean(), middle.mean(), high.mean()] == pytest.approx([0, 0, 0], abs=0.2)
    assert [middle.std(), high.std()] == pytest.approx([1, 1], abs=0.15)
    assert 0.4 < low.std() < (0.65 if count <= 400 else 1)


@pytest.mark.parametrize("weight", [1, -1])
@pytest.mark.parametrize("count", [1, 2, 3136])
def test_the_largest_sums_do_not_overflow(weight, count):
    matrix = np.full((3136, COLUMN_STEP), weight, np.float32)
    packed, changes = pack(matrix), empty_changes(len(matrix))
    changes.amounts[:count], target = 1, np.zeros(COLUMN_STEP, np.float32)
    add_rows(packed, changes, count, target)
    assert target == pytest.approx(weight * count, rel=0.1)
