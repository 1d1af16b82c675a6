"""A user's files in a folder for each class, for training a judge or for a room's rounds."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from judge_models.errors import InputError

Content = TypeVar("Content")

TRAIN_NAMES = ("train", "training")
# In order of preference.
TEST_NAMES = ("test", "testing", "val", "valid", "validation", "dev", "eval")
# Any collection may have this many bad files, and a large one may have a tenth.
FEW_BAD_FILES = 5

_ANNOTATION_FOLDERS = {"labels", "annotations"}
_NOTES = {"classes.txt", "labels.txt", "readme.txt", "license.txt"}
_YOLO_BOX = re.compile(rb"\d+( [01]\.\d+){4}")


class ClassFile(NamedTuple):
    class_name: str
    path: Path


def visible(folder: Path) -> list[Path]:
    """Without what macOS, Jupyter and the like leave behind."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))


def subfolders(folder: Path) -> list[Path]:
    return [path for path in visible(folder) if path.is_dir()]


def find_parts(
    root: Path, suffixes: Collection[str], tell: Callable[[str], None]
) -> dict[str, list[ClassFile]]:
    """The files of each part, such as `train` and `val`. With no such folders, all is `train`."""
    folders = subfolders(root)
    # An archive often unpacks into one more folder.
    if len(folders) == 1 and not _has_part_name(folders[0]) and subfolders(folders[0]):
        return find_parts(folders[0], suffixes, tell)
    # A folder `train` with no folders in it is a class, like `bus`.
    holders = [folder for folder in folders if _has_part_name(folder) and subfolders(folder)]
    others = [folder for folder in folders if folder not in holders]
    if others and not holders and all(map(_has_part_name, others)):
        raise InputError(f"{others[0]} needs a folder for each class in it.")

    class_folders = {holder.name.lower(): subfolders(holder) for holder in holders}
    if others and class_folders.keys().isdisjoint(TRAIN_NAMES):
        class_folders["train"] = others
        for folder in filter(_has_part_name, others):
            tell(f"{folder} has no folders in it, so it was taken for a class.")
    parts = {
        name: [file for folder in classes for file in _files_of_class(folder, suffixes)]
        for name, classes in class_folders.items()
    }
    _tell_of_skipped(root, {file.path for files in parts.values() for file in files}, tell)
    return parts


def read_files(
    files: Sequence[ClassFile],
    read: Callable[[Path, bytes], Content],
    tell: Callable[[str], None],
    *,
    most: int | None = None,
) -> dict[ClassFile, Content]:
    """Read them in order, passing over a few bad ones. Many are a sign of another mistake."""
    contents: dict[ClassFile, Content] = {}
    faults: dict[ClassFile, str] = {}
    for file in files:
        if len(contents) == most:
            break
        try:
            if not (content := file.path.read_bytes()):
                raise InputError("The file is empty.")
            contents[file] = read(file.path, content)
        except (InputError, OSError) as error:
            faults[file] = f"{file.path}: {str(error).removeprefix('image: ')}"

    bad, tried = len(faults), len(faults) + len(contents)
    examples = "\n".join(list(faults.values())[:FEW_BAD_FILES])
    if bad > max(FEW_BAD_FILES, tried / 10) or 2 * bad > len(files):
        raise InputError(f"{bad} of {tried} files cannot be read, such as:\n{examples}")
    classes_left = {file.class_name for file in files if file not in faults}
    for file, fault in faults.items():
        if file.class_name not in classes_left:
            raise InputError(f"No file of {file.class_name!r} can be read. {fault}")
        tell(f"Skipped {fault}")
    return contents


def _has_part_name(folder: Path) -> bool:
    return folder.name.lower() in (*TRAIN_NAMES, *TEST_NAMES)


def _files_of_class(folder: Path, suffixes: Collection[str]) -> list[ClassFile]:
    paths = [path for path in visible(folder) if not path.is_dir()]
    pictures = [path for path in paths if path.suffix.lower() in suffixes and not _is_text(path)]
    annotated = {name for picture in pictures for name in (picture.stem, picture.name)}
    files = [
        ClassFile(folder.name, path)
        for path in paths
        if path.suffix.lower() in suffixes and not _is_sidecar(path, annotated)
    ]
    if folder.name.lower() in _ANNOTATION_FOLDERS and all(_is_text(file.path) for file in files):
        return []
    if not files:
        held = count_by_kind(visible(folder))
        raise InputError(f"{folder} has no files that can be used. It holds {held}.")
    return files


def _is_text(path: Path) -> bool:
    return path.suffix.lower() == ".txt"


def _is_sidecar(path: Path, annotated: set[str]) -> bool:
    """A .txt file that is about the pictures beside it, such as a caption or YOLO's boxes."""
    if not _is_text(path):
        return False
    if path.stem in annotated or (annotated and path.name.lower() in _NOTES):
        return True
    return path.is_file() and _YOLO_BOX.match(path.read_bytes()) is not None


def _tell_of_skipped(root: Path, used: set[Path], tell: Callable[[str], None]) -> None:
    class_folders = {path.parent for path in used}
    entered = {root} | class_folders | {folder.parent for folder in class_folders}
    skipped = {path for folder in entered for path in visible(folder)} - used - entered
    if used and skipped:
        tell(f"Skipped in {root}: {count_by_kind(sorted(skipped))}.")


def count_by_kind(paths: Sequence[Path]) -> str:
    """Such as "2 files (.txt), 3 files (in pets/cat/old)"."""
    counts = Counter(path.suffix.lower() or "no extension" for path in paths if not path.is_dir())
    for folder in filter(Path.is_dir, paths):
        counts[f"in {folder}"] = sum(path.is_file() for path in folder.rglob("[!.]*"))
    listed = [f"{n} {'file' if n == 1 else 'files'} ({kind})" for kind, n in counts.items()]
    return ", ".join(listed) or "nothing"
