"""Reading a user's labelled images: from IDX, NumPy or CSV files, or from folders of pictures."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.data import emnist
from judge_models.data.array_files import is_array_file, read_array_parts
from judge_models.data.arrays import images_from_array
from judge_models.data.class_folders import (
    TEST_NAMES,
    TRAIN_NAMES,
    ClassFile,
    count_by_kind,
    find_parts,
    read_files,
    subfolders,
    visible,
)
from judge_models.data.datasets import PIXELS, find_idx_images, has_idx, read_idx_split
from judge_models.data.pictures.reading import PICTURE_SUFFIXES, image_from_picture
from judge_models.data.tables import read_table
from judge_models.data.text import decode_text, read_text_file
from judge_models.errors import InputError

Tell = Callable[[str], None]

TABLE_SUFFIXES = (".csv", ".tsv", ".arff")


class Examples(NamedTuple):
    images: NDArray[np.uint8]  # [count, PIXELS]
    names: list[str]  # each image's class
    classes: tuple[str, ...] = ()  # in order, if the data gives one


class UnlabelledError(InputError):
    """The images have no labels, as those of a competition's test set."""


# The parts `train` and `test`, or one of them. A part is read only when it is called for.
Parts = dict[str, Callable[[], Examples]]


def open_data(path: Path, *, digits: bool, tell: Tell) -> Parts:
    """Data that is not divided is all `train`. Pictures of `digits` are cropped and centred."""
    if path.is_file():
        return _open_file(path, tell)
    if has_idx(path):
        return _open_idx(path, tell)
    # This is how torchvision keeps a data set.
    if has_idx(path / "raw"):
        return _open_idx(path / "raw", tell)
    folders = subfolders(path)
    if any(file.suffix.lower() in PICTURE_SUFFIXES for f in folders for file in f.rglob("[!.]*")):
        return _open_pictures(path, digits, tell)
    files = [file for file in visible(path) if file.is_file()]
    if arrays := list(filter(is_array_file, files)):
        return _open_arrays(path, arrays, tell)
    if tables := [file for file in files if file.suffix.lower() in TABLE_SUFFIXES]:
        chosen = choose_tables(path, tables, tell).items()
        return {part: partial(_read_table, file, tell) for part, file in chosen}
    # An archive often unpacks into one more folder.
    if len(folders) == 1:
        return open_data(folders[0], digits=digits, tell=tell)
    if data_sets := [folder for folder in folders if has_idx(folder) or has_idx(folder / "raw")]:
        raise InputError(f"{path} has its data in folders. Pass one, such as {data_sets[0]}.")
    raise InputError(
        f"{path} has neither IDX files nor NPZ or CSV files, nor a folder of pictures for each "
        f"class. It holds {count_by_kind(visible(path))}."
    )


def _open_file(path: Path, tell: Tell) -> Parts:
    if re.search(r"idx\d-(ubyte|int)", path.name):
        raise InputError(f"{path} is one of a set of IDX files. Pass their folder.")
    if path.suffix.lower() in PICTURE_SUFFIXES:
        raise InputError(f"{path} is one picture. Pass a folder that has a folder for each class.")
    if is_array_file(path):
        return _open_arrays(path, [path], tell)
    return {"train": partial(_read_table, path, tell)}


def _open_idx(folder: Path, tell: Tell) -> Parts:
    parts: Parts = {}
    for part, prefix in (("train", "train"), ("test", "t10k"), ("test", "test")):
        if has_idx(folder, prefix):
            parts.setdefault(part, partial(_read_idx, folder, prefix, tell))
    if not parts:
        raise InputError(
            f"{folder} has no IDX file named train-images-idx3-ubyte or t10k-images-idx3-ubyte."
        )
    return parts


def _read_idx(folder: Path, prefix: str, tell: Tell) -> Examples:
    file = find_idx_images(folder, prefix)
    images, labels = read_idx_split(folder, prefix)
    if emnist.is_emnist(file):
        emnist.tell_of_transposing(file, tell)
        images = images.take(emnist.UPRIGHT_ORDER, axis=1)
        labels = labels - emnist.first_label(file, set(labels.tolist()), tell)
    return _checked(file, tell, images, labels)


def _open_arrays(source: Path, files: list[Path], tell: Tell) -> Parts:
    parts = read_array_parts(source, files)
    if emnist.is_emnist(files[0]):
        tell(f"{source}: EMNIST's own files are transposed, but arrays are taken to be upright.")
    return {part: partial(_checked, source, tell, *arrays) for part, arrays in parts.items()}


