"""Images to train or test a judge on, labelled by position among its classes."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from judge_models.data.data_files import Examples, Parts, Tell, UnlabelledError, open_data
from judge_models.data.datasets import (
    DATASETS,
    Split,
    built_in_dataset_of,
    download_training_split,
    find_dataset,
    load_test_split,
)
from judge_models.errors import InputError
from judge_models.networks.cards import Description, NetworkCard, are_bare_numbers, numbered_classes

CUSTOM = "custom"
HELD_OUT = 0.1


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
        raise InputError(
            f"None of the judge's classes, such as {classes[0]!r}, is named as {dataset}'s are. "
            "Pass its images as --data."
        )
    return Split(images[labels >= 0], labels[labels >= 0])


def read_for_training(path: Path, dataset: str | None, *, tell: Tell = lambda _: None) -> Labelled:
    """Where the data has no test part, a tenth is held out. `dataset` is the name to record."""
    parts = open_data(path, digits=dataset == "mnist", tell=tell)
    if "train" not in parts:
        raise InputError(f"{path} has test images only, and none to train on.")
    train, test = parts["train"](), _read_test_part(parts, tell)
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

    recorded = dataset or built_in_dataset_of(train.images) or CUSTOM
    if built_in := DATASETS.get(recorded):
        names = dict(zip(numbered_classes(len(built_in.classes)), built_in.classes, strict=True))
        # Known images with fewer classes may have been labelled anew, unless the user says not.
        if set(classes) == names.keys() or (dataset and set(classes) < names.keys()):
            classes = tuple(names[number] for number in classes)
        elif max(built_in.positions_in(classes)) < 0:
            tell(
                f"{path} names its classes otherwise than {recorded}, so a debate of an image "
                f"such as {recorded}:7 will need --honest."
            )
    return Labelled(recorded, classes, split, test_split)


def class_names(card: Description) -> tuple[str, ...]:
    """A judge of a built-in data set that only numbers its classes has that data set's."""
    known = DATASETS[card.dataset].classes if card.dataset in DATASETS else ()
    if are_bare_numbers(card.classes) and len(card.classes) <= len(known):
        return known[: len(card.classes)]
    return card.classes


def read_for_testing(
    path: Path, classes: Sequence[str], *, digits: bool, tell: Tell = lambda _: None
) -> Split:
    """The data's test part, or all of it if it has none, labelled by position in `classes`.

    Classes are matched by name, and by position only where one side has nothing but numbers.
    """
    parts = open_data(path, digits=digits, tell=tell)
    test = _read_test_part(parts, tell) or parts["train"]()
    if dataset := _built_in_test_split_in(test):
        if -1 in (positions := DATASETS[dataset].positions_in(classes)):
            lacking = DATASETS[dataset].classes[positions.index(-1)]
            raise InputError(f"{path} is {dataset}, whose class {lacking!r} the judge lacks.")
        return built_in_for_testing(dataset, classes)
    own_classes = test.classes or _in_order(test.names)
    by_position: Sequence[str] = classes
    if not test.classes and all(map(str.isdecimal, own_classes)):
        # A judge of the classes 3 and 8 has numbers for names, which are not its positions.
        if all(name == str(n) for n, name in enumerate(classes) if name.isdecimal()):
            by_position = numbered_classes(len(classes))
    # The classes of a judge of digits look like bare numbers, but are the digits' names.
    elif are_bare_numbers(classes) and not digits and len(own_classes) == len(classes):
        by_position = classes if set(own_classes) == set(classes) else own_classes
    split = _numbered(test, by_position, path)
    if pairs := [f"{a} as {b}" for a, b in zip(by_position, classes, strict=True) if a != b]:
        more = ", and so on" if len(pairs) > 10 else ""
        tell(f"{path}: Classes were matched by position: {', '.join(pairs[:10])}{more}.")
    return split


def _read_test_part(parts: Parts, tell: Tell) -> Examples | None:
    try:
        return parts["test"]() if "test" in parts else None
    except UnlabelledError as error:
        if "train" not in parts:
            raise
        tell(f"{error} It was skipped.")
        return None


def _built_in_test_split_in(examples: Examples) -> str | None:
    """The files of a built-in data set only number its classes, but their names are known."""
    for dataset in DATASETS:
        images, labels = load_test_split(dataset)
        if np.array_equal(examples.images, images) and examples.names == list(map(str, labels)):
            return dataset
    return None


def _in_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names), key=lambda name: (name.isdecimal() and len(name), name)))


def _numbered(examples: Examples, classes: Sequence[str], path: Path) -> Split:
    numbers = {name: number for number, name in enumerate(classes)}
    if unknown := set(examples.names) - numbers.keys():
        raise InputError(f"{path} tests the class {min(unknown)!r}, which the judge does not have.")
    return Split(examples.images, np.array([numbers[name] for name in examples.names]))


def split_to_test(card: NetworkCard, path: Path | None, *, tell: Tell = lambda _: None) -> Split:
    """A user's test images or, with no `path`, those of the network's own data set."""
    if not path:
        return built_in_for_testing(card.dataset, card.classes)
    return read_for_testing(path, class_names(card), digits=card.judges_digits, tell=tell)
