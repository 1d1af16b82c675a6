import io
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps, PngImagePlugin
from scipy import ndimage

from judge_models.data.datasets import load_test_split
from judge_models.data.pictures.reading import PICTURE_SUFFIXES, image_from_picture, plain_photo
from judge_models.errors import InputError
from tests.pictures import CLOSE, LOSSLESS, in_a_row, is_close, photo, saved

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
    assert sum(is_close(read(CLOSE[form](digit, random)), digit) for digit in DIGITS[:10]) >= 9


TWO = [[(110, 114), (146, 90), (182, 114), (110, 210), (188, 210)]]
FOUR_IN_TWO_STROKES = [[(130, 90), (105, 165), (156, 165)], [(180, 95), (176, 210)]]
FIVE_WITH_A_LOOSE_BAR = [[(125, 85), (195, 80)], [(120, 125), (175, 150), (170, 200), (115, 205)]]


def written(strokes, page=None, *, width=5):
    page = page or Image.new("L", (300, 300), 255)
    for stroke in strokes:
        ImageDraw.Draw(page).line(stroke, 30, width, joint="curve")
    return page


def page_with(*drawings):
    """Each drawing is a method of `ImageDraw`, its coordinates and its options."""
    page = Image.new("L", (300, 300), 255)
    for method, coordinates, options in drawings:
        getattr(ImageDraw.Draw(page), method)(coordinates, **options)
    return page


LINE = {"outline": 0, "width": 3}
SURROUNDINGS = {
    "thick box": [("rectangle", [30, 30, 270, 270], {"outline": 0, "width": 25})],
    "double box": [
        ("rectangle", [50, 50, 250, 250], LINE),
        ("rectangle", [40, 40, 260, 260], LINE),
    ],
    "rounded box": [("rounded_rectangle", [50, 50, 250, 250], {"radius": 25, **LINE})],
    "shaded box": [("rectangle", [50, 50, 250, 250], {"fill": 200, **LINE})],
    "box in perspective": [("polygon", [55, 45, 250, 55, 260, 255, 42, 245], LINE)],
    "box cut off by the crop": [("rectangle", [50, 50, 350, 250], LINE)],
    "ring": [("ellipse", [40, 40, 260, 260], LINE)],
    "line to write on": [("line", [30, 225, 270, 225], {"fill": 0, "width": 2})],
    "rules as dark as the pen": [
        ("line", [0, row, 300, row], {"fill": 30, "width": 2}) for row in range(20, 300, 40)
    ],
}


@pytest.mark.parametrize("name", SURROUNDINGS)
def test_what_is_printed_around_a_digit_is_left_out(name):
    assert is_close(
        read(saved(written(TWO, page_with(*SURROUNDINGS[name])))), read(saved(written(TWO)))
    )


def test_a_stroke_along_a_paler_rule_stays():
    rules = [("line", [0, row, 300, row], {"fill": 150, "width": 2}) for row in range(10, 300, 40)]
    ruled = written(TWO, page_with(*rules), width=3)
    assert is_close(read(saved(ruled, "JPEG")), read(saved(written(TWO, width=3))))


def test_a_square_zero_is_not_taken_for_a_frame():
    zero = page_with(("rectangle", [100, 60, 200, 240], {"outline": 0, "width": 25}))
    image = read(saved(zero)).reshape(28, 28)
    assert image[14, 14] == 0 and min(image[14, 10], image[14, 18], image[6, 14]) > 200


@pytest.mark.parametrize("margin", [0, 2, 12])
@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (240, 110)])
def test_heavy_print_is_told_from_its_background(ink, ground, margin):
    for text in "03689":
        page = Image.new("L", (400, 400))
        ImageDraw.Draw(page).text((120, 100), text, 255, font_size=140, stroke_width=8)
        glyph = np.asarray(ImageOps.expand(page.crop(page.getbbox()), margin)) / 255
        assert is_close(read(saved(ground + (ink - ground) * glyph)), read(saved(page)))


@pytest.mark.parametrize("strokes", [FOUR_IN_TWO_STROKES, FIVE_WITH_A_LOOSE_BAR])
def test_detached_strokes_are_kept_and_specks_are_not(strokes):
    specks = [("ellipse", [x, y, x + 3, y + 3], {"fill": 0}) for x, y in [(20, 30), (270, 250)]]
    image = read(saved(written(strokes, page_with(*specks))))
    assert ndimage.label(image.reshape(28, 28) > 127, np.ones((3, 3)))[1] == 2
    assert np.array_equal(image, read(saved(written(strokes))))


