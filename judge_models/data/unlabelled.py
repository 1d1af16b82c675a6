"""A user's training images alone. Any labels beside them are never looked at."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.data import emnist
from judge_models.data.array_files import is_array_file, read_training_array
from judge_models.data.arrays import images_from_array
from judge_models.data.class_folders import (
    TEST_NAMES,
    ClassFile,
    count_by_kind,
    read_files,
    subfolders,
    visible,
)
from judge_models.data.data_files import TABLE_SUFFIXES, Tell, choose_tables
from judge_models.data.datasets import (
    DATASETS,
    PIXELS,
    download_training_split,
    find_idx_images,
    has_idx,
    read_idx,
)
from judge_models.data.pictures.reading import PICTURE_SUFFIXES, image_from_picture
from judge_models.data.tables import read_table
from judge_models.data.text import read_text_file
from judge_models.errors import InputError
from judge_models.networks.cards import NetworkCard


def images_for(
    card: NetworkCard, path: Path | None, *, tell: Tell = lambda _: None
) -> NDArray[np.uint8]:
    """A user's images, read as this judge's are or, with no `path`, those of its own data set."""
    if path:
        return read_unlabelled(path, digits=card.judges_digits, tell=tell)
    if card.dataset not in DATASETS:
        raise InputError(
            f"The data set {card.dataset!r} is not built in. Pass its images as --data."
        )
    return _in_order(download_training_split(card.dataset).images)


def read_unlabelled(path: Path, *, digits: bool, tell: Tell = lambda _: None) -> NDArray[np.uint8]:
    """[count, PIXELS], sorted by their bytes, since a data set's order may follow its labels."""
    found = _read(path, digits, tell)
    try:
        images = images_from_array(found, lambda remark: tell(f"{path}: {remark}"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return _in_order(images)


def _in_order(images: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return images[np.ascontiguousarray(images).view(f"V{PIXELS}").ravel().argsort()]


def _read(path: Path, digits: bool, tell: Tell) -> NDArray[Any]:
    files = [path] if path.is_file() else [file for file in visible(path) if file.is_file()]
    for folder in filter(has_idx, (path, path / "raw") if path.is_dir() else ()):
        images = read_idx(file := find_idx_images(folder, "train"))
        return images.transpose(0, 2, 1) if emnist.is_emnist(file) else images
    if arrays := list(filter(is_array_file, files)):
        return read_training_array(path, arrays)
    if pictures := _training_pictures(path):
        read = read_files(pictures, lambda _, data: image_from_picture(data, digit=digits)[0], tell)
        return np.array(list(read.values()))
    if tables := [file for file in files if file == path or file.suffix.lower() in TABLE_SUFFIXES]:
        file = path if path.is_file() else choose_tables(path, tables, tell).get("train", path)
        if file.is_file():
            return np.array(list(read_table(file, read_text_file(file), tell).images), np.float32)
    if len(folders := subfolders(path)) == 1:
        return _read(folders[0], digits, tell)
    raise InputError(f"{path} has no images to train on. It holds {count_by_kind(visible(path))}.")


def _training_pictures(root: Path) -> list[ClassFile]:
    """At any depth, but not in a test part."""
    if root.is_file():
        return []
    parts = [one for one in visible(root) if one.name.lower() not in TEST_NAMES]
    files = (file for part in parts for file in (part, *sorted(part.rglob("[!.]*"))))
    return [ClassFile(root.name, file) for file in files if file.suffix.lower() in PICTURE_SUFFIXES]
