import struct

import numpy as np
import pytest

from judge_models.data.datasets import load_test_split
from judge_models.data.labelled import read_for_testing, read_for_training
from judge_models.errors import InputError
from tests.pictures import saved

IMAGES, LABELS = (part[:200] for part in load_test_split("mnist"))
SQUARES = IMAGES.reshape(-1, 28, 28)


def as_npz(**arrays):
    return lambda folder: np.savez(folder / "data.npz", **arrays) or folder / "data.npz"


def as_idx(folder, name="my", images=SQUARES, labels=LABELS):
    header = struct.pack(">4I", 2051, len(images), 28, 28)
    (folder / f"{name}-train-images-idx3-ubyte").write_bytes(header + images.tobytes())
    (folder / f"{name}-train-labels-idx1-ubyte").write_bytes(
        struct.pack(">2I", 2049, len(labels)) + labels.astype(np.uint8).tobytes()
    )
    return folder


def as_emnist(folder):
    return as_idx(folder, "emnist-letters", SQUARES.transpose(0, 2, 1), LABELS + 1)


def as_qmnist(folder):
    (as_idx(folder, "qmnist") / "qmnist-train-labels-idx1-ubyte").unlink()
    facts = np.column_stack([LABELS, np.full((200, 7), 2100)]).astype(">i4")
    header = struct.pack(">3I", 0xC02, 200, 8)
    (folder / "qmnist-train-labels-idx2-int").write_bytes(header + facts.tobytes())
    return folder


def as_torchvision(folder):
    (folder / "MNIST/raw").mkdir(parents=True)
    as_idx(folder / "MNIST/raw")
    return folder


def as_kmnist(folder):
    np.savez(folder / "kmnist-train-imgs.npz", SQUARES)
    np.savez(folder / "kmnist-train-labels.npz", LABELS)
    return folder


def as_csv(folder):
    np.savetxt(folder / "train.csv", np.column_stack([LABELS, IMAGES]), "%d", ",")
    return folder / "train.csv"


def as_kaggle(folder):
    np.savetxt(folder / "test.csv", IMAGES[:5], "%d", ",")
    (folder / "sample_submission.csv").write_text("ImageId,Label\n1,0")
    return as_csv(folder).parent


def as_file(name, content):
    return lambda folder: (folder / name).write_bytes(content) and folder / name


def as_folders(folder):
    for number, (image, label) in enumerate(zip(SQUARES, LABELS, strict=True)):
        (folder / str(label)).mkdir(exist_ok=True)
        (folder / str(label) / f"{number}.PNG").write_bytes(saved(255 - image))
    (folder / ".ipynb_checkpoints").mkdir()
    for litter in ("._0.png", "Thumbs.db"):
        (folder / "7" / litter).write_text("not a picture")
    return folder


@pytest.mark.parametrize(
    "save",
    [
        as_idx,
        as_emnist,
        as_qmnist,
        as_torchvision,
        as_kmnist,
        as_csv,
        as_kaggle,
        as_folders,
        as_npz(images=SQUARES, targets=LABELS),
        as_npz(images=0.01 + SQUARES / 255 * 0.99, labels=LABELS),
        as_npz(images=SQUARES, labels=LABELS),
        as_npz(X=IMAGES / np.float32(255), y=LABELS.astype(float)),
        as_npz(train_images=SQUARES[:, None], train_labels=LABELS[:, None]),
        as_npz(x_train=SQUARES[..., None], y_train=np.eye(10)[LABELS]),
        as_npz(data=IMAGES, target=LABELS.astype(str)),
    ],
)
def test_every_form_gives_the_same_labelled_images_with_a_tenth_held_out(tmp_path, save):
    data = read_for_training(save(tmp_path), None)
    read = [
        (i.tobytes(), n) for part in (data.train, data.test) for i, n in zip(*part, strict=True)
    ]
    assert sorted(read) == sorted(zip(map(bytes, IMAGES), LABELS, strict=True))
    assert (data.classes, len(data.test.labels)) == (tuple("0123456789"), 20)


