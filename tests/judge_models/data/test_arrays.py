import numpy as np
import pytest
import torch

from judge_models.data.arrays import image_from_array, images_from_array
from judge_models.data.datasets import load_test_image, load_test_split
from judge_models.errors import InputError

DIGIT = load_test_image("mnist", 7)[0]
SQUARE = DIGIT.reshape(28, 28)


@pytest.mark.parametrize(
    "form",
    [
        DIGIT.tolist(),
        SQUARE.tolist(),
        SQUARE.astype(float).tolist(),
        (SQUARE / 255).tolist(),
        (SQUARE / 255).round(4).tolist(),
        (SQUARE.astype(np.float32) / 255 * 255).tolist(),
        SQUARE,
        list(SQUARE),
        SQUARE[..., None].tolist(),
        torch.tensor(SQUARE)[None] / 255,
    ],
)
def test_every_usual_form_gives_the_same_image(form):
    assert np.array_equal(image_from_array(form)[0], DIGIT)


def test_zeros_and_ones_are_black_and_white_and_a_note_says_so():
    image, notes = image_from_array((DIGIT > 0).astype(int).tolist())
    assert np.array_equal(image, (DIGIT > 0) * 255)
    assert notes == ("scaled from 0-1 to 0-255",)
    assert image_from_array(DIGIT.tolist())[1] == ()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (DIGIT[:-1].tolist(), "784 flat"),
        ([*SQUARE.tolist()[:27], [0] * 27], "784 flat"),
        (np.zeros((28, 28, 3)), "shape"),
        (((DIGIT / 255 - 0.1307) / 0.3081).tolist(), "normalised"),
        ((255 - DIGIT).tolist(), "inverted"),
        ((1 - DIGIT / 255).tolist(), "inverted"),
        (np.where(DIGIT, DIGIT, 100), "grey background"),
        *(
            ([odd, *DIGIT[1:].tolist()], cause)
            for odd, cause in [
                (256, "outside 0 to 255"),
                (10**400, "outside 0 to 255"),
                (float("nan"), "not finite"),
                (float("inf"), "not finite"),
                (0.5, "scale is unclear"),
                ("7", "only numbers"),
                (True, "only numbers"),
                (None, "only numbers"),
            ]
        ),
    ],
)
def test_a_bad_array_is_refused_with_its_cause(values, cause):
    with pytest.raises(InputError, match=cause):
        image_from_array(values)


@pytest.mark.parametrize("dataset", ["mnist", "fashion-mnist"])
@pytest.mark.parametrize("floor", [0.01, 0.1, 0.6])
def test_a_floor_is_removed_exactly_and_a_note_says_so(dataset, floor):
    clean = load_test_split(dataset).images[:200]
    raised = floor + clean / 255 * (1 - floor)
    image, notes = image_from_array(raised[7].tolist())
    assert np.array_equal(image, clean[7])
    assert notes[-1] == f"cleared of a constant background of {floor}"
    remarks = []
    assert np.array_equal(images_from_array(raised.astype(np.float32), remarks.append), clean)
    assert len(remarks) == 1


def test_a_floor_of_whole_numbers_is_removed():
    image, _ = image_from_array(np.maximum(DIGIT, 12).tolist())
    assert np.array_equal(image > 0, DIGIT > 12)


@pytest.mark.parametrize("dataset", ["mnist", "fashion-mnist"])
def test_no_real_image_is_changed(dataset):
    images = load_test_split(dataset).images
    assert np.array_equal([image_from_array(image)[0] for image in images], images)
    assert np.array_equal(images_from_array(images), images)
