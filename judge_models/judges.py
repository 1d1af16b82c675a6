"""Judges that are loaded and ready to score, and the cache that holds them."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

from judge_models.cards import read_judge_file
from judge_models.catalog import built_in_path
from judge_models.datasets import Image
from judge_models.paper_scorer import arrange_weights, prepare_scorer
from judge_models.scoring import Scorer


class Judge:
    """Immutable, so any number of threads may share one."""

    def __init__(self, name: str, content: bytes) -> None:
        self.card, self.weights = read_judge_file(name, content)
        self._arranged = arrange_weights(self.weights)

    @classmethod
    def from_file(cls, path: str | Path) -> "Judge":
        return cls(Path(path).stem, Path(path).read_bytes())

    def prepare(self, image: Image) -> Scorer:
        return prepare_scorer(self._arranged, image)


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
loaded_judges = JudgeCache(capacity=8)


def load_built_in(name: str) -> Judge:
    return loaded_judges.get(name, lambda: Judge.from_file(built_in_path(name)))
