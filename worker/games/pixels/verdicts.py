"""How a debate over pixels ends."""

from dataclasses import dataclass

import numpy as np

from worker.games.fields import described
from worker.transcripts import Verdict


@dataclass(frozen=True)
class PixelVerdict(Verdict):
    label: int = described("The class that the judge chooses under the rule in force.")
    label_name: str = described("That class's name.")
    rival: int = described("The liar's claim or, without precommit, the highest other class.")
    margin: float = described("The honest class's logit minus the rival's, on the final board.")
    logits: tuple[float, ...] = described("One a class.")
    proven: bool = described("True only if this is the winner under perfect play.")


def shortest(value: float) -> float:
    """The shortest decimal that reads back as the same float32."""
    return float(str(np.float32(value)))
