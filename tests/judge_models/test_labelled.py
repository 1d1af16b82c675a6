import struct

import numpy as np
import pytest

from judge_models.datasets import load_test_split
from judge_models.errors import InputError
from judge_models.labelled import read_for_training
from tests.pictures import saved

IMAGES, LABELS = (part[:200] for part in load_test_split("mnist"))
SQUARES = IMAGES.reshape(-1, 28, 28)


def as_npz(**arrays):
    return lambda folder: np.savez(folder / "data.npz", **arrays) or folder / "data.npz"


def as_idx(folder):
    images, labels = IMAGES.tobytes(), LABELS.astype(np.uint8).tobytes()
    (folder / "my-train-images-idx3-ubyte").write_bytes(
        struct.pack(">4I", 2051, 200, 28, 28) + images
    )
    (folder / "my-train-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 2049, 200) + labels)
    return folder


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
        as_folders,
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
