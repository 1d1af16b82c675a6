"""Digits in the forms that people save them in, for the tests and the benchmarks."""

import io

import numpy as np
from PIL import Image, ImageOps

WHITE, BLUE = np.array([255, 255, 255]), np.array([30, 60, 190])


def saved(picture, format="PNG", **options):
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(np.rint(picture).clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def _ink(digit, side):
    return np.asarray(Image.fromarray(digit).resize((side, side), Image.Resampling.BICUBIC)) / 255


def _on_page(digit, random, shape=(600, 900)):
    side = int(random.uniform(0.2, 0.7) * min(shape))
    top, left = (random.integers(length - side) for length in shape)
    page = np.zeros(shape, np.float32)
    page[top : top + side, left : left + side] = _ink(digit, side)
    return page


def photo(digit, random, shape=(600, 900), *, shadow=False):
    """Grey values of a page in uneven light, with a camera's noise."""
    rows, cols = np.meshgrid(*(np.linspace(-1, 1, n) for n in shape), indexing="ij", sparse=True)
    light = 185 + random.uniform(-30, 30) * rows + random.uniform(-35, 35) * cols
    if shadow:
        edge = cols + random.uniform(-1, 1) * rows + random.uniform(-0.5, 0.5)
        light = light * (0.78 + 0.22 * np.tanh(12 * edge))
    ink = _on_page(digit, random, shape)
    return light * (1 - random.uniform(0.5, 0.9) * ink) + random.normal(0, 4, shape)


def _rotated(digit, random):
    exif = Image.Exif()
    exif[274] = 6
    return saved(np.rot90(photo(digit, random)), "JPEG", exif=exif)


def _on_table(digit, random):
    return saved(np.pad(photo(digit, random), [(0, 90), (120, 40)], constant_values=50), "JPEG")


def _specked(digit, random):
    page = photo(digit, random)
    for row, col in random.integers(0, 597, (12, 2)):
        page[row : row + 3, col : col + 3] = 60
    page[::70] *= 0.87
    return saved(page, "JPEG")


def _cropped(digit, random):
    picture = Image.fromarray(digit)
    return saved(ImageOps.invert(ImageOps.scale(picture.crop(picture.getbbox()), 7)))


def _canvas(digit, colour):
    return saved(np.dstack([np.full((280, 280, 3), colour), 255 * _ink(digit, 280)]))


def _as(mode, format="PNG", **options):
    return lambda digit, _: saved(Image.fromarray(digit).convert(mode), format, **options)


LOSSLESS = {
    "grey": _as("L"),
    "RGB BMP": _as("RGB", "BMP"),
    "opaque RGBA": _as("RGBA"),
    "palette GIF": _as("P", "GIF"),
    "PGM": _as("L", "PPM"),
    "CMYK TIFF": _as("CMYK", "TIFF"),
    "lossless WebP": _as("RGB", "WEBP", lossless=True),
    "16 bits": lambda digit, _: saved(Image.fromarray(digit.astype(np.uint16) * 257)),
    "8 bits in 32": _as("I", "TIFF"),
    "floats": lambda digit, _: saved(Image.fromarray(digit / np.float32(255)), "TIFF"),
    "dark on white": lambda digit, _: saved(255 - digit),
    "black ink as alpha": lambda digit, _: saved(np.dstack([0 * digit, digit])),
    "white ink as alpha": lambda digit, _: saved(np.dstack([digit | 255, digit])),
    "enlarged in blocks": lambda digit, _: saved(np.kron(digit, np.ones((10, 10)))),
}
CLOSE = {
    "small JPEG": _as("L", "JPEG"),
    "small poor JPEG, dark on white": lambda digit, _: saved(255 - digit, "JPEG", quality=40),
    "small JPEG saved again as PNG": lambda digit, _: saved(
        Image.open(io.BytesIO(saved(digit, "JPEG")))
    ),
    "doubled": lambda digit, _: saved(255 * _ink(digit, 56)),
    "black on a transparent canvas": lambda digit, _: _canvas(digit, 0),
    "white on a transparent canvas": lambda digit, _: _canvas(digit, 255),
    "blue pen": lambda digit, _: saved(
        WHITE + _ink(digit, 280)[..., None] * (BLUE - WHITE), "WEBP"
    ),
    "off centre": lambda digit, random: saved(255 - 255 * _on_page(digit, random)),
    "tightly cropped": _cropped,
    "shaded photo": lambda digit, random: saved(photo(digit, random), "JPEG"),
    "photo with a shadow": lambda digit, random: saved(photo(digit, random, shadow=True), "JPEG"),
    "photo on its side": _rotated,
    "page on a dark table": _on_table,
    "ruled and specked paper": _specked,
    "blackboard": lambda digit, random: saved(255 - photo(digit, random), "JPEG"),
}


def is_close(image, clean):
    clean = clean.ravel()
    return np.corrcoef(image, clean)[0, 1] > 0.8 and (image > 0).sum() <= 2 * (clean > 0).sum()
