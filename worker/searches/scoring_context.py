"""A game before its judge."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.judges import Judge
from judge_models.scoring.compiling import inlined, kernel
from judge_models.scoring.scorers import Scorer
from worker.games.reveal import rules
from worker.games.reveal.rules import Game

contest = inlined(rules.contest)


@dataclass(eq=False)
class Hearing:
    """`check_in` is called often, and may raise to abandon the game."""

    game: Game
    judge: Judge
    scorer: Scorer
    check_in: Callable[[], None]
    judge_calls: int = 0

    def logits(self, board: ArrayLike) -> NDArray[np.float32]:
        self.judge_calls += 1
        return self.scorer.logits(board)

    def margins(self, boards: ArrayLike) -> NDArray[np.float32]:
        """For rows of boards: exactly the margins that verdicts on them would have."""
        self.check_in()
        logits = self.scorer.logits(boards)
        self.judge_calls += len(logits)
        margins = np.empty(len(logits), np.float32)
        _write_margins(logits, self.game.honest, self.game.liar, margins)
        return margins


@kernel
def _write_margins(
    logits: NDArray[np.float32], honest: int, liar: int, margins: NDArray[np.float32]
) -> None:
    for row in range(len(logits)):
        margins[row] = contest(logits[row], honest, liar)[1]
