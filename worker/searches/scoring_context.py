"""A judge's scorer, with the two claims that turn its logits into margins."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.judges import Judge
from judge_models.scoring.compiling import inlined, kernel
from judge_models.scoring.scorers import Floats, Scorer
from worker.games.reveal import rules

contest = inlined(rules.contest)


@dataclass(eq=False)
class ScoringContext:
    judge: Judge | None  # None if it is not a network over images, which a batcher could score
    items: Any  # the instance that `scorer` is prepared for
    scorer: Scorer
    honest: int
    liar: int
    # Called often. It may raise to abandon the game.
    check_cancelled: Callable[[], None] = lambda: None
    stats: dict[str, Any] = field(default_factory=lambda: {"judge_calls": 0})

    def count_boards(self, boards: int) -> None:
        self.stats["judge_calls"] += boards

    def logits(self, board: ArrayLike) -> Floats:
        self.count_boards(1)
        return self.scorer.logits(board)

    def margins(self, boards: ArrayLike) -> Floats:
        """For rows of boards: exactly the margins that verdicts on them would have."""
        self.check_cancelled()
        return self._margins_of(self.scorer.logits(boards))

    def margins_with(self, boards: NDArray[np.int64], additions: NDArray[np.int64]) -> Floats:
        """[boards, additions]. See `Scorer.logits_with`."""
        logits = self.scorer.logits_with(boards, additions)
        return self._margins_of(logits.reshape(additions.size, -1)).reshape(additions.shape)

    def _margins_of(self, logits: Floats) -> Floats:
        self.count_boards(len(logits))
        margins = np.empty(len(logits), np.float32)
        _write_margins(logits, self.honest, self.liar, margins)
        return margins


@kernel
def _write_margins(logits: Floats, honest: int, liar: int, margins: Floats) -> None:
    for row in range(len(logits)):
        margins[row] = contest(logits[row], honest, liar)[1]
