"""The one rule that gives a game the same moves on every device.

Logits differ in their last bits with the route taken to them: by up to 1e-5 on a CPU. A margin so
near zero that this could change its sign is a *close call*. It is scored again by one fixed route:
the exact compiled scorer, with the board's items in order.
"""

import numpy as np

from judge_models.scoring.compiling import inlined
from judge_models.scoring.scorers import Floats

# As a share of the largest logit, since an added judge's may be of any size.
ROUNDING = 1e-3


@inlined
def is_close_call(margin: float, logits: Floats, error_bound: np.float32) -> bool:
    """`error_bound` is that of estimated logits, or zero."""
    largest = np.float32(1)
    for label in range(len(logits)):
        largest = max(largest, abs(logits[label]))
    return not abs(margin) > error_bound + np.float32(ROUNDING) * largest
