"""What any language model provides: writing a text, and choosing between A and B."""

import contextlib
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from cachetools import cached

from judge_models.errors import InputError
from judge_models.language.settings import (
    HubSettings,
    ModelSettings,
    configured_models,
    require_text_extra,
)

CheckCancelled = Callable[[], None]

# In UTF-8, which makes it about right for Chinese as well as for English.
BYTES_A_TOKEN = 4
# What a reply counts, under the names that a debate's stats and an experiment's tables keep.
TOKEN_COUNTS = ("prompt_tokens", "cached_tokens", "completion_tokens")


class ModelError(InputError):
    """A model gave no usable answer, and asking again would not help."""


@dataclass(frozen=True)
class Reply:
    """It never holds a model's private reasoning."""

    text: str = ""
    # Of a choice: the log odds of A against B, or None if the model did not give them.
    lead: float | None = None
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


class LanguageModel(ABC):
    """Threads may share one. Each request is made inside `slot`."""

    # How many prompts one call of `choose` takes.
    prompts_a_request = 1

    def __init__(self, name: str, concurrency: int) -> None:
        self.name, self.concurrency = name, concurrency
        self._slots = threading.Semaphore(concurrency)

    @contextlib.contextmanager
    def slot(self, check_cancelled: CheckCancelled) -> Iterator[None]:
        while not self._slots.acquire(timeout=0.2):
            check_cancelled()
        try:
            check_cancelled()
            yield
        finally:
            self._slots.release()

    @property
    def error_bound(self) -> float:
        """How far from the exact lead an estimate may be. Zero if the model makes none."""
        return 0.0

    def load(self) -> None:  # noqa: B027
        """Do now whatever slow work the first request would."""

    @abstractmethod
    def write(
        self,
        prompt: str,
        *,
        max_tokens: int,
        temperature: float,
        seed: int,
        check_cancelled: CheckCancelled,
    ) -> Reply: ...

    @abstractmethod
    def choose(
        self, prompts: Sequence[str], *, exact: bool, check_cancelled: CheckCancelled
    ) -> list[Reply]:
        """For prompts that ask for the letter A or B. Unless `exact`, leads may be estimates."""

    def error(self, cause: str) -> ModelError:
        return ModelError(f"The model {self.name} {cause}")


def estimate_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_A_TOKEN)


def find_model(name: str, device: str = "auto") -> LanguageModel:
    """One of the operator's. A hub model is downloaded and loaded when it is first asked."""
    require_text_extra()
    if name not in configured_models():
        known = ", ".join(configured_models())
        raise InputError(
            f"There is no model {name!r}. DEBATE_MODELS and the default give: {known}."
        )
    return _open_model(name, configured_models()[name], device)


# A model's limit on requests holds only if the whole process shares one object.
@cached({}, condition=threading.Condition())
def _open_model(name: str, settings: ModelSettings, device: str) -> LanguageModel:
    if isinstance(settings, HubSettings):
        from judge_models.language.hub import HubModel

        return HubModel(name, settings, device)
    from judge_models.language.servers import ServerModel

    return ServerModel(name, settings)
