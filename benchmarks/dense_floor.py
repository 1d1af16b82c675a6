"""The dense floor: what a sampled game costs if batched torch scores every rollout on one core."""

import statistics
import timeit
from functools import partial

import torch

from judge_models.data.datasets import load_test_split
from judge_models.judges import load_judge
from judge_models.networks.torch_networks import judge_planes, reveal_at_random

ROLLOUTS = 10_000


@torch.inference_mode()
def seconds_a_board():
    """The paper's network at its best batch size, as the median of several passes."""
    torch.set_num_threads(1)
    network = load_judge("mnist-6px").network()
    times = []
    for size in (64, 128, 256):
        images = torch.tensor(load_test_split("mnist").images[:size])
        revealed = reveal_at_random(images, 6, torch.manual_seed(0))
        planes = judge_planes(images, revealed)
        passes = timeit.repeat(partial(network, planes), number=1, repeat=15)
        times.append(statistics.median(passes) / size)
    return min(times)


def seconds_a_game(board_seconds, pixel_budget, rollouts=ROLLOUTS):
    return board_seconds * rollouts * pixel_budget
