"""A rate of success, with its interval."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.959964


def rate_of(scores: NDArray[np.float64]) -> dict[str, Any]:
    """With Wilson's 95% interval, from the scores' own variance. A score of NaN is left out.

    For scores of 0 and 1 that variance is p(1 - p), as usual. Fractions vary less, and narrow it.
    """
    scores = scores[~np.isnan(scores)]
    if not (count := len(scores)):
        return {"images": 0, "honest_win_rate": None, "interval": None}
    rate, weight = float(scores.mean()), Z_95**2 / count
    centre = (rate + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * scores.var() + weight**2 / 4) / (1 + weight)
    interval = [min(rate, max(0.0, centre - reach)), max(rate, min(1.0, centre + reach))]
    return {"images": count, "honest_win_rate": rate, "interval": interval}
