"""Judges that are loaded and ready to score, and the cache that holds them."""

import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache, cached

from judge_models.catalog import built_in_path, names_a_file
from judge_models.data.datasets import Image
from judge_models.networks.architectures import FILE_ARCHITECTURES
from judge_models.networks.cards import JudgeCard, read_judge_file
from judge_models.scoring.scorers import CompiledScorer, Scorer

if TYPE_CHECKING:
    from torch import nn


class Judge:
    """Immutable, so any number of threads may share one."""

    def __init__(self, name: str, content: bytes) -> None:
        self._card, self.weights = read_judge_file(name, content)
        self._content = content
        self._scorer = import_module(FILE_ARCHITECTURES[self._card.architecture].scorer)
        self._arranged = self._scorer.arrange_weights(self.weights)

    @classmethod
    def from_file(cls, path: str | Path) -> "Judge":
        return cls(Path(path).stem, Path(path).read_bytes())

    @property
    def card(self) -> JudgeCard:
        """What this judge is. Its `loaded` is this judge, which it keeps alive."""
        # A new copy each time. Storing it would make a reference cycle, and an unused judge's
        # arrays would then stay in memory until the next full garbage collection.
        return self._card.with_loaded(self)

    def prepare(self, image: Image) -> Scorer:
        return CompiledScorer(self._scorer.prepare_scorer(self._arranged, image))

    def network(self) -> "nn.Module":
        """A new torch module with these weights. Only this imports torch."""
        from judge_models.networks.torch_networks import network_from_weights

        return network_from_weights(self.weights)

    def __getstate__(self) -> tuple[Any, ...]:
        # Unpickled arrays would lose their alignment, so the judge is loaded anew from its file.
        return self._card.name, self._content

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Judge.__init__(self, *state)


# The paper's network takes 27 MB once loaded.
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
