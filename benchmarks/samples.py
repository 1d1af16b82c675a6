"""Test images drawn at random, each with a lie."""

import numpy as np

from judge_models.data.datasets import load_test_split


def sample_requests(count, *, seed, dataset="mnist", **fields):
    random, labels = np.random.default_rng(seed), load_test_split(dataset).labels
    return [
        {
            "image": {"dataset": dataset, "index": int(index)},
            "claims": {"liar": int(labels[index] + random.integers(1, 10)) % 10},
            "seed": int(index),
            **fields,
        }
        for index in random.choice(len(labels), count, replace=count > len(labels))
    ]


def both(**debater):
    return {"honest": debater, "liar": debater}
