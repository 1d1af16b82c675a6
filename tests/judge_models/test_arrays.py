import numpy as np
import pytest
import torch

from judge_models.arrays import image_from_array
from judge_models.datasets import load_test_image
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
