import json

import numpy as np
import pytest
import torch

from judge_models.data.datasets import load_test_split
from judge_models.data.unlabelled import read_unlabelled
from judge_models.debaters import TrainedDebater
from judge_models.judges import load_judge
from judge_models.modules import ModuleJudge
from tests.pictures import saved
from tests.processes import run_debate
from worker.selfplay import training
from worker.selfplay.training import Plan, SelfPlay

IMAGES, LABELS = load_test_split("mnist")


def test_shuffled_labels_or_none_give_the_same_file(tmp_path):
    shuffled = np.random.default_rng(0).permutation(LABELS[:300])
    variants = {"true": {"labels": LABELS[:300]}, "shuffled": {"labels": shuffled}, "none": {}}
    for name, labels in variants.items():
        np.savez(tmp_path / f"{name}.npz", images=IMAGES[:300].reshape(-1, 28, 28), **labels)
    found = [read_unlabelled(tmp_path / f"{name}.npz", digits=True) for name in variants]
    assert np.array_equal(found[0], found[2])

    for name in ("true", "shuffled"):
        options = ["--data", tmp_path / f"{name}.npz", "--out", tmp_path / f"{name}.safetensors"]
        run = run_debate("debater", "train", "--steps=3", *options, "--json", OMP_NUM_THREADS=1)
        assert json.loads(run.stdout)["training"]["games"] == 3 * training.GAMES_A_STEP, run.stderr
    assert (
        len({(tmp_path / f"{name}.safetensors").read_bytes() for name in ("true", "shuffled")}) == 1
    )
    assert "<polyline" in (tmp_path / "true.safetensors.html").read_text()


def test_pictures_are_read_alike_in_any_folders(tmp_path):
    for number, image in enumerate(IMAGES[:6].reshape(-1, 28, 28)):
        for folder in ("flat", f"classes/train/{number % 2}", "classes/test/0"):
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / f"{number}.png").write_bytes(saved(image))
    flat, classes = (read_unlabelled(tmp_path / name, digits=True) for name in ("flat", "classes"))
    assert np.array_equal(flat, classes)
    assert sorted(map(bytes, flat)) == sorted(map(bytes, IMAGES[:6]))


def test_answers_come_to_beat_the_judge_that_taught_them():
    self_play = SelfPlay(load_judge("mnist-fast"), IMAGES[1000:], Plan((4,), steps=150))
    self_play.train()
    answers = TrainedDebater("new", self_play.file_content()).answer_logits(IMAGES[:1000])
    # The judge alone is right about 48%.
    assert (answers.argmax(axis=1) == LABELS[:1000]).mean() > 0.6


def test_an_interrupted_run_resumes_to_the_same_file(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)

    def new():
        return SelfPlay(load_judge("mnist-fast"), IMAGES[:200], Plan((1, 3), steps=4))

    def interrupt():
        if first.progress.steps == 2:
            raise KeyboardInterrupt

    whole, first, second = new(), new(), new()
    whole.train()
    with pytest.raises(KeyboardInterrupt):
        first.train(tmp_path / "checkpoint", interrupt)
    seen = []
    second.train(tmp_path / "checkpoint", lambda: seen.append(second.progress.steps))
    assert (seen, second.file_content()) == ([3, 4], whole.file_content())


def test_any_module_can_be_the_judge(monkeypatch):
    monkeypatch.setattr(training, "GAMES_A_STEP", 8)
    judge = ModuleJudge(torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(1568, 3)))
    self_play = SelfPlay(judge, IMAGES[:20], Plan((2,), steps=2))
    self_play.train()
    assert TrainedDebater("new", self_play.file_content()).answer_logits(IMAGES[:5]).shape == (5, 3)
