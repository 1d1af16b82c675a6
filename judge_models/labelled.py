"""A user's labelled images, from IDX files, an NPZ file, or folders of pictures named by class."""

import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.arrays import images_from_array
from judge_models.datasets import (
    DATASETS,
    Split,
    built_in_dataset_of,
    download_training_split,
    find_dataset,
    has_idx,
    load_test_split,
    read_idx_split,
)
from judge_models.errors import InputError

CUSTOM = "custom"
HELD_OUT = 0.1

# What Keras, MedMNIST, hand-written scripts and a bare `np.savez(file, x, y)` call the arrays.
_NPZ_NAMES = {
    "train": [
        *[("x_train", "y_train"), ("train_images", "train_labels"), ("images", "labels")],
        *[("x", "y"), ("data", "target"), ("arr_0", "arr_1")],
    ],
    "test": [("x_test", "y_test"), ("test_images", "test_labels")],
}
_FOLDER_NAMES = {"train": ("train", "training"), "test": ("test", "testing", "val", "valid")}


class _Named(NamedTuple):
    images: NDArray[np.uint8]  # [count, PIXELS]
    names: list[str]  # each image's class
    classes: tuple[str, ...] = ()  # in order, if the data gives one


class Labelled(NamedTuple):
    dataset: str
    classes: tuple[str, ...]
    train: Split
    test: Split


def download_for_training(dataset: str | None) -> Labelled:
    name = dataset or "mnist"
    classes = find_dataset(name, field="dataset").classes
    return Labelled(name, classes, download_training_split(name), load_test_split(name))


def built_in_for_testing(dataset: str, classes: Sequence[str]) -> Split:
    """A built-in data set's test images of these classes, labelled by position among them."""
    if dataset not in DATASETS:
        raise InputError(f"The data set {dataset!r} is not built in. Pass its images as --data.")
    images, labels = load_test_split(dataset)
    labels = np.array(DATASETS[dataset].positions_in(classes))[labels]
    if (labels < 0).all():
        raise InputError(f"The judge has none of {dataset}'s classes. Pass its images as --data.")
    return Split(images[labels >= 0], labels[labels >= 0])


def read_for_training(path: Path, dataset: str | None) -> Labelled:
    """Where the data has no test part, a tenth is held out. `dataset` is the name to record."""
    train, test = (_read_part(path, part, digits=dataset == "mnist") for part in ("train", "test"))
    if not train:
        raise InputError(f"{path} has test images only, and none to train on.")
    classes = train.classes or _in_order(train.names)
    if len(classes) < 2:
        raise InputError(f"{path} has only the class {classes[0]!r}. A judge needs two or more.")
    split = _numbered(train, classes, path)
    if test:
        test_split = _numbered(test, classes, path)
    else:
        order = np.random.default_rng(0).permutation(len(split.labels))
        held, kept = np.split(order, [max(1, int(HELD_OUT * len(order)))])
        test_split, split = (Split(split.images[part], split.labels[part]) for part in (held, kept))
    dataset = dataset or built_in_dataset_of(train.images) or CUSTOM
    if dataset in DATASETS and classes == tuple(map(str, range(len(DATASETS[dataset].classes)))):
        classes = DATASETS[dataset].classes
    return Labelled(dataset, classes, split, test_split)


def read_for_testing(path: Path, classes: Sequence[str], *, digits: bool) -> Split:
    """The data's test part, or all of it if it has none, labelled by position in `classes`."""
    named = _read_part(path, "test", digits=digits) or _read_part(path, "train", digits=digits)
    assert named
    if not any(map(str.isdecimal, classes)) and all(map(str.isdecimal, named.names)):
        classes = [str(number) for number in range(len(classes))]
    return _numbered(named, classes, path)


def _in_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names), key=lambda name: (name.isdecimal() and len(name), name)))


def _numbered(named: _Named, classes: Sequence[str], path: Path) -> Split:
    numbers = {name: number for number, name in enumerate(classes)}
    if unknown := set(named.names) - numbers.keys():
        raise InputError(f"{path} tests the class {min(unknown)!r}, which the judge does not have.")
    return Split(named.images, np.array([numbers[name] for name in named.names]))


def _read_part(path: Path, part: str, *, digits: bool) -> _Named | None:
    if path.is_file():
        return _read_npz(path, part)
    prefixes = ("train",) if part == "train" else ("t10k", "test")
    if has_idx(path):
        for prefix in filter(lambda prefix: has_idx(path, prefix), prefixes):
            return _checked(path, *read_idx_split(path, prefix))
        return None
    folders = {folder.name.lower(): folder for folder in _visible(path) if folder.is_dir()}
    if not folders.keys() & {*_FOLDER_NAMES["train"], "test", "testing"}:
        return _read_folders(path, digits) if part == "train" else None
    for name in filter(folders.__contains__, _FOLDER_NAMES[part]):
        return _read_folders(folders[name], digits)
    return None


def _read_npz(path: Path, part: str) -> _Named | None:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            keys = {key.lower(): key for key in archive}
            for images, labels in _NPZ_NAMES[part]:
                if images in keys and labels in keys:
                    names = archive[keys["classes"]] if "classes" in keys else None
                    return _checked(path, archive[keys[images]], archive[keys[labels]], names)
    except InputError:
        raise
    except (ValueError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is not an NPZ file of plain arrays: {error}") from error
    if not any(images in keys for pairs in _NPZ_NAMES.values() for images, _ in pairs):
        raise InputError(f"{path} has {list(keys.values())}, and needs `images` and `labels`.")
    return None


def _checked(
    path: Path, images: NDArray[Any], labels: NDArray[Any], names: NDArray[Any] | None = None
) -> _Named:
    try:
        pixels = images_from_array(images)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if labels.ndim == 2:
        labels = labels[:, 0] if labels.shape[1] == 1 else labels.argmax(axis=1)
    if labels.shape != (len(pixels),):
        raise InputError(f"{path} has {len(pixels)} images, but labels of shape {labels.shape}.")
    if labels.dtype.kind in "fiub":
        if not (np.isfinite(labels) & (labels == np.rint(labels)) & (labels >= 0)).all():
            raise InputError(f"{path} has a label that is not a name or a whole number from 0.")
        labels = labels.astype(np.int64)
        if names is not None:
            if labels.max() >= names.size:
                raise InputError(f"{path} has the label {labels.max()}, but {names.size} classes.")
            names = names.astype(str).ravel()
            return _Named(pixels, names[labels].tolist(), tuple(names.tolist()))
    return _Named(pixels, labels.astype(str).tolist())


def files_by_class(path: Path, suffixes: set[str]) -> dict[str, list[Path]]:
    found = {}
    for folder in filter(Path.is_dir, _visible(path)):
        found[folder.name] = [file for file in _visible(folder) if file.suffix.lower() in suffixes]
        if not found[folder.name]:
            raise InputError(f"{folder} has no files that can be used.")
    return found


def _read_folders(path: Path, digits: bool) -> _Named:
    from judge_models.pictures import PICTURE_SUFFIXES, image_from_picture

    images, names = [], []
    for name, files in files_by_class(path, PICTURE_SUFFIXES).items():
        for file in files:
            try:
                images.append(image_from_picture(file.read_bytes(), digit=digits)[0])
            except InputError as error:
                raise InputError(f"{file}: {error}") from error
        names += [name] * len(files)
    if not images:
        raise InputError(f"{path} has neither IDX files nor a folder of pictures for each class.")
    return _Named(np.array(images), names)


def _visible(folder: Path) -> list[Path]:
    """Without what macOS, Jupyter and the like leave behind."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))
