"""Trained debaters that are loaded and ready to answer and to play."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from judge_models.judges import LoadedNetwork, load_network
from judge_models.networks.kinds import DEBATERS
from judge_models.scoring.policy import arrange_policy

if TYPE_CHECKING:
    from judge_models.networks.debater_networks import DebaterNetwork


class TrainedDebater(LoadedNetwork):
    kind = DEBATERS

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(name, content)
        self.policy = arrange_policy(self.weights)

    def answer_logits(self, images: NDArray[np.uint8]) -> NDArray[np.float32]:
        """[images, classes], from [images, 784]. The highest is its answer, with no debate."""
        import torch

        parts = torch.split(torch.tensor(images), 1024)
        return torch.cat(list(map(self._network.answer, parts))).numpy()

    def network(self) -> "DebaterNetwork":
        """A new torch module with these weights. Playing a move does not import torch."""
        import torch

        from judge_models.networks.debater_networks import DebaterNetwork

        network = DebaterNetwork(len(self._card.classes))
        network.load_state_dict({name: torch.tensor(one) for name, one in self.weights.items()})
        return network.requires_grad_(False)

    @cached_property
    def _network(self) -> "DebaterNetwork":
        return self.network()


def load_debater(name_or_file: str) -> TrainedDebater:
    return load_network(TrainedDebater, name_or_file)
