"""Decoding a picture file, whatever its format, colour space and metadata."""

import io
import struct
import warnings
import zlib

import numpy as np
from PIL import ExifTags, ImageOps, UnidentifiedImageError
from PIL import Image as Pillow
from pillow_heif import register_heif_opener

from judge_models.data.pictures.rasters import refusal
from judge_models.errors import InputError

register_heif_opener()

# Named one by one, because Pillow would run Ghostscript on some others.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM", "AVIF", "HEIF", "ICO")
PICTURE_SUFFIXES = {
    suffix for suffix, name in Pillow.registered_extensions().items() if name in FORMATS
}
MAX_MEGAPIXELS = 64
# Enough to keep a pen's line in a photo of a whole page.
WORKING_SIDE = 640

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_TEXT_AND_PROFILE = (b"tEXt", b"zTXt", b"iTXt", b"iCCP")

# The limit above is lower than Pillow's, and refuses such a picture with a better message.
warnings.filterwarnings("ignore", category=Pillow.DecompressionBombWarning)
# Pillow warns here of each damaged EXIF tag, and then does without it.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


def decode(content: bytes, mode: str, notes: list[str]) -> tuple[Pillow.Image, bool]:
    """The picture, upright and reduced to near the working size, and whether its format is lossy.

    It has the `mode` asked for, with alpha if it had any.
    """
    if not content:
        raise refusal("The file is empty.")
    try:
        picture = _load_despite_metadata(content, mode)
        lossy, orientation = _is_lossy(picture, content), _orientation(picture)
        picture = _convert(picture, mode, notes)
        picture = picture.reduce(max(1, max(picture.size) // WORKING_SIDE))
    except InputError:
        raise
    except Pillow.DecompressionBombError:
        raise _too_large() from None
    except UnidentifiedImageError:
        raise refusal(_why_unidentified(content)) from None
    except Exception as error:
        # Pillow's decoders raise many kinds of error for a damaged file.
        raise refusal(f"The picture is truncated or damaged: {str(error).strip()}.") from error
    if orientation in range(2, 9):
        picture.info.clear()
        picture.getexif()[ExifTags.Base.Orientation] = orientation
        picture = ImageOps.exif_transpose(picture)
        notes.append("turned upright")
    return picture, lossy


def _load_despite_metadata(content: bytes, mode: str) -> Pillow.Image:
    try:
        return _load(content, mode)
    except InputError:
        raise
    except (ValueError, SyntaxError, UnidentifiedImageError):
        if not content.startswith(_PNG_SIGNATURE):
            raise
    # Pillow gives up on a PNG whose metadata is damaged or inflates past its limit. Raising that
    # limit would let a small file take much memory.
    return _load(_png_without_metadata(content), mode)


def _load(content: bytes, mode: str) -> Pillow.Image:
    picture = Pillow.open(io.BytesIO(content), formats=FORMATS)
    if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
        raise _too_large()
    picture.draft(mode, (WORKING_SIDE, WORKING_SIDE))
    picture.load()
    return picture


def _png_without_metadata(content: bytes) -> bytes:
    """Sound EXIF stays, since it may say which way is up."""
    start, kept = len(_PNG_SIGNATURE), bytearray(_PNG_SIGNATURE)
    while start + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, start)
        # A chunk is a length, a kind, the data and a checksum.
        chunk = content[start : start + 12 + length]
        is_damaged_exif = kind == b"eXIf" and zlib.crc32(chunk[4:-4]) != int.from_bytes(chunk[-4:])
        if kind not in _PNG_TEXT_AND_PROFILE and not is_damaged_exif:
            kept += chunk
        start += len(chunk)
    return bytes(kept)


def _is_lossy(picture: Pillow.Image, content: bytes) -> bool:
    if picture.format == "WEBP":
        return _is_lossy_webp(content)
    if picture.format == "TIFF":
        return picture.info.get("compression") in ("jpeg", "tiff_jpeg")
    return picture.format in ("JPEG", "MPO", "AVIF", "HEIF")


def _is_lossy_webp(content: bytes) -> bool:
    """The name of the first chunk of pixels tells. Metadata of any length may come before it."""
    start = len("RIFFsizeWEBP")
    while True:
        kind, length = struct.unpack_from("<4sI", content, start)
        if kind in (b"VP8 ", b"VP8L"):
            return bool(kind == b"VP8 ")
        # An animation's frame holds chunks of its own, after 16 bytes of position and timing.
        start += 8 + (16 if kind == b"ANMF" else length + length % 2)


def _orientation(picture: Pillow.Image) -> int | None:
    """What is left to apply: the HEIF and TIFF decoders turn a picture, and reset its tag."""
    try:
        return picture.getexif().get(ExifTags.Base.Orientation)
    except Exception:
        # Damaged EXIF raises many kinds of error, and none of them concerns the pixels.
        return None


def _convert(picture: Pillow.Image, mode: str, notes: list[str]) -> Pillow.Image:
    if picture.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Programs also store 8-bit values in them, unscaled.
        values = np.asarray(picture)
        if not (values.min() >= 0 and values.max() <= 65535):
            raise refusal("The picture has values outside 0 to 65535.")
        white = next(white for white in (1, 255, 65535) if values.max() <= white)
        notes.append("reduced to 8 bits")
        picture = Pillow.fromarray(np.rint(values * np.float32(255 / white)).astype(np.uint8))
    if picture.mode == "LAB":
        # Pillow converts Lab to nothing but RGB.
        picture = picture.convert("RGB")
    if not picture.has_transparency_data:
        return picture.convert(mode)
    with_alpha = picture if picture.mode in ("LA", "RGBA") else picture.convert("RGBA")
    return with_alpha.convert(f"{mode}A")


def _too_large() -> InputError:
    return refusal(f"The picture is larger than {MAX_MEGAPIXELS} megapixels.")


def _why_unidentified(content: bytes) -> str:
    for name in FORMATS:
        _, has_signature = Pillow.OPEN[name]
        if has_signature and has_signature(content[:16]) is True:
            return f"The picture is truncated or damaged: its {name} header cannot be read."
    for name, signature in (("a PDF", b"%PDF-"), ("an SVG", b"<svg")):
        if signature in content[:1024]:
            return f"This is {name} file, which cannot be read. Save it as JPEG or PNG first."
    return f"This is not a picture in a format that can be read: {', '.join(FORMATS)}."