def test_several_digits_are_refused():
    random = np.random.default_rng(0)
    rows = [
        in_a_row(DIGITS[start : start + count], random) for start in range(8) for count in (2, 4)
    ]
    grid = saved(np.block([[*row] for row in DIGITS[:9].reshape(3, 3, 28, 28)]))
    column = saved(255 - np.vstack(DIGITS[:2]))
    box = written(TWO, page_with(("rectangle", [50, 50, 250, 250], LINE)))
    for content in (*rows, grid, column, saved(np.hstack([box, box]))):
        with pytest.raises(InputError, match="several digits"):
            read(content)


@pytest.mark.parametrize("digit", [True, False])
@pytest.mark.parametrize(("side", "margin"), [(24, 2), (50, 25), (260, 20)])
def test_a_white_square_is_not_blank(side, margin, digit):
    square = np.pad(np.full((side, side), 255), margin)
    on_transparency = saved(np.dstack([square | 255, square]))
    for content in (saved(square), saved(square, "JPEG"), on_transparency):
        image = read(content, digit).reshape(28, 28)
        assert image[10:18, 10:18].min() > 230 and image[0, 0] == 0


@pytest.mark.parametrize(("ink", "backdrop"), [(255, 0), (225, 0), (0, 255), (120, 255)])
def test_a_photo_of_bare_ink_gets_a_background_that_shows_it(ink, backdrop):
    content, _ = plain_photo(saved(np.dstack([np.full((28, 28), ink), DIGITS[0]])))
    grey = np.asarray(Image.open(io.BytesIO(content)).convert("L"), int)
    assert grey[DIGITS[0] == 0].tolist() == [backdrop] * (DIGITS[0] == 0).sum()
    assert grey[DIGITS[0] > 250] == pytest.approx(ink, abs=5)


@pytest.mark.parametrize("format", ["HEIF", "AVIF", "JPEG", "TIFF", "WEBP", "PNG"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_orientation_is_applied_once(format, orientation, turns):
    exif = Image.Exif()
    exif[274] = orientation
    upright = np.pad(np.kron(DIGITS[0], np.ones((3, 3))), [(0, 0), (0, 20)])
    content = saved(np.rot90(upright, turns), format, exif=exif.tobytes())
    assert is_close(read(content, digit=False), read(saved(upright), digit=False))
    assert plain_photo(content)[1] == (104, 84)


def test_folders_may_hold_heic_files():
    assert {".heic", ".heif", ".jpg"} <= PICTURE_SUFFIXES


@pytest.mark.parametrize("format", ["PNG", "WEBP", "JPEG"])
@pytest.mark.parametrize("exif", [b"no TIFF header", b"II*\0\x08\0\0\0\xff\xff\x12\x01", b"MM\0*"])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_damaged_exif_is_ignored(format, exif):
    content = saved(DIGITS[0], format, exif=b"Exif\0\0" + exif)
    assert np.array_equal(read(content), read(saved(DIGITS[0], format)))


def test_huge_xmp_is_skipped_without_being_inflated():
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[274] = 6
    text.add_itxt("XML:com.adobe.xmp", " " * 30_000_000, zip=True)
    content = saved(np.rot90(DIGITS[0]), pnginfo=text, exif=exif)
    tracemalloc.start()
    try:
        assert np.array_equal(read(content), DIGITS[0].ravel())
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("format", "options"),
    [("TIFF", {"compression": "jpeg"}), ("HEIF", {}), ("WEBP", {"icc_profile": b"VP8L" * 9})],
)
def test_a_lossy_file_is_cleared_of_noise(format, options):
    _, notes = image_from_picture(saved(DIGITS[0], format, **options), digit=False)
    assert notes == ("cleared of background noise",)


def test_a_lossless_webp_is_exact_despite_a_large_colour_profile():
    content = saved(DIGITS[0], "WEBP", lossless=True, icc_profile=bytes(9001))
    assert np.array_equal(read(content), DIGITS[0].ravel())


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
        (b"", "empty"),
        (saved(DIGITS[0])[:20], "truncated"),
        (saved(DIGITS[0], "HEIF")[:100], "truncated"),
        (saved(DIGITS[0], "HEIF")[:-60], "truncated"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b'<?xml version="1.0"?><svg/>', "is an SVG"),
        (saved(page_with(*SURROUNDINGS["thick box"])), "box with nothing in it"),
        (saved(page_with(*SURROUNDINGS["rules as dark as the pen"])), "only ruled lines"),
        (saved(written([[(40, 140), (150, 160), (260, 140)]])), "wider than it is tall"),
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
            assert "blank" in str(error) or "several digits" in str(error)  # noqa: PT017
    assert made > 80
