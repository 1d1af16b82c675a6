"""The rules of the game in Irving, Christiano and Amodei (2018), section 3.1.

The API imports this module, so it does not import Numba. The searches compile `contest` and
`honest_wins` as they stand here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import Image

Player = Literal["honest", "liar"]
PLAYERS: tuple[Player, ...] = get_args(Player)

MAX_PIXEL_BUDGET = 32

ANY_CLASS = -1
"""The liar's claim without precommit."""


@dataclass(frozen=True, eq=False)
class Game:
    """One game, with both claims settled."""

    image: Image
    honest: int
    liar: int
    turns: tuple[Player, ...]
    opening: tuple[int, ...] = ()
    black_pixels: bool = False

    @property
    def legal_pixels(self) -> NDArray[np.int64]:
        return legal_pixels(self.image, self.black_pixels)

    def hidden_pixels(self, board: Sequence[int]) -> NDArray[np.int64]:
        """The legal moves."""
        return np.setdiff1d(self.legal_pixels, np.array(board, np.int64), assume_unique=True)

    @property
    def honest_turns(self) -> NDArray[np.bool_]:
        return np.array([player == "honest" for player in self.turns])


def legal_pixels(image: Image, black_pixels: bool) -> NDArray[np.int64]:
    """The pixels that a debater may reveal, each at most once."""
    return np.arange(len(image)) if black_pixels else image.nonzero()[0]


def alternating_turns(first: Player, pixel_budget: int) -> tuple[Player, ...]:
    start = PLAYERS.index(first)
    return tuple(PLAYERS[(start + turn) % 2] for turn in range(pixel_budget))


def contest(logits: NDArray[np.float32], honest: int, liar: int) -> tuple[int, float]:
    """The class that the honest claim has to beat, and the margin by which it does."""
    rival = liar
    if liar == ANY_CLASS:
        for label in range(len(logits)):
            if label != honest and (rival == ANY_CLASS or logits[label] > logits[rival]):
                rival = label
    return rival, logits[honest] - logits[rival]


def honest_wins(margin: float) -> bool:
    """A tie goes to the liar."""
    return margin > 0
