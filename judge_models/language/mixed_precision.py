"""Running a network's matrix products in bfloat16, or for a moment in float32.

All else stays in float32, since a transformer's running sums lose too much in sixteen bits.
"""

import contextlib
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation

from judge_models.networks.torch_networks import has_bfloat16


class MixedPrecision:
    """Changes `network` in place. One thread at a time may use it."""

    def __init__(self, network: nn.Module, device: str) -> None:
        self.is_exact = False
        for parent in list(network.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Linear and has_bfloat16(device):
                    setattr(parent, name, _MixedLinear(child, self))
                elif type(child) is NewGELUActivation:
                    # The same function, in one pass over memory and not eight.
                    setattr(parent, name, nn.GELU(approximate="tanh"))
        network.float()

    @contextlib.contextmanager
    def float32(self) -> Iterator[None]:
        self.is_exact = True
        try:
            yield
        finally:
            self.is_exact = False


class _MixedLinear(nn.Module):
    """Its tensors are plain attributes, which `float()` leaves as they are."""

    def __init__(self, linear: nn.Linear, precision: MixedPrecision) -> None:
        super().__init__()
        self._precision, self._stored = precision, linear.weight.data
        # No copy is made of weights that were saved in bfloat16.
        self._rounded = self._stored.bfloat16()
        self.bias = None if linear.bias is None else linear.bias.data.float()
        # Some networks read the type of their activations from this.
        self.weight = self._stored.new_empty(0, dtype=torch.float32)

    def forward(self, inputs: Tensor) -> Tensor:
        if self._precision.is_exact:
            return nn.functional.linear(inputs, self._stored.float(), self.bias)
        outputs = nn.functional.linear(inputs.bfloat16(), self._rounded).float()
        return outputs if self.bias is None else outputs + self.bias
