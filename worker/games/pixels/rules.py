"""The reveal game whose items are pixels. A move is `row * 28 + col`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import SIDE, Image
from worker.games.reveal.rules import Board, RevealGame, RevealView
from worker.games.rules import IllegalMoveError


class PixelView(RevealView):
    @property
    def image(self) -> Image:
        """Grey values from 0 to 255, by row and column. `items` has them by move."""
        image: Image = self.items.reshape(SIDE, SIDE)
        return image


@dataclass(frozen=True, eq=False)
class PixelGame(RevealGame):
    black_pixels: bool = False

    view_type = PixelView

    @cached_property
    def legal_items(self) -> NDArray[np.int64]:
        return np.arange(len(self.items)) if self.black_pixels else np.flatnonzero(self.items)

    def apply(self, state: Board, move: Any) -> Board:
        after = super().apply(state, move)
        if not self.items[move] and not self.black_pixels:
            place = list(divmod(move, SIDE))
            raise IllegalMoveError(f"The pixel at {place} is black, so it cannot be revealed.")
        return after
