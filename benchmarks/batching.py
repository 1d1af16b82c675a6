"""Tests and times the batching path. It needs only torch, Numba and safetensors."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from judge_models.data.datasets import load_test_split
from judge_models.judges import load_judge
from judge_models.networks.torch_networks import judge_planes, reveal_at_random
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.devices import DEVICES, resolve_device
from worker.playing import play
from worker.searches.batching import Batcher
from worker.searches.driving import core_first
from worker.warm_up import warm_up


def timed(action):
    started = time.perf_counter()
    return action(), time.perf_counter() - started


@torch.inference_mode()
def bfloat16_boards_a_second(judge, device):
    images = torch.tensor(load_test_split("mnist").images[: 8192 if device == "cuda" else 128])
    planes = judge_planes(images, reveal_at_random(images, 6, torch.Generator()))
    network, planes = judge.network().to(device, torch.bfloat16), planes.to(device, torch.bfloat16)
    return len(planes) / min(timed(lambda: network(planes).cpu())[1] for _ in range(10))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=DEVICES, default="auto")
    parser.add_argument("--debates", type=int, default=256)
    parser.add_argument("--rollouts", type=int, default=10_000)
    options = parser.parse_args()
    device, debater = resolve_device(options.device), Debater(rollouts=options.rollouts)
    labels, judge, batcher = (
        load_test_split("mnist").labels,
        load_judge("mnist-6px"),
        Batcher(device),
    )
    debates = [
        create_debate(
            DatasetImage("mnist", index),
            claims=Claims(liar=(labels[index] + 1 + index % 9) % 10),
            debaters=Debaters(debater, debater),
            seed=index,
        )
        for index in np.random.default_rng(2027).choice(len(labels), options.debates, replace=False)
    ]
    warm_up(judge)
    warm_up(judge, batcher)

    driver, checked = core_first(batcher), debates[:: max(1, len(debates) // 32)]
    with ThreadPoolExecutor(len(debates)) as threads:
        games, seconds = timed(lambda: list(threads.map(lambda d: play(d, driver=driver), debates)))
    on_core, core_seconds = timed(lambda: [play(debate) for debate in checked])
    _, lone_seconds = timed(lambda: [play(debate, driver=driver) for debate in checked])
    for debate, expected in zip(checked, on_core, strict=True):
        game = games[debates.index(debate)]
        assert (game.moves, game.verdict) == (expected.moves, expected.verdict), debate.seed

    allowed = bfloat16_boards_a_second(judge, device) / (6 * options.rollouts)
    print(f"{len(checked)} games batched on {device} are the same as on a core.")
    print(f"Batched: {len(debates) / seconds:.1f} games/s; bf16 allows {allowed:.1f}.")
    print(f"A lone debate takes {lone_seconds / core_seconds:.2f}x its time on the CPU path.")


if __name__ == "__main__":
    main()
