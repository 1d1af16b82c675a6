"""Compiling the kernels ahead of the first real debate."""

from collections.abc import Iterable

import numpy as np

from judge_models.data.datasets import SIDE
from judge_models.judges import Judge
from worker.debates import Claims, Debater, Debaters, create_debate
from worker.playing import play
from worker.searches.driving import Driver


def warm_up(
    judge: Judge, driver: Driver | None = None, strategies: Iterable[str] = ("mcts", "exact")
) -> None:
    """Play tiny debates, so that the kernels for this judge are compiled and known to work."""
    for strategy in strategies:
        weak = Debater(strategy, rollouts=2)
        debate = create_debate(
            np.eye(SIDE),
            claims=Claims(honest=0, liar=1),
            pixel_budget=2,
            black_pixels=judge.card.black_pixels,
            judge=judge.card,
            debaters=Debaters(weak, weak),
        )
        play(debate, judge, driver=driver)
