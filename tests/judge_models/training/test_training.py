import dataclasses

import numpy as np
import pytest
import torch

from judge_models.data.datasets import load_test_split
from judge_models.errors import InputError
from judge_models.networks.architectures import FILE_ARCHITECTURES
from judge_models.networks.torch_networks import judge_planes, reveal_at_random
from judge_models.training import loop as training
from judge_models.training.lessons import RandomPixels
from judge_models.training.recipes import paper_recipe


def train(checkpoint, architecture, **options):
    recipe = dataclasses.replace(
        FILE_ARCHITECTURES[architecture].quick_recipe.shortened_for(10_000), steps=6, batch_size=8
    )
    defaults = {"classes": 10, "recipe": recipe, "seed": 0}
    return training.train_network(
        RandomPixels(load_test_split("mnist"), options.pop("pixel_budgets", (6,)), False),
        architecture=architecture,
        checkpoint=checkpoint,
        **defaults | options,
    )


@pytest.fixture(params=["paper", "embeddings"])
def architecture(request):
    return request.param


@pytest.fixture
def interrupted(tmp_path, monkeypatch, architecture):
    """The checkpoint of a run that saved at step 4 and was stopped at step 5."""
    monkeypatch.setattr(training, "CHECKPOINT_STEPS", 4)

    def stop_at_five(done, loss):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "interrupted", architecture, on_step=stop_at_five)
    return tmp_path / "interrupted"


def test_a_resumed_run_gives_the_weights_of_a_whole_one(interrupted, tmp_path, architecture):
    steps = []
    resumed = train(interrupted, architecture, on_step=lambda done, loss: steps.append(done))
    whole = train(tmp_path / "whole", architecture)
    assert steps == [5, 6]
    assert all(np.array_equal(resumed[name], whole[name]) for name in whole)


def test_resuming_on_another_device_puts_a_fused_optimizers_steps_there(
    interrupted, architecture, monkeypatch
):
    devices = set()

    class StoppedError(Exception):
        pass

    def look(optimizer):
        devices.update(state["step"].device.type for state in optimizer.state.values())
        raise StoppedError

    # torch's meta device stands in for a GPU. It holds no values, so no step can be taken.
    monkeypatch.setattr(torch.optim.Adam, "zero_grad", look)
    with pytest.raises(StoppedError), pytest.warns(UserWarning, match="meta"):
        train(interrupted, architecture, device="meta")
    assert devices == {"meta" if architecture == "embeddings" else "cpu"}


def test_a_checkpoint_of_other_settings_is_refused(interrupted, architecture):
    with pytest.raises(InputError, match="other data or settings"):
        train(interrupted, architecture, pixel_budgets=(4,))


def test_the_papers_recipe():
    assert (paper_recipe(4).steps, paper_recipe(6).steps) == (50_000, 30_000)
    assert {paper_recipe(6).learning_rate(step) for step in (0, 29_999)} == {1e-4}


def test_the_judge_sees_a_mask_and_the_revealed_values_of_nonzero_pixels_only():
    images = torch.zeros(1, 784, dtype=torch.uint8)
    images[0, [30, 31]] = torch.tensor([51, 255], dtype=torch.uint8)
    revealed = reveal_at_random(images, 6, torch.Generator())
    planes = judge_planes(images, revealed)[0]
    assert planes[:, 1, 2:4].flatten().tolist() == pytest.approx([1, 1, 0.2, 1])
    assert planes.count_nonzero() == 4