def choose_tables(folder: Path, tables: list[Path], tell: Tell) -> dict[str, Path]:
    """The file of each part that there is."""

    def table_named(part_names: tuple[str, ...]) -> Path | None:
        for name in part_names:
            found = [table for table in tables if name in re.split("[^a-z]", table.stem.lower())]
            if len(found) > 1:
                raise InputError(
                    f"{folder} has both {found[0].name} and {found[1].name}. Pass one."
                )
            if found:
                return found[0]
        return None

    files = {"train": table_named(TRAIN_NAMES), "test": table_named(TEST_NAMES)}
    if not any(files.values()):
        if len(tables) > 1:
            raise InputError(f"{folder} has several tables, and none is named train. Pass one.")
        files["train"] = tables[0]
    if skipped := [table.name for table in tables if table not in files.values()]:
        tell(f"Skipped in {folder}: {', '.join(skipped)}.")
    return {part: file for part, file in files.items() if file}


def _read_table(file: Path, tell: Tell) -> Examples:
    table = read_table(file, read_text_file(file), tell)
    if table.labels is None:
        raise UnlabelledError(f"{file} has no labels, only pixels and perhaps a row index.")
    # A value too large for float32 is refused below, as not finite.
    with np.errstate(over="ignore"):
        images = np.fromiter(table.images, np.dtype((np.float32, PIXELS)), len(table.lines))
    return _checked(file, tell, images, np.array(table.labels, str))


def _open_pictures(root: Path, digits: bool, tell: Tell) -> Parts:
    found = find_parts(root, PICTURE_SUFFIXES, tell)
    chosen = {
        part: name
        for part, part_names in (("train", TRAIN_NAMES), ("test", TEST_NAMES))
        if (name := next(filter(found.get, part_names), None))
    }
    if not chosen:
        raise InputError(f"{root} needs a folder of pictures for each class.")
    for name in sorted(found.keys() - chosen.values()):
        tell(f"Skipped {name}/ in {root}: {len(found[name])} pictures. One test part is used.")
    return {
        part: partial(_read_pictures, found[name], digits, tell) for part, name in chosen.items()
    }


def _read_pictures(files: list[ClassFile], digits: bool, tell: Tell) -> Examples:
    images = read_files(
        files, lambda _, content: image_from_picture(content, digit=digits)[0], tell
    )
    return Examples(np.array(list(images.values())), [file.class_name for file in images])


def _checked(
    path: Path,
    tell: Tell,
    images: NDArray[Any],
    labels: NDArray[Any],
    classes: NDArray[Any] | None = None,
) -> Examples:
    try:
        pixels = images_from_array(images, lambda remark: tell(f"{path}: {remark}"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    labels = _one_label_each(path, labels, len(pixels))
    if labels.dtype.kind not in "fiub":
        return Examples(pixels, _as_names(path, labels))
    if not ((labels == np.rint(labels)) & (labels >= 0) & (labels.astype(float) < 2**63)).all():
        raise InputError(f"{path} has a label that is not a name or a whole number from 0.")
    labels = labels.astype(np.int64)
    if classes is None:
        return Examples(pixels, _as_names(path, labels))
    if labels.max() >= classes.size:
        raise InputError(f"{path} has the label {labels.max()}, but {classes.size} classes.")
    names = _as_names(path, classes)
    return Examples(pixels, [names[label] for label in labels], tuple(names))


def _one_label_each(path: Path, labels: NDArray[Any], count: int) -> NDArray[Any]:
    if labels.shape in ((count,), (count, 1), (1, count)):
        return labels.ravel()
    if labels.ndim != 2 or len(labels) != count:
        raise InputError(f"{path} has {count} images, but labels of shape {labels.shape}.")
    if labels.dtype.kind not in "fiub" or not np.allclose(labels.sum(axis=1), 1, atol=0.05):
        raise InputError(f"{path} has {labels.shape[1]} labels an image, which are not one-hot.")
    chosen: NDArray[Any] = labels.argmax(axis=1)
    return chosen


def _as_names(path: Path, array: NDArray[Any]) -> list[str]:
    if array.dtype.kind not in "fiubSU":
        raise InputError(f"{path} has labels or classes of {array.dtype}, not numbers or names.")
    cells = array.ravel().tolist()
    names = {
        cell: decode_text(cell) if isinstance(cell, bytes) else str(cell) for cell in set(cells)
    }
    return [names[cell] for cell in cells]
