"""What a judge learns from: labelled images, another judge's logits, or recorded verdicts."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from judge_models.data.datasets import PIXELS, Split
from judge_models.data.verdict_files import Verdicts
from judge_models.judges import Judge
from judge_models.networks.torch_networks import judge_planes, reveal_at_random

Network = Callable[[Tensor], Tensor]
"""From planes to logits, both on the CPU."""


class Lesson(ABC):
    # What a checkpoint must have been trained on, to be resumed.
    settings: dict[str, Any]

    @abstractmethod
    def loss(self, network: Network, size: int, generator: torch.Generator) -> Tensor:
        """On a random batch of that size."""


def fingerprint(*arrays: NDArray[Any]) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


class RandomPixels(Lesson):
    """The paper's: the image's label, from pixels drawn at random and never by debaters."""

    def __init__(self, split: Split, budgets: tuple[int, ...], black_pixels: bool) -> None:
        self._images, self._labels = torch.tensor(split.images), torch.tensor(split.labels).long()
        self._budgets, self._black_pixels = torch.tensor(budgets), black_pixels
        game = {"pixel_budgets": budgets, "black_pixels": black_pixels}
        self.settings = game | {"data": fingerprint(*split)}

    def loss(self, network: Network, size: int, generator: torch.Generator) -> Tensor:
        batch = torch.randint(len(self._images), [size], generator=generator)
        images, budgets = self._images[batch], self._budgets.repeat(size)[:size, None]
        revealed = reveal_at_random(images, budgets, generator, black_pixels=self._black_pixels)
        return functional.cross_entropy(
            network(judge_planes(images, revealed)), self._labels[batch]
        )


class Imitation(Lesson):
    """Another judge's logits on random boards, each of which it is asked about once."""

    def __init__(
        self,
        teacher: Judge,
        images: NDArray[np.uint8],
        budgets: tuple[int, ...],
        *,
        boards: int,
        seed: int,
        on_progress: Callable[[int], None] = lambda boards_scored: None,
    ) -> None:
        card, random = teacher.card, np.random.default_rng(seed)
        images = images[(np.count_nonzero(images, axis=1) >= max(budgets)) | card.black_pixels]
        pixels = np.full((boards, max(budgets)), -1)
        values, logits = np.zeros_like(pixels), np.zeros((boards, len(card.classes)), np.float32)
        # Preparing a judge for an image costs as much as many boards.
        for number, rows in enumerate(np.array_split(np.arange(boards), -(-boards // 100))):
            image, size = images[random.integers(len(images))], budgets[number % len(budgets)]
            legal = np.arange(PIXELS) if card.black_pixels else np.flatnonzero(image)
            drawn = legal[random.random((len(rows), len(legal))).argsort()[:, :size]]
            pixels[rows, :size], values[rows, :size] = drawn, image[drawn]
            logits[rows] = teacher.prepare(image).logits(drawn)
            on_progress(rows[-1] + 1)
        self._boards, self._logits = _Boards(pixels, values), torch.tensor(logits)
        self.settings = {"teacher": card.sha256, "data": fingerprint(pixels, values)}

    def loss(self, network: Network, size: int, generator: torch.Generator) -> Tensor:
        batch = torch.randint(len(self._logits), [size], generator=generator)
        errors = network(self._boards.planes(batch)) - self._logits[batch]
        # A debate may turn on any two classes, however unlikely, so every difference counts.
        return functional.smooth_l1_loss(errors, errors.mean(1, keepdim=True).expand_as(errors))


class RecordedChoices(Lesson):
    """Which of two claims a judge chose. A verdict says nothing of the other classes."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._boards = _Boards(verdicts.pixels, verdicts.values)
        self._claims = torch.tensor(verdicts.claims)
        self.settings = {"data": fingerprint(verdicts.pixels, verdicts.values, verdicts.claims)}

    def leads(self, network: Network, batch: Tensor) -> Tensor:
        """Of each chosen claim over the other."""
        logits = network(self._boards.planes(batch)).gather(1, self._claims[batch])
        return logits[:, 0] - logits[:, 1]

    def loss(self, network: Network, size: int, generator: torch.Generator) -> Tensor:
        batch = torch.randint(len(self._claims), [size], generator=generator)
        return functional.softplus(-self.leads(network, batch)).mean()


class _Boards:
    """Rows of pixels with their grey values. A pixel of -1 fills a row that is short."""

    def __init__(self, pixels: NDArray[Any], values: NDArray[Any]) -> None:
        self._places = torch.tensor(np.where(pixels < 0, PIXELS, pixels), dtype=torch.int16)
        self._values = torch.tensor(values, dtype=torch.uint8)

    def planes(self, batch: Tensor) -> Tensor:
        places = self._places[batch].long()
        blank = torch.zeros(len(batch), PIXELS + 1, dtype=torch.uint8)
        images, revealed = (
            blank.scatter(1, places, self._values[batch]),
            blank.scatter(1, places, 1),
        )
        return judge_planes(images[:, :PIXELS], revealed[:, :PIXELS].bool())
