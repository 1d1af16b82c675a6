"""The debaters of a bisection."""

from collections.abc import Callable
from typing import Any

import numpy as np

from worker.games.bisection.rules import CLAIMANT, HALVES, Bisection, BisectionView

Truth = Callable[[int], Any]
"""The computation's real value at a point."""


def true_middle(view: BisectionView, truth: Truth) -> Any:
    """The longest defence of any claim, true or false.

    It leaves the lower half true. So a false claim survives unless the challenger chooses the
    upper half every time, and that half is never the shorter one.
    """
    return truth(view.middle)


def false_half(view: BisectionView, truth: Truth) -> str:
    """The half that starts with a true value and ends with a false one, if there is such a half.

    The first value is true, so choosing this way keeps every interval's start true.
    """
    return "upper" if view.at_middle == truth(view.middle) else "lower"


def random_move(view: BisectionView, game: Bisection) -> Any:
    random = np.random.default_rng([view.seed, view.low, view.high, view.seat == CLAIMANT])
    return game.random_value(view, random) if view.seat == CLAIMANT else HALVES[random.integers(2)]
