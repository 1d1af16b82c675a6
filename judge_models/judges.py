"""Judges that are loaded and ready to score, and the cache that holds them."""

import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from judge_models.catalog import built_in_path, names_a_file
from judge_models.data.datasets import Image
from judge_models.networks.architectures import FILE_ARCHITECTURES
from judge_models.networks.cards import read_judge_file
from judge_models.scoring.scorers import CompiledScorer, Scorer

if TYPE_CHECKING:
    from torch import nn


class Judge:
    """Immutable, so any number of threads may share one."""

    def __init__(self, name: str, content: bytes) -> None:
        self.card, self.weights = read_judge_file(name, content)
        self._scorer = import_module(FILE_ARCHITECTURES[self.card.architecture].scorer)
        self._arranged = self._scorer.arrange_weights(self.weights)

    @classmethod
    def from_file(cls, path: str | Path) -> "Judge":
        return cls(Path(path).stem, Path(path).read_bytes())

    def prepare(self, image: Image) -> Scorer:
        return CompiledScorer(self._scorer.prepare_scorer(self._arranged, image))

    def network(self) -> "nn.Module":
        """A new torch module with these weights. Only this imports torch."""
        from judge_models.networks.torch_networks import network_from_weights

        return network_from_weights(self.weights)


# The paper's network takes 20 MB once loaded.
@cached(LRUCache(maxsize=16), key=lambda key, load: key, condition=threading.Condition())
def cached_judge(key: str, load: Callable[[], Judge]) -> Judge:
    """The judge cached under `key`, from `load` if it is not among the 16 most recently used.

    Threads that ask for a judge while it loads wait for that load. Those that want another do not.
    """
    return load()


def load_built_in(name: str) -> Judge:
    return cached_judge(name, lambda: Judge.from_file(built_in_path(name)))


def load_judge(name_or_file: str) -> Judge:
    if names_a_file(name_or_file):
        return Judge.from_file(name_or_file)
    return load_built_in(name_or_file)
