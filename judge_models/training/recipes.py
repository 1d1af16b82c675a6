"""Training schedules."""

import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Recipe:
    name: str
    steps: int
    peak_learning_rate: float
    one_cycle: bool
    batch_size: int = 128

    def learning_rate(self, step: int) -> float:
        if not self.one_cycle:
            return self.peak_learning_rate
        done = (step + 0.5) / self.steps
        warm_up = 0.15
        if done < warm_up:
            return self.peak_learning_rate * done / warm_up
        cooled = (done - warm_up) / (1 - warm_up)
        return self.peak_learning_rate * (1 + math.cos(math.pi * cooled)) / 2

    def shortened_for(self, images: int) -> "Recipe":
        """Fewer images get fewer steps."""
        return replace(self, steps=min(self.steps, 300 + images // 3))


def paper_recipe(pixel_budget: int) -> Recipe:
    """Adam at 1e-4: 50,000 steps for the paper's 4-pixel judge and 30,000 for its 6-pixel one."""
    steps = 50_000 if pixel_budget <= 4 else 30_000
    return Recipe("paper", steps=steps, peak_learning_rate=1e-4, one_cycle=False)
