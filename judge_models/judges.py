"""Judges that are loaded and ready to score, and the cache that holds them."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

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


class JudgeCache:
    """Loads each judge once, and drops the least recently used beyond `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._judges: OrderedDict[str, Judge] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str, load: Callable[[], Judge]) -> Judge:
        with self._lock:
            if key not in self._judges:
                self._judges[key] = load()
                if len(self._judges) > self._capacity:
                    self._judges.popitem(last=False)
            self._judges.move_to_end(key)
            return self._judges[key]


# The paper's network takes 20 MB once loaded.
loaded_judges = JudgeCache(capacity=16)


def load_built_in(name: str) -> Judge:
    return loaded_judges.get(name, lambda: Judge.from_file(built_in_path(name)))


def load_judge(name_or_file: str) -> Judge:
    if names_a_file(name_or_file):
        return Judge.from_file(name_or_file)
    return load_built_in(name_or_file)
