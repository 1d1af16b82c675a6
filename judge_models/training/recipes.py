"""Training schedules."""

import math
from dataclasses import dataclass, replace

PASSES_OVER_VERDICTS = 6


def one_cycle(done: float, warm_up: float = 0.15) -> float:
    """The share of the peak learning rate, when this share of the training is done."""
    if done < warm_up:
        return done / warm_up
    return (1 + math.cos(math.pi * (done - warm_up) / (1 - warm_up))) / 2


@dataclass(frozen=True)
class Recipe:
    name: str
    steps: int
    peak_learning_rate: float
    one_cycle: bool
    batch_size: int = 128

    def learning_rate(self, step: int) -> float:
        share = one_cycle((step + 0.5) / self.steps) if self.one_cycle else 1
        return self.peak_learning_rate * share

    def shortened_for(self, images: int) -> "Recipe":
        """Fewer images get fewer steps."""
        return replace(self, steps=min(self.steps, 300 + images // 3))


def paper_recipe(pixel_budget: int) -> Recipe:
    """Adam at 1e-4: 50,000 steps for the paper's 4-pixel judge and 30,000 for its 6-pixel one."""
    steps = 50_000 if pixel_budget <= 4 else 30_000
    return Recipe("paper", steps=steps, peak_learning_rate=1e-4, one_cycle=False)


def recipe_for_verdicts(recipe: Recipe, *, count: int) -> Recipe:
    """A verdict is one bit, which is soon learned by heart. So each is seen only a few times."""
    batch_size = min(recipe.batch_size, max(32, count // 50))
    steps = min(recipe.steps, 20 + PASSES_OVER_VERDICTS * count // batch_size)
    return replace(
        recipe, steps=steps, batch_size=batch_size, peak_learning_rate=recipe.peak_learning_rate / 2
    )
