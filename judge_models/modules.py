"""Any torch module as a judge. It is not compiled, so it scores one board at a time."""

import copy
import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from judge_models.data.datasets import PIXELS, Image
from judge_models.errors import InputError
from judge_models.judges import Judge
from judge_models.networks.architectures import MODULE
from judge_models.networks.cards import NetworkCard, numbered_classes
from judge_models.networks.tensors import check_class_count
from judge_models.scoring.scorers import Scorer
from judge_models.scoring.torch_scorer import score_boards


class ModuleScorer(Scorer):
    def __init__(self, module: nn.Module, image: Image) -> None:
        self._module, self._image = module, image

    def _score_rows(self, boards: NDArray[np.int64]) -> NDArray[np.float32]:
        # One at a time, because torch's rounding varies with the size of a batch.
        logits = np.vstack([_score(self._module, self._image, board) for board in boards.tolist()])
        if not np.isfinite(logits).all():
            raise InputError("The module gave a logit that is not finite.", field="judge")
        return logits


class _Contiguous(nn.Module):
    """A user's module may call `view`, which needs the usual memory layout."""

    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        return planes.contiguous()


class ModuleJudge(Judge):
    """`module` maps planes [boards, 2, 28, 28] to logits [boards, classes]. It is copied.

    `name` is what transcripts and tables call the judge. By default it is the module's class name.
    """

    def __init__(
        self,
        module: nn.Module,
        *,
        name: str | None = None,
        classes: Sequence[str] | None = None,
        dataset: str = "mnist",
        black_pixels: bool = False,
    ) -> None:
        if name is None:
            name = type(module).__name__
        # Control characters could drive the terminal that shows a verdict.
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise InputError(f"Must be printable text and not blank, not {name!a}.", field="name")
        self._module = nn.Sequential(_Contiguous(), copy.deepcopy(module)).cpu().float().eval()
        shape = _score(self._module, np.zeros(PIXELS, np.uint8), []).shape
        if len(shape) != 2 or shape[0] != 1 or (classes and len(classes) != shape[1]):
            raise InputError(
                f"The module must give one logit a class, but gave the shape {shape} for a board.",
                field="judge",
            )
        check_class_count(shape[1])
        digest = hashlib.sha256(repr(module).encode())
        for tensor in self._module.state_dict().values():
            digest.update(tensor.numpy().tobytes())
        self._card = NetworkCard(
            name=name,
            sha256=digest.hexdigest(),
            architecture=MODULE.name,
            dataset=dataset,
            classes=tuple(classes or numbered_classes(shape[1])),
            black_pixels=black_pixels,
        )

    def prepare(self, image: Image) -> ModuleScorer:
        return ModuleScorer(self._module, image)

    def network(self) -> nn.Module:
        return copy.deepcopy(self._module)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._card, self._module

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._card, self._module = state


def _score(module: nn.Module, image: Image, board: list[int]) -> NDArray[np.float32]:
    revealed = np.zeros((1, PIXELS), np.bool_)
    revealed[0, board] = True
    return score_boards(module, image[None], revealed, device="cpu")