def test_an_npz_may_have_a_test_part_and_name_its_classes(tmp_path):
    save = as_npz(
        x_train=IMAGES, y_train=LABELS % 2, x_test=IMAGES[:2], y_test=[1, 0], classes=["z", "a"]
    )
    data = read_for_training(save(tmp_path), "parity")
    assert (data.dataset, data.classes, data.test.labels.tolist()) == ("parity", ("z", "a"), [1, 0])


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda folder: folder, "neither IDX files nor"),
        (as_npz(pictures=IMAGES), "needs `images` and `labels`"),
        (as_npz(images=IMAGES, answers=LABELS), "needs `images` and `labels`"),
        (as_npz(x=IMAGES, y=IMAGES[:, 400:408]), "not one-hot"),
        (as_file("cut.npz", b"PK\x03\x04"), "cut.npz is not a NumPy file"),
        (as_file("my-images-idx3-ubyte", b"1"), "Pass their folder"),
        (lambda folder: as_file("my-images-idx3-ubyte", b"1")(folder).parent, "no IDX file named"),
        (as_file("a.csv", b"7%s\nabout 7%s" % (b",0" * 784, b",0" * 784)), "a.csv: line 2"),
        (as_npz(x=IMAGES, y=LABELS[1:]), "200 images"),
        (as_npz(x=IMAGES, y=LABELS.astype(object)), "plain arrays"),
        (as_npz(x=IMAGES / 128 - 1, y=LABELS), "normalised"),
        (as_npz(x=255 - IMAGES, y=LABELS), "inverted"),
        (as_npz(x=np.zeros((200, 32, 32, 3)), y=LABELS), "28x28 grey"),
        (as_npz(x=IMAGES, y=0 * LABELS), "two or more"),
    ],
)
def test_unusable_data_is_refused_with_the_cause(tmp_path, save, cause):
    with pytest.raises(InputError, match=cause):
        read_for_training(save(tmp_path), None)


def test_validation_is_the_test_part_and_bad_pictures_are_named(tmp_path):
    for part, count in (("train", 3), ("validation", 2)):
        for name in ("cat", "dog"):
            (tmp_path / part / name).mkdir(parents=True)
            for number in range(count):
                (tmp_path / part / name / f"{number}.png").write_bytes(saved(SQUARES[number]))
    (tmp_path / "train/cat/empty.png").touch()
    remarks = []
    data = read_for_training(tmp_path, None, tell=remarks.append)
    assert (len(data.train.labels), data.test.labels.tolist()) == (6, [0, 0, 1, 1])
    assert remarks == [f"Skipped {tmp_path / 'train/cat/empty.png'}: The file is empty."]


def test_numbers_are_positions_among_a_built_in_data_sets_classes(tmp_path):
    path = as_npz(x=IMAGES, y=np.where(LABELS % 2, 5, 9))(tmp_path)
    assert read_for_training(path, "fashion-mnist").classes == ("Sandal", "Ankle boot")


@pytest.mark.parametrize(
    ("labels", "classes", "positions"),
    [
        ([1, 0], ["dog", "cat"], [1, 0]),
        (["cat", "dog"], ["dog", "cat"], [1, 0]),
        (["dog", "cat"], ["0", "1"], [1, 0]),
        ([8, 3], ["3", "8"], [1, 0]),
        ([2, 0], ["0", "1", "A"], [2, 0]),
    ],
)
def test_test_labels_match_by_name_or_else_as_numbers(tmp_path, labels, classes, positions):
    path = as_npz(x=IMAGES[:2], y=labels)(tmp_path)
    assert read_for_testing(path, classes, digits=False).labels.tolist() == positions


def test_names_that_disagree_are_never_matched_by_position(tmp_path):
    with pytest.raises(InputError, match="class 'one'"):
        read_for_testing(as_npz(x=IMAGES[:2], y=["zero", "one"])(tmp_path), "01", digits=True)
    mnist = as_idx(tmp_path, "mnist", *load_test_split("mnist"))
    with pytest.raises(InputError, match="class '0' the judge lacks"):
        read_for_testing(mnist, list("abcdefghij"), digits=True)
