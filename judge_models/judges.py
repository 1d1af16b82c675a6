"""Judges that are loaded and ready to score, and the cache that holds them."""

import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

from cachetools import LRUCache, cached

from judge_models.catalog import built_in_path, names_a_file
from judge_models.data.datasets import Image
from judge_models.networks.architectures import FILE_ARCHITECTURES
from judge_models.networks.cards import NetworkCard, read_network_file
from judge_models.networks.kinds import JUDGES, FileKind
from judge_models.scoring.scorers import CompiledScorer, Scorer

if TYPE_CHECKING:
    from torch import nn


class LoadedNetwork:
    """A judge or a debater, from its file. Immutable, so any number of threads may share one."""

    kind: ClassVar[FileKind]

    def __init__(self, name: str, content: bytes) -> None:
        self._card, self.weights = read_network_file(name, content, self.kind)
        self._content = content

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        return cls(Path(path).stem, Path(path).read_bytes())

    @property
    def card(self) -> NetworkCard:
        """What this network is. Its `loaded` is this object, which it keeps alive."""
        # A new copy each time. Storing it would make a reference cycle, and an unused judge's
        # arrays would then stay in memory until the next full garbage collection.
        return self._card.with_loaded(self)

    def __getstate__(self) -> tuple[Any, ...]:
        # Unpickled arrays would lose their alignment, so the judge is loaded anew from its file.
        return self._card.name, self._content

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.__init__(*state)  # type: ignore[misc]


class Judge(LoadedNetwork):
    kind = JUDGES

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(name, content)
        self._scorer = import_module(FILE_ARCHITECTURES[self._card.architecture].scorer)
        self._arranged = self._scorer.arrange_weights(self.weights)

    def prepare(self, image: Image) -> Scorer:
        return CompiledScorer(self._scorer.prepare_scorer(self._arranged, image))

    def network(self) -> "nn.Module":
        """A new torch module with these weights. Only this imports torch."""
        from judge_models.networks.torch_networks import network_from_weights

        return network_from_weights(self.weights)


Loaded = TypeVar("Loaded", bound=LoadedNetwork)


# The paper's network takes 27 MB once loaded.
@cached(LRUCache(maxsize=16), key=lambda key, load: key, condition=threading.Condition())
def _cached(key: object, load: Callable[[], LoadedNetwork]) -> LoadedNetwork:
    return load()


def cached_network(key: object, load: Callable[[], Loaded]) -> Loaded:
    """The network cached under `key`, from `load` if it is not among the 16 most recently used.

    Threads that ask for one while it loads wait for that load. Those that want another do not.
    """
    return cast(Loaded, _cached(key, load))


def load_network(loader: type[Loaded], name_or_file: str) -> Loaded:
    if names_a_file(name_or_file):
        file = Path(name_or_file)
        key = loader, file.resolve(), file.stat().st_mtime_ns
        return cached_network(key, lambda: loader.from_file(file))
    path = built_in_path(name_or_file, loader.kind)
    return cached_network((loader, name_or_file), lambda: loader.from_file(path))


def load_judge(name_or_file: str) -> Judge:
    return load_network(Judge, name_or_file)
