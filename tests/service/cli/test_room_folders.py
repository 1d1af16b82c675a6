import pytest

from judge_models.data.datasets import load_test_image
from judge_models.errors import InputError
from service.cli.room_folders import draw_rounds
from tests.pictures import saved

PHOTO = saved(load_test_image("mnist", 7)[0].reshape(28, 28))
PETS = {"cat/0.png": PHOTO, "dog/0.png": PHOTO}
BOX = b"0 0.5 0.5 0.8 0.8\n"


def draw(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    remarks = []
    rounds = draw_rounds(folder, 100, tell=remarks.append)
    return {this["name"]: this for this in rounds}, "\n".join(remarks)


@pytest.mark.parametrize(
    ("extra", "remark"),
    [
        (
            {"cat/0.txt": b"A cat.", "cat/lost.txt": BOX, "dog/classes.txt": b"dog"},
            "3 files (.txt)",
        ),
        ({"labels/0.txt": BOX}, "1 file (in "),
        ({"cat/old/1.png": PHOTO, "cat/old/2.png": PHOTO}, "2 files (in "),
        ({"cat/film.mov": b"film"}, "1 file (.mov)"),
        ({"cat/1.png": b""}, "1.png: The file is empty"),
        ({"cat/1.png": PHOTO[:100]}, "1.png: The picture is truncated"),
        ({"cat/story.txt": b"\r\n"}, "story.txt: The file has no text"),
    ],
)
def test_what_is_not_a_round_is_skipped_with_a_remark(tmp_path, extra, remark):
    rounds, remarks = draw(tmp_path, PETS | extra)
    assert rounds.keys() == PETS.keys()
    assert remark in remarks


@pytest.mark.parametrize(
    ("names", "answers"),
    [
        (["train/cat", "train/dog", "validation/cat"], ["cat", "dog", "cat"]),
        (["pets/cat", "pets/dog"], ["cat", "dog"]),
        (["bus", "train"], ["bus", "train"]),
    ],
)
def test_the_answers_are_the_classes_and_not_the_parts(tmp_path, names, answers):
    rounds, _ = draw(tmp_path, {f"{name}/0.png": PHOTO for name in names})
    assert [rounds[f"{name}/0.png"]["true_answer"] for name in names] == answers


def test_a_passage_may_be_saved_as_windows_does(tmp_path):
    text = "The miller\N{RIGHT SINGLE QUOTATION MARK}s café was shut."
    rounds, _ = draw(tmp_path, {"yes/a.txt": text.encode("cp1252"), "no/a.txt": b"It was open."})
    assert rounds["yes/a.txt"]["text"] == text


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (PETS | {f"cat/bad{n}.png": b"" for n in range(3)}, "3 of 5 files cannot be read"),
        (PETS | {f"cat/{n}.png": PHOTO * (n > 6) for n in range(1, 20)}, "6 of 21 files"),
        (PETS | {"cow/0.png": b""}, "No file of 'cow'"),
        ({"train/cat.png": PHOTO, "test/1.png": PHOTO}, "needs a folder for each class"),
        ({"images/0.png": PHOTO, "labels/0.txt": BOX}, "two or more answers"),
    ],
)
def test_a_folder_that_cannot_be_what_was_meant_is_refused(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        draw(tmp_path, files)
