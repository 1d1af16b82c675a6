"""Labelled 28x28 images: the test splits that ship with the package, and training splits."""

import gzip
import hashlib
import io
import math
import re
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.errors import InputError
from judge_models.networks.cards import are_bare_numbers
from judge_models.storage import cache_folder

SIDE = 28
PIXELS = SIDE * SIDE

# Each magic number's type and dimensions: of labels, of QMNIST's labels, and of images.
_IDX_TYPES = {0x801: ("u1", 1), 0xC02: (">i4", 2), 0x803: ("u1", 3)}

Image = NDArray[np.uint8]
"""784 grey values, row by row. A pixel is an index into it: `row * SIDE + col`."""


class Split(NamedTuple):
    images: NDArray[np.uint8]  # [count, PIXELS]
    labels: NDArray[np.int64]  # [count]


@dataclass(frozen=True)
class Dataset:
    classes: tuple[str, ...]
    mirror: str
    # Of the uncompressed bytes, because mirrors compress the same files differently.
    training_md5: dict[str, str]

    def positions_in(self, classes: Sequence[str]) -> list[int]:
        """Where a judge has each of this data set's classes, or -1. A judge may have only some."""
        if are_bare_numbers(classes):
            return [n if n < len(classes) else -1 for n in range(len(self.classes))]
        positions = {_as_folder_name(name): position for position, name in enumerate(classes)}
        return [positions.get(_as_folder_name(name), -1) for name in self.classes]


def _as_folder_name(class_name: str) -> str:
    """A class's name may come from a folder, and none can be called T-shirt/top."""
    return re.sub(r"[-/ ]", "_", class_name.lower())


DATASETS = {
    "mnist": Dataset(
        classes=tuple("0123456789"),
        mirror="https://ossci-datasets.s3.amazonaws.com/mnist/",
        training_md5={
            "train-images-idx3-ubyte": "6bbc9ace898e44ae57da46a324031adb",
            "train-labels-idx1-ubyte": "a25bea736e30d166cdddb491f175f624",
        },
    ),
    "fashion-mnist": Dataset(
        classes=(
            *("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat"),
            *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
        ),
        mirror="https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/",
        training_md5={
            "train-images-idx3-ubyte": "f4a8712d7a061bf5bd6d2ca38dc4d50a",
            "train-labels-idx1-ubyte": "9018921c3c673c538a1fc5bad174d6f9",
        },
    ),
}


@cache
def load_test_split(dataset: str) -> Split:
    return read_idx_split(Path(__file__).parent / dataset, "t10k")


def find_dataset(name: str, *, field: str) -> Dataset:
    if name not in DATASETS:
        raise InputError(
            f"There is no data set {name!r}. Choose from: {', '.join(DATASETS)}.", field=field
        )
    return DATASETS[name]


def built_in_dataset_of(training_images: NDArray[np.uint8]) -> str | None:
    header = struct.pack(">4I", 0x803, len(training_images), SIDE, SIDE)
    md5 = hashlib.md5(header + training_images.tobytes(), usedforsecurity=False).hexdigest()
    return next((name for name, d in DATASETS.items() if md5 in d.training_md5.values()), None)


def load_test_image(dataset: str, index: int) -> tuple[Image, int]:
    """One test image and its label."""
    find_dataset(dataset, field="image.dataset")
    images, labels = load_test_split(dataset)
    if not 0 <= index < len(images):
        raise InputError(
            f"The {dataset} test images are numbered 0 to {len(images) - 1}.", field="image.index"
        )
    return images[index], int(labels[index])


def download_training_split(dataset: str) -> Split:
    """The training split, from the user's cache folder. A missing or damaged file is fetched."""
    import pooch  # type: ignore[import-untyped]

    # pooch checks the file that a downloader writes, and our checksums are of uncompressed bytes.
    def download_and_decompress(url: str, path: str, _: object) -> None:
        download = io.BytesIO()
        pooch.HTTPDownloader(timeout=60)(url, download, None)
        Path(path).write_bytes(_decompressed(download.getvalue()))

    source, folder = DATASETS[dataset], cache_folder() / dataset
    for name, md5 in source.training_md5.items():
        url = f"{source.mirror}{name}.gz"
        try:
            pooch.retrieve(
                url, f"md5:{md5}", fname=name, path=folder, downloader=download_and_decompress
            )
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"Could not download {url} ({error}). Pass a folder that holds the files instead."
            ) from error
        except ValueError as error:
            raise InputError(f"{url} does not have the checksum of {dataset}'s {name}.") from error
    return read_idx_split(folder, "train")


def _decompressed(content: bytes) -> bytes:
    # A browser or an HTTP client may have unpacked a .gz file already, and kept its name.
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content


def has_idx(folder: Path, prefix: str = "") -> bool:
    return any(folder.glob(f"*{prefix}-images[-.]idx3-ubyte*"))


def find_idx_images(folder: Path, prefix: str) -> Path:
    return _find_idx(folder, f"{prefix}-images", "idx3-ubyte")


def read_idx_split(folder: Path, prefix: str) -> Split:
    """Read `<prefix>-images-idx3-ubyte` and its labels, gzipped or not."""
    images = read_idx(find_idx_images(folder, prefix))
    labels = read_idx(_find_idx(folder, f"{prefix}-labels", "idx1-ubyte", "idx2-int"))
    if labels.ndim == 2:
        # QMNIST follows each class with seven facts about where the image came from.
        labels = labels[:, :1].ravel()
    if images.shape != (*labels.shape, SIDE, SIDE):
        raise InputError(
            f"{folder} has {len(labels)} labels, so it needs as many {SIDE}x{SIDE} images, "
            f"but their shape is {images.shape}."
        )
    return Split(images.reshape(-1, PIXELS), labels.astype(np.int64))


def _find_idx(folder: Path, stem: str, *endings: str) -> Path:
    # Some archives spell the name `images.idx3-ubyte`, and some unpack into a folder so named.
    paths = [
        path
        for name in (f"*{stem}[-.]{ending}" for ending in endings)
        for pattern in (name, f"{name}.gz", f"{name}/{name}")
        for path in folder.glob(pattern)
        if path.is_file() and not path.name.startswith(".")
    ]
    if not paths:
        raise InputError(f"{folder} has no file {stem}-{endings[0]}, gzipped or plain.")
    if len({path.name.partition(stem)[0] for path in paths}) > 1:
        raise InputError(f"{folder} has the {stem} of several data sets. Keep one there.")
    return paths[0]


def read_idx(path: Path) -> NDArray[Any]:
    broken = InputError(f"{path} is not a whole IDX file of bytes or integers.")
    try:
        content = _decompressed(path.read_bytes())
        (magic,) = struct.unpack_from(">I", content)
        if magic not in _IDX_TYPES:
            raise broken
        dtype, dimensions = _IDX_TYPES[magic]
        shape = struct.unpack_from(f">{dimensions}I", content, offset=4)
    except (OSError, EOFError, zlib.error, struct.error) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error
    header = 4 * (1 + dimensions)
    if len(content) != header + math.prod(shape) * np.dtype(dtype).itemsize:
        raise broken
    return np.frombuffer(content, dtype, offset=header).reshape(shape)
