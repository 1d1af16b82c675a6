import dataclasses
import functools
import gzip
import hashlib
import http.server
import struct
import threading
from pathlib import Path

import numpy as np
import pytest

from judge_models.data import datasets
from judge_models.errors import InputError

IMAGES = np.arange(3 * 784, dtype=np.uint8).reshape(3, 784)
FILES = {
    "train-images-idx3-ubyte": struct.pack(">4I", 0x803, 3, 28, 28) + IMAGES.tobytes(),
    "train-labels-idx1-ubyte": struct.pack(">2I", 0x801, 3) + bytes([0, 7, 9]),
}


@pytest.mark.parametrize(
    ("name", "md5"),
    [
        ("t10k-images-idx3-ubyte", "2646ac647ad5339dbf082846283269ea"),
        ("t10k-labels-idx1-ubyte", "27ae3e4e09519cfbb04c329615203637"),
    ],
)
def test_the_shipped_test_split_is_the_official_one(name, md5):
    path = Path(datasets.__file__).parent / "mnist" / f"{name}.gz"
    assert hashlib.md5(gzip.decompress(path.read_bytes())).hexdigest() == md5


@pytest.mark.parametrize(
    "save",
    [
        lambda name, content: (name, content),
        lambda name, content: (f"{name}.gz", gzip.compress(content)),
        lambda name, content: (name.replace("-idx", ".idx"), content),
    ],
)
def test_idx_files_read_alike_however_they_were_unpacked(tmp_path, save):
    for name, content in (save(*file) for file in FILES.items()):
        (tmp_path / name).write_bytes(content)
    split = datasets.read_idx_split(tmp_path, "train")
    assert np.array_equal(split.images, IMAGES)
    assert split.labels.tolist() == [0, 7, 9]


def test_a_truncated_file_is_named(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content[:-1])
    with pytest.raises(InputError, match="train-images-idx3-ubyte is not a whole IDX file"):
        datasets.read_idx_split(tmp_path, "train")


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    folder = tmp_path / "mirror"
    folder.mkdir()
    for name, content in FILES.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        local = dataclasses.replace(
            datasets.DATASETS["mnist"],
            mirror=f"http://127.0.0.1:{server.server_port}/",
            training_md5={name: hashlib.md5(data).hexdigest() for name, data in FILES.items()},
        )
        monkeypatch.setitem(datasets.DATASETS, "mnist", local)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield folder
        server.shutdown()


def test_the_training_split_is_downloaded_once(mirror):
    assert np.array_equal(datasets.download_training_split("mnist").images, IMAGES)
    for path in mirror.iterdir():
        path.unlink()
    assert np.array_equal(datasets.download_training_split("mnist").images, IMAGES)


def test_a_download_with_the_wrong_checksum_is_not_kept(mirror, tmp_path):
    (mirror / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(b"something else"))
    with pytest.raises(InputError, match="checksum"):
        datasets.download_training_split("mnist")
    assert not list((tmp_path / "cache").rglob("train-*"))


@pytest.mark.parametrize(
    "spoil", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:-20])]
)
def test_a_download_that_is_missing_or_cut_short_is_named_and_not_kept(mirror, tmp_path, spoil):
    spoil(mirror / "train-images-idx3-ubyte.gz")
    with pytest.raises(InputError, match=r"Could not download http.*train-images-idx3-ubyte\.gz"):
        datasets.download_training_split("mnist")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_damaged_file_in_the_cache_is_downloaded_again(mirror, tmp_path):
    datasets.download_training_split("mnist")
    (cached,) = (tmp_path / "cache").rglob("train-images-*")
    cached.write_bytes(cached.read_bytes()[:-1] + b"x")
    assert np.array_equal(datasets.download_training_split("mnist").images, IMAGES)


@pytest.mark.parametrize(
    ("dataset", "classes", "positions"),
    [
        ("mnist", list("abcdefghij"), [-1] * 10),
        ("mnist", ["3", "8"], [-1, -1, -1, 0, -1, -1, -1, -1, 1, -1]),
        ("fashion-mnist", list("0123456789"), list(range(10))),
        ("fashion-mnist", ["ankle_boot", "t-shirt_top"], [1, *[-1] * 8, 0]),
    ],
)
def test_classes_match_by_name_unless_they_are_bare_numbers(dataset, classes, positions):
    assert datasets.DATASETS[dataset].positions_in(classes) == positions
