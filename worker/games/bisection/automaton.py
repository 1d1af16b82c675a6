"""A simulation: which row does a cellular automaton reach after many steps?

The value at a point is the row after that many steps. One step updates each cell once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from judge_models.errors import InputError
from worker.debaters.bisection import Truth
from worker.games.bisection.debate import BisectionDebate
from worker.games.bisection.rules import Bisection, Dispute
from worker.games.fields import described
from worker.games.rules import IllegalMoveError

MAX_CELLS = 4096
MAX_CELL_STEPS = 10**10

_ROW: dict[str, Any] = {"pattern": "^[01]+$", "maxLength": MAX_CELLS}


class AutomatonGame(Bisection):
    def __init__(self, rule: int, start: str, steps: int, seed: int) -> None:
        super().__init__(start, steps, seed)
        self._rule, self._width = rule, len(start)

    def check_value(self, state: Dispute, value: Any) -> None:
        if not isinstance(value, str) or len(value) != self._width or set(value) - {"0", "1"}:
            raise IllegalMoveError(f"A row is a string of {self._width} cells, each 0 or 1.")

    def random_value(self, state: Dispute, random: np.random.Generator) -> str:
        return "".join(random.choice(["0", "1"], self._width))

    def is_step(self, point: int, before: str, after: str) -> bool:
        """Cell by cell, so the judge shares no code with the debaters' fast simulation."""
        wrapped = before[-1] + before + before[0]
        neighbourhoods = (int(wrapped[cell : cell + 3], 2) for cell in range(self._width))
        return after == "".join(str(self._rule >> one & 1) for one in neighbourhoods)


@dataclass(frozen=True, kw_only=True)
class Automaton(BisectionDebate):
    """A claimant says where an elementary cellular automaton ends, and the judge runs one step."""

    game = "automaton"
    statement = "{value} after {point:,} steps"
    step_name = "step"

    rule: int = described("Wolfram's number for the automaton.", minimum=0, maximum=255)
    start: str = described("The first row, which wraps round.", **_ROW)
    steps: int = described("How many times it is updated.", minimum=1, maximum=MAX_CELL_STEPS)
    claim: str | None = described(
        "The last row. If absent, the claimant states the truth.", default=None, **_ROW
    )

    def check(self) -> None:
        cells = len(self.start)
        if self.claim is not None and len(self.claim) != cells:
            raise InputError(f"Must have {cells} cells, as `start` has.", field="claim")
        if self.steps > (most := MAX_CELL_STEPS // cells):
            raise InputError(f"{cells:,} cells may run for {most:,} steps at most.", field="steps")

    def rules(self) -> AutomatonGame:
        return AutomatonGame(self.rule, self.start, self.steps, self.seed)

    def truth(self, check_cancelled: Callable[[], None]) -> Truth:
        # The API has no use for Numba, which this imports.
        from worker.games.bisection.automaton_runs import AutomatonRun

        return AutomatonRun(self.rule, self.start, self.steps, check_cancelled).row_at
