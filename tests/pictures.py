"""Digits in the forms that people save them in, for the tests and the benchmarks."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from pillow_heif import register_heif_opener
from scipy import ndimage

register_heif_opener()

WHITE, BLUE = np.array([255, 255, 255]), np.array([30, 60, 190])


def saved(picture, format="PNG", **options):
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(np.rint(picture).clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def _ink(digit, side):
    return np.asarray(Image.fromarray(digit).resize((side, side), Image.Resampling.BICUBIC)) / 255


def _bounds(mask):
    return ndimage.find_objects(mask.astype(int))[0]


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


def _png_or_jpeg(picture, random):
    return saved(picture, random.choice(["PNG", "JPEG"]))


COLOUR_MAPS = {
    "gray": [(0, 0, 0), (255, 255, 255)],
    "gray_r": [(255, 255, 255), (0, 0, 0)],
    "viridis": [(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)],
    "jet": [(0, 0, 128), (0, 128, 255), (124, 255, 121), (255, 148, 0), (128, 0, 0)],
}


def _coloured(values, colour_map):
    stops = np.linspace(0, 255, len(COLOUR_MAPS[colour_map]))
    channels = [np.interp(values, stops, levels) for levels in np.array(COLOUR_MAPS[colour_map]).T]
    return Image.fromarray(np.dstack(channels).astype(np.uint8))


def plot(digit, random, colour_map, *, axes=True):
    """A figure like those of matplotlib's `imshow`, with a title and perhaps a colour bar."""
    side, left, top = random.integers([150, 40, 30], [370, 120, 70])
    right, bottom = left + side, top + side
    figure = Image.new("RGB", (right + random.integers(70, 160), bottom + 45), "white")
    draw = ImageDraw.Draw(figure)
    panel = _coloured(digit, colour_map).resize((side, side), Image.Resampling.NEAREST)
    figure.paste(panel, (left, top))
    draw.text((left + side / 2, top - 8), "Label: 5", "black", anchor="mb", font_size=15)
    if axes:
        draw.rectangle([left, top, right, bottom], outline="black")
        for tick in range(0, 28, 5):
            x, y = np.array([left, top]) + (tick + 0.5) * side / 28
            draw.line([x, bottom, x, bottom + 5], "black")
            draw.line([left - 5, y, left, y], "black")
            draw.text((x, bottom + 10), str(tick), "black", anchor="mt")
            draw.text((left - 10, y), str(tick), "black", anchor="rm")
    if random.random() < 0.5:
        bar = _coloured(np.linspace(255, 0, side)[:, None], colour_map).resize((side // 20, side))
        figure.paste(ImageOps.expand(bar, 1), (right + 20, top))
    return _png_or_jpeg(figure, random)


def _plotted(colour_map, **options):
    return lambda digit, random: plot(digit, random, colour_map, **options)


def _boxed(digit, random, *, share=1.0):
    """Ink from 0 to 1. The digit's 28 pixels take this `share` of the box's side."""
    side = random.integers(70, 260)
    margin, width = random.integers(side // 4, side // 2), random.integers(1, side // 20)
    box = Image.new("L", (side + 2 * margin,) * 2)
    corners = [margin, margin, margin + side, margin + side]
    ImageDraw.Draw(box).rectangle(corners, outline=int(random.integers(150, 256)), width=width)
    ink, written = np.asarray(box) / 255, _ink(digit, int(share * side))
    start = (len(ink) - len(written)) // 2
    return np.maximum(ink, np.pad(written, (start, len(ink) - len(written) - start)))


def _photographed(ink, random):
    light = 200 + random.uniform(-25, 25) * np.linspace(-1, 1, ink.shape[1])
    return saved(light * (1 - 0.8 * ink) + random.normal(0, 3, ink.shape), "JPEG")


def _tilted(ink, random):
    return ndimage.rotate(ink, random.uniform(-4, 4), reshape=False, order=1)


def _ruled(digit, random, *, squared=False):
    """A tilted page with a margin line, whose lines are up to as dark as the ink."""
    spacing, width = random.integers([25, 1], [70, 3])
    lines = np.zeros((460, 580))
    lines[np.arange(460) % spacing < width] = 1
    lines[:, np.arange(580) % spacing < width if squared else slice(100, 102)] = 1
    lines = _tilted(lines, random)[50:-50, 50:-50] * random.uniform(0.2, 1)
    return _photographed(np.maximum(lines, _on_page(digit, random, lines.shape)), random)


def _bold(digit):
    """Fattened by about half, and cropped to its ink."""
    ink = ndimage.maximum_filter(_ink(digit, 196) > 0.4, 7)
    return ink[_bounds(ink)].astype(float)


def _bold_on_midtone(digit, random):
    ink = np.pad(_bold(digit), random.integers(2, 20, (2, 2)))
    ground = random.uniform(90, 140) + np.linspace(-15, 15, len(ink))[:, None]
    tone = random.choice([random.uniform(0, 20), random.uniform(220, 255)])
    return _png_or_jpeg(ground + ink * (tone - ground), random)


def _bold_with_border(digit, random):
    ink = np.pad(_bold(digit), random.integers(5, 25))
    ink = np.pad(ink, random.integers(1, 7), constant_values=random.uniform(0.5, 1))
    return _png_or_jpeg(255 - 255 * ink, random)


def _partly_light(digit, random):
    pressure = np.where(np.arange(280) < random.integers(90, 140), random.uniform(0.22, 0.38), 1)
    pressure = pressure[:: random.choice([1, -1]), None]
    return _png_or_jpeg(220 - 190 * pressure * _ink(digit, 280), random)


def _broken(digit, random):
    """The pen skipped two bands of rows."""
    ink = _ink(digit, 280)
    for row in (random.integers(80, 110), random.integers(150, 190)):
        ink[row : row + 14] = 0
    return _png_or_jpeg(255 - 255 * ink, random)


def in_a_row(digits, random):
    """Each is from a tenth to two thirds of a digit's height away from the next."""
    inks = [_ink(digit, 112) for digit in digits]
    spaced = [
        np.pad(ink[:, _bounds(ink > 0.2)[1]], [(0, 0), (0, random.integers(8, 54))]) for ink in inks
    ]
    return _png_or_jpeg(255 - 255 * np.pad(np.hstack(spaced), 20), random)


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
    "HEIC": lambda digit, _: saved(255 - 255 * _ink(digit, 112), "HEIF"),
    "Lab TIFF": lambda digit, _: saved(
        Image.fromarray(digit).convert("RGB").convert("LAB"), "TIFF"
    ),
    **{f"plot in {name}": _plotted(name) for name in COLOUR_MAPS},
    **{f"plot in {name}, no axes": _plotted(name, axes=False) for name in ("gray", "gray_r")},
    "form's box": lambda digit, random: _png_or_jpeg(255 - 255 * _boxed(digit, random), random),
    "tilted photo of a box": lambda digit, random: _photographed(
        _tilted(_boxed(digit, random), random), random
    ),
    "spilling out of a box": lambda digit, random: _png_or_jpeg(
        255 - 255 * _boxed(digit, random, share=1.45), random
    ),
    "darkly ruled paper": _ruled,
    "squared paper": lambda digit, random: _ruled(digit, random, squared=True),
    "bold on a midtone": _bold_on_midtone,
    "bold with a border": _bold_with_border,
    "partly light strokes": _partly_light,
    "broken strokes": _broken,
}


def is_close(image, clean):
    clean = clean.ravel()
    return np.corrcoef(image, clean)[0, 1] > 0.8 and (image > 0).sum() <= 2 * (clean > 0).sum()
