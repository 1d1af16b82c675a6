"""Finding the images and the labels among NumPy's arrays, in one NPZ file or in several files."""

import contextlib
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.data.class_folders import TEST_NAMES, TRAIN_NAMES
from judge_models.errors import InputError

# What Keras, MedMNIST, KMNIST, torch, scripts and a bare `np.savez(file, x, y)` call the arrays.
_IMAGE_NAMES = ("images", "imgs", "image", "x", "data", "arr_0")
_LABEL_NAMES = ("labels", "label", "y", "targets", "target", "arr_1")
_PART_NAMES = {"train": (*TRAIN_NAMES, ""), "test": TEST_NAMES}


class LabelledArrays(NamedTuple):
    images: NDArray[Any]
    labels: NDArray[Any]
    classes: NDArray[Any] | None = None


class _Stored(NamedTuple):
    """An array that is loaded only if needed, since others beside it may be large or pickled."""

    file: Path
    key: str | None  # in an NPZ file

    def load(self) -> NDArray[Any]:
        with _opened(self.file) as stream:
            if self.key is None:
                return np.lib.format.read_array(stream)
            return np.asarray(np.lib.npyio.NpzFile(stream)[self.key])


def is_array_file(path: Path) -> bool:
    if path.suffix.lower() in (".npz", ".npy"):
        return True
    return zipfile.is_zipfile(path) and any(name.endswith(".npy") for name in _members(path))


def read_array_parts(source: Path, files: Sequence[Path]) -> dict[str, LabelledArrays]:
    """The parts `train` and `test`, or one of them. `source` is the file, or the files' folder."""
    stored = _arrays_among(source, files)
    parts = {}
    for part, part_names in _PART_NAMES.items():
        for part_name in part_names:
            images = _find(stored, part_name, _IMAGE_NAMES)
            labels = _find(stored, part_name, _LABEL_NAMES)
            if images and labels:
                classes = stored["classes"].load() if "classes" in stored else None
                parts[part] = LabelledArrays(images.load(), labels.load(), classes)
                break
    if not parts:
        raise InputError(
            f"{source} has {list(stored)}, and needs `images` and `labels`. If they are in two "
            "files, such as train-images.npz and train-labels.npz, pass their folder."
        )
    return parts


def read_training_array(source: Path, files: Sequence[Path]) -> NDArray[Any]:
    """The images to train on, with no labels."""
    stored = _arrays_among(source, files)
    named = (_find(stored, part_name, _IMAGE_NAMES) for part_name in _PART_NAMES["train"])
    if images := next(iter(stored.values()) if len(stored) == 1 else filter(None, named), None):
        return images.load()
    raise InputError(f"{source} has {list(stored)}, and needs `images`.")


def _arrays_among(source: Path, files: Sequence[Path]) -> dict[str, _Stored]:
    stored: dict[str, _Stored] = {}
    for file in files:
        for name, array in _arrays_in(file).items():
            if stored.setdefault(name, array).file != file and name != "classes":
                raise InputError(f"{source} has the {name} of several data sets. Keep one there.")
    return stored


def _arrays_in(file: Path) -> dict[str, _Stored]:
    """By name in lower case. An array alone in its file goes by the end of the file's name."""
    own_name = "_".join(re.split(r"[-_. ]", file.stem.lower())[-2:])
    if file.suffix.lower() == ".npy":
        return {own_name: _Stored(file, None)}
    keys = [name.removesuffix(".npy") for name in _members(file)]
    return {key.lower() if len(keys) > 1 else own_name: _Stored(file, key) for key in keys}


def _find(stored: dict[str, _Stored], part: str, names: Sequence[str]) -> _Stored | None:
    """The part may come first or last, as in train_images, x_train and trainX."""
    for name in names:
        for spelling in (f"{part}_{name}", f"{name}_{part}", part + name, name + part):
            if spelling in stored:
                return stored[spelling]
    return None


def _members(file: Path) -> list[str]:
    with _opened(file) as stream:
        return zipfile.ZipFile(stream).namelist()


@contextlib.contextmanager
def _opened(file: Path) -> Iterator[BinaryIO]:
    with file.open("rb") as stream:
        try:
            yield stream
        except Exception as error:
            # zipfile and NumPy raise many kinds of error for a damaged file.
            raise InputError(f"{file} is not a NumPy file of plain arrays: {error}") from error
