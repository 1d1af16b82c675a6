"""From a picture file to the 28x28 image that a judge can use: light ink on zeros."""

import io
import threading
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError
from scipy import ndimage

from judge_models.datasets import SIDE, Image
from judge_models.digits import Grey, extract_digit, is_clean_digit
from judge_models.errors import InputError

# Named one by one, because Pillow would run Ghostscript on some others.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM", "AVIF", "ICO")
PICTURE_SUFFIXES = {
    suffix for suffix, name in Pillow.registered_extensions().items() if name in FORMATS
}
MAX_MEGAPIXELS = 64
# Enough to keep a pen's line in a photo of a whole page.
WORKING_SIDE = 640
# Compression leaves specks up to this bright in a background.
NOISE = 16

# A decoded picture can take 256 MB, and the API has hundreds of threads.
_decoders = threading.BoundedSemaphore(2)
# The limit above is lower than Pillow's, and refuses such a picture with a better message.
warnings.filterwarnings("ignore", category=Pillow.DecompressionBombWarning)


def image_from_picture(content: bytes, *, digit: bool) -> tuple[Image, tuple[str, ...]]:
    """The image, and notes on what was done to it. Only a `digit` is cropped and centred."""
    notes: list[str] = []
    with _decoders:
        picture, lossy = _decode(content, "L", notes)
        grey = np.asarray(picture, np.float32)
        if picture.mode == "LA":
            grey = _flatten(grey, notes)
        if grey.min() == grey.max():
            raise _refusal("The picture is blank.")
        grey = _undo_enlargement(grey, notes)
        image = (_digit if digit else _whole)(grey, lossy, notes)
    return np.rint(image).astype(np.uint8).ravel(), tuple(notes)


def plain_photo(content: bytes) -> tuple[bytes, tuple[int, int]]:
    """An upright RGB PNG with no metadata, no larger than the working size, and that size."""
    with _decoders:
        picture, _ = _decode(content, "RGB", [])
        picture.thumbnail((WORKING_SIDE, WORKING_SIDE))
        photo, file = Pillow.new("RGB", picture.size, "white"), io.BytesIO()
        photo.paste(picture, mask=picture if picture.mode == "RGBA" else None)
        photo.save(file, "PNG", compress_level=1)
    return file.getvalue(), photo.size


def _decode(content: bytes, mode: str, notes: list[str]) -> tuple[Pillow.Image, bool]:
    """The picture, upright and reduced to near the working size, and whether its format is lossy.

    It has the `mode` asked for, with alpha if it had any.
    """
    too_large = _refusal(f"The picture is larger than {MAX_MEGAPIXELS} megapixels.")
    try:
        picture: Pillow.Image = Pillow.open(io.BytesIO(content), formats=FORMATS)
        if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
            raise too_large
        lossy = picture.format in ("JPEG", "MPO", "AVIF") or (
            picture.format == "WEBP" and b"VP8L" not in content[:4096]
        )
        picture.draft(mode, (WORKING_SIDE, WORKING_SIDE))
        picture.load()
        exif = picture.getexif()
        picture = _convert(picture, mode, notes)
        picture = picture.reduce(max(1, max(picture.size) // WORKING_SIDE))
    except InputError:
        raise
    except Pillow.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise _refusal(
            f"This is not a picture in a format that can be read: {', '.join(FORMATS)}. "
            "Save a HEIC, PDF or SVG file as JPEG or PNG first."
        ) from None
    except Exception as error:
        # Pillow's decoders raise many kinds of error for a damaged file.
        raise _refusal(f"The picture is truncated or damaged: {error}.") from error
    if (orientation := exif.get(274)) in range(2, 9):
        picture.info.clear()
        picture.getexif()[274] = orientation
        picture = ImageOps.exif_transpose(picture)
        notes.append("turned upright")
    return picture, lossy


def _convert(picture: Pillow.Image, mode: str, notes: list[str]) -> Pillow.Image:
    if picture.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Programs also store 8-bit values in them, unscaled.
        values = np.asarray(picture)
        if not (values.min() >= 0 and values.max() <= 65535):
            raise _refusal("The picture has values outside 0 to 65535.")
        white = next(white for white in (1, 255, 65535) if values.max() <= white)
        notes.append("reduced to 8 bits")
        picture = Pillow.fromarray(np.rint(values * np.float32(255 / white)).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert(mode)
    with_alpha = picture if picture.mode in ("LA", "RGBA") else picture.convert("RGBA")
    return with_alpha.convert(f"{mode}A")


def _flatten(grey_and_alpha: Grey, notes: list[str]) -> Grey:
    grey, alpha = grey_and_alpha[..., 0], grey_and_alpha[..., 1] / 255
    if alpha.min() == 1:
        return grey
    if not alpha.any():
        raise _refusal("The picture is blank: all of it is transparent.")
    notes.append("given a background where it was transparent")
    visible = grey[alpha >= alpha.max() / 2]
    # Paper with a transparent margin goes on more paper. Bare ink goes on its opposite.
    is_paper = visible.size > 0.6 * grey.size
    backdrop = float(np.median(visible)) if is_paper else 255.0 * (np.quantile(visible, 0.75) < 160)
    flattened: Grey = np.rint(grey * alpha + np.float32(backdrop) * (1 - alpha))
    return flattened


def _undo_enlargement(grey: Grey, notes: list[str]) -> Grey:
    """A 28x28 image that was saved with each pixel as a block."""
    factor = len(grey) // SIDE
    if factor > 1 and grey.shape == (factor * SIDE,) * 2:
        blocks = grey.reshape(SIDE, factor, SIDE, factor)
        if (blocks == blocks[:, :1, :, :1]).all():
            notes.append("scaled to 28x28")
            return blocks[:, 0, :, 0]
    return grey


def _digit(grey: Grey, lossy: bool, notes: list[str]) -> Grey:
    if not lossy and grey.shape == (SIDE, SIDE):
        if is_clean_digit(grey):
            return grey
        if is_clean_digit(255 - grey):
            notes.append("inverted")
            return 255 - grey
    return extract_digit(grey, notes)


def _whole(grey: Grey, lossy: bool, notes: list[str]) -> Grey:
    if np.median(_corners(grey)) > 127:
        grey = 255 - grey
        notes.append("inverted")
    background, resized = float(np.median(_corners(grey))), grey.shape != (SIDE, SIDE)
    if lossy or (resized and background):
        regions, _ = ndimage.label(abs(grey - background) <= NOISE)
        outside = np.isin(regions, _corners(regions)) & (regions > 0)
        if grey[outside].any():
            grey = np.where(outside, np.float32(0), grey)
            notes.append("cleared of background noise")
    if resized:
        # The longer edge fills the frame, as in Fashion-MNIST.
        rows, cols = (max(1, round(length * SIDE / max(grey.shape))) for length in grey.shape)
        fitted = Pillow.fromarray(grey).resize((cols, rows), Pillow.Resampling.BOX)
        grey = np.zeros((SIDE, SIDE), np.float32)
        grey[(SIDE - rows) // 2 :, (SIDE - cols) // 2 :][:rows, :cols] = np.asarray(fitted)
        notes.append("scaled to 28x28")
    if grey.max() < 1:
        raise _refusal("The picture is blank.")
    return grey


def _corners(values: NDArray[np.generic]) -> NDArray[np.float32]:
    return values[[0, 0, -1, -1], [0, -1, 0, -1]].astype(np.float32)


def _refusal(message: str) -> InputError:
    return InputError(message, field="image")
