"""Labelled 28x28 images: the test splits that ship with the package, and training splits."""

import gzip
import hashlib
import math
import struct
import urllib.request
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.errors import InputError
from judge_models.storage import cache_folder, write_atomically

SIDE = 28
PIXELS = SIDE * SIDE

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
        if len(classes) == len(self.classes) and not set(classes) & set(self.classes):
            return list(range(len(classes)))
        return [classes.index(name) if name in classes else -1 for name in self.classes]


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
    return read_idx_split(Path(__file__).parent / "data" / dataset, "t10k")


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
    """The training split, fetched once into the user's cache folder."""
    source = DATASETS[dataset]
    folder = cache_folder() / dataset
    folder.mkdir(parents=True, exist_ok=True)
    for name, md5 in source.training_md5.items():
        if (folder / name).exists():
            continue
        url = f"{source.mirror}{name}.gz"
        try:
            with urllib.request.urlopen(url, timeout=60) as response:
                content = gzip.decompress(response.read())
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"Could not download {url} ({error}). Pass a folder that holds the files instead."
            ) from error
        if hashlib.md5(content, usedforsecurity=False).hexdigest() != md5:
            raise InputError(f"{url} does not have the checksum of {dataset}'s {name}.")
        write_atomically(folder / name, content)
    return read_idx_split(folder, "train")


def has_idx(folder: Path, prefix: str = "") -> bool:
    return any(folder.glob(f"*{prefix}-images[-.]idx3-ubyte*"))


def read_idx_split(folder: Path, prefix: str) -> Split:
    """Read `<prefix>-images-idx3-ubyte` and its labels, gzipped or not."""
    images = _read_idx(folder, f"{prefix}-images", dimensions=3)
    labels = _read_idx(folder, f"{prefix}-labels", dimensions=1)
    if images.shape != (len(labels), SIDE, SIDE):
        raise InputError(
            f"{folder} has {len(labels)} labels, so it needs as many {SIDE}x{SIDE} images, "
            f"but their shape is {images.shape}."
        )
    return Split(images.reshape(-1, PIXELS), labels.astype(np.int64))


def _read_idx(folder: Path, stem: str, *, dimensions: int) -> NDArray[np.uint8]:
    # Some archives spell the name `images.idx3-ubyte`, and some unpack into a folder so named.
    name = f"*{stem}[-.]idx{dimensions}-ubyte"
    paths = [*folder.glob(name), *folder.glob(f"{name}.gz"), *folder.glob(f"{name}/{name}")]
    paths = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    if not paths:
        raise InputError(f"{folder} has no file {stem}-idx{dimensions}-ubyte, gzipped or plain.")
    if len({path.name.partition(stem)[0] for path in paths}) > 1:
        raise InputError(f"{folder} has the {stem} of several data sets. Keep one there.")
    path = paths[0]
    try:
        content = path.read_bytes()
        if path.suffix == ".gz":
            content = gzip.decompress(content)
        magic, *shape = struct.unpack_from(f">{1 + dimensions}I", content)
    except (OSError, EOFError, zlib.error, struct.error) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error
    header = 4 * (1 + dimensions)
    if magic != 0x800 + dimensions or len(content) != header + math.prod(shape):
        raise InputError(f"{path} is not a whole IDX file of bytes.")
    return np.frombuffer(content, np.uint8, offset=header).reshape(shape)
