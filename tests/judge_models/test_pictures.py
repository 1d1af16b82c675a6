import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw

from judge_models.datasets import load_test_split
from judge_models.errors import InputError
from judge_models.pictures import image_from_picture
from tests.pictures import CLOSE, LOSSLESS, is_close, photo, saved

DIGITS = load_test_split("mnist").images[100:120].reshape(-1, 28, 28)
CLOTHES = load_test_split("fashion-mnist").images[:200].reshape(-1, 28, 28)


def read(content, digit=True):
    return image_from_picture(content, digit=digit)[0]


@pytest.mark.parametrize("form", LOSSLESS)
def test_a_lossless_form_gives_the_clean_image_exactly(form):
    for digit in DIGITS:
        assert np.array_equal(read(LOSSLESS[form](digit, None)), digit.ravel())


@pytest.mark.parametrize("form", CLOSE)
def test_other_forms_come_back_close(form):
    random = np.random.default_rng(0)
    assert sum(is_close(read(CLOSE[form](digit, random)), digit) for digit in DIGITS) >= 19


def test_a_clean_file_has_no_notes_and_is_not_moved_even_off_centre():
    shifted = np.roll(DIGITS[0], 3, axis=1)
    image, notes = image_from_picture(saved(shifted), digit=True)
    assert (image.tolist(), notes) == (shifted.ravel().tolist(), ())


def test_a_thin_pen_line_is_thickened_fitted_and_centred():
    page = Image.new("L", (1200, 900), 230)
    ImageDraw.Draw(page).line([(200, 200), (450, 200), (300, 600)], fill=40, width=4)
    image, notes = image_from_picture(saved(page, "JPEG"), digit=True)
    image = image.reshape(28, 28)
    assert "thickened" in notes and 50 < (image > 127).sum() < 90
    assert image.any(axis=1).sum() in (20, 21)
    assert np.average(range(28), weights=image.sum(axis=0)) == pytest.approx(14, abs=0.5)


def test_for_other_judges_nothing_is_cropped_or_centred():
    for item in CLOTHES:
        assert np.array_equal(read(saved(item), digit=False), item.ravel())
        assert np.array_equal(read(saved(255 - item), digit=False), item.ravel())
    page = np.full((280, 560), 250)
    page[:40, 100:140] = 0
    rows, cols = read(saved(page, "JPEG"), digit=False).reshape(28, 28).nonzero()
    assert (set(rows), set(cols)) == ({7, 8}, {5, 6})


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">2I5B", width, height, 8, 0, 0, 0, 0)
    content = saved(DIGITS[0])
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.full((28, 28), 255)), "blank"),
        (saved(np.zeros((50, 50, 4))), "blank"),
        (saved(photo(0 * DIGITS[0], np.random.default_rng(0)), "JPEG"), "blank"),
        (saved(photo(DIGITS[0], np.random.default_rng(0)), "JPEG")[:9000], "truncated"),
        (saved(DIGITS[0])[:120], "truncated"),
        (png_claiming(9000, 9000), "64 megapixels"),
        (png_claiming(60_000, 60_000), "64 megapixels"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 28 28\n", "not a picture"),
        (b"", "not a picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_usable_picture_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("digit", [True, False])
def test_a_picture_of_any_shape_gives_an_image_or_a_refusal(digit):
    random, made = np.random.default_rng(0), 0
    for _ in range(300):
        shape = random.choice(
            [1, 2, 3, 9, 28, 90, 1500], 2, p=[0.2, 0.15, 0.15, 0.2, 0.2, 0.07, 0.03]
        )
        values = random.choice([255, 40], shape, p=random.dirichlet([1, 0.3]))
        try:
            made += read(saved(values), digit).shape == (784,)
        except InputError as error:
            assert "blank" in str(error)  # noqa: PT017
    assert made > 100
