"""From a picture file to the 28x28 image that a judge can use: light ink on zeros."""

import io
import threading

import numpy as np
from PIL import Image as Pillow
from scipy import ndimage

from judge_models.data.datasets import SIDE, Image
from judge_models.data.pictures.digits import extract_digit, is_clean_digit
from judge_models.data.pictures.files import PICTURE_SUFFIXES, WORKING_SIDE, decode
from judge_models.data.pictures.rasters import Grey, border, corners, refusal

__all__ = ["PICTURE_SUFFIXES", "image_from_picture", "plain_photo"]

# Compression leaves specks up to this bright in a background.
NOISE = 16
# Ink brighter than this is put on black, and any other on white.
LIGHT_INK = 160

# A decoded picture can take 256 MB, and the API has hundreds of threads.
_decoders = threading.BoundedSemaphore(2)


def image_from_picture(content: bytes, *, digit: bool) -> tuple[Image, tuple[str, ...]]:
    """The image, and notes on what was done to it. Only a `digit` is cropped and centred."""
    notes: list[str] = []
    with _decoders:
        picture, lossy = decode(content, "RGB" if digit else "L", notes)
        if picture.has_transparency_data:
            picture = _flatten(picture, notes)
        if len(picture.getcolors(1) or []) == 1:
            raise refusal("The picture is blank.")
        picture = _undo_enlargement(picture, notes)
        image = (_digit if digit else _whole)(picture, lossy, notes)
    return np.rint(image).astype(np.uint8).ravel(), tuple(notes)


def plain_photo(content: bytes) -> tuple[bytes, tuple[int, int]]:
    """An upright RGB PNG with no metadata, no larger than the working size, and that size."""
    with _decoders:
        picture, _ = decode(content, "RGB", [])
        picture.thumbnail((WORKING_SIDE, WORKING_SIDE))
        file = io.BytesIO()
        photo = _on_backdrop(picture, _photo_backdrop(picture))
        photo.save(file, "PNG", compress_level=1)
    return file.getvalue(), photo.size


def _flatten(picture: Pillow.Image, notes: list[str]) -> Pillow.Image:
    alpha = np.asarray(picture.getchannel("A"))
    if not alpha.any():
        raise refusal("The picture is blank: all of it is transparent.")
    if alpha.min() < 255:
        notes.append("given a background where it was transparent")
    visible = _visible_tones(picture)
    # Paper with a transparent margin goes on more paper. Bare ink goes on its opposite.
    if visible.size > 0.6 * alpha.size and np.ptp(visible) > NOISE:
        return _on_backdrop(picture, round(np.median(visible)))
    return _on_backdrop(picture, 255 if np.quantile(visible, 0.75) < LIGHT_INK else 0)


def _photo_backdrop(picture: Pillow.Image) -> int:
    """White, as a viewer would show it, unless nearly all that is visible is light."""
    if not picture.has_transparency_data or not picture.getbbox():
        return 255
    return 0 if np.quantile(_visible_tones(picture), 0.1) >= LIGHT_INK else 255


def _visible_tones(picture: Pillow.Image) -> Grey:
    grey, alpha = np.asarray(picture.convert("L")), np.asarray(picture.getchannel("A"))
    return np.asarray(grey[alpha >= alpha.max() / 2], np.float32)


def _on_backdrop(picture: Pillow.Image, tone: int) -> Pillow.Image:
    """An opaque copy, with none of the picture's metadata."""
    flat = Pillow.new("L", picture.size, tone).convert(picture.mode.removesuffix("A"))
    flat.paste(picture, mask=picture if picture.has_transparency_data else None)
    return flat


def _undo_enlargement(picture: Pillow.Image, notes: list[str]) -> Pillow.Image:
    """A 28x28 image that was saved with each pixel as a block."""
    factor = picture.height // SIDE
    if factor > 1 and picture.size == (factor * SIDE,) * 2:
        blocks = np.asarray(picture).reshape(SIDE, factor, SIDE, factor, -1)
        if (blocks == blocks[:, :1, :, :1]).all():
            notes.append("scaled to 28x28")
            return picture.resize((SIDE, SIDE), Pillow.Resampling.NEAREST)
    return picture


def _digit(picture: Pillow.Image, lossy: bool, notes: list[str]) -> Grey:
    if not lossy and picture.size == (SIDE, SIDE):
        grey = np.asarray(picture.convert("L"), np.float32)
        if is_clean_digit(grey) and border(grey).min() < 255:
            return grey
        if is_clean_digit(255 - grey):
            notes.append("inverted")
            return 255 - grey
    return extract_digit(picture, notes)


def _whole(picture: Pillow.Image, lossy: bool, notes: list[str]) -> Grey:
    grey = np.asarray(picture, np.float32)
    if np.median(corners(grey)) > 127:
        grey = 255 - grey
        notes.append("inverted")
    background, resized = float(np.median(corners(grey))), grey.shape != (SIDE, SIDE)
    if lossy or (resized and background):
        regions, _ = ndimage.label(abs(grey - background) <= NOISE)
        outside = np.isin(regions, corners(regions)) & (regions > 0)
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
        raise refusal("The picture is blank.")
    return grey
