"""Elo ratings of debaters, allowing for the advantage of arguing the truth."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

POINTS_A_LOGIT = 400 / math.log(10)
RESAMPLES = 200
# A weak pull toward zero, which keeps the rating of an unbeaten debater finite.
PRIOR = 0.1

Match = tuple[str, str, NDArray[np.float64]]
"""The honest debater, the liar, and the first one's score on each question, or NaN."""


def elo_ratings(matches: Sequence[Match]) -> list[dict[str, Any]]:
    """The best first, around a mean of zero. Intervals are 95%, by resampling the questions.

    It is empty unless the matches tell the debaters' strengths from the honest side's advantage.
    """
    names = sorted({name for match in matches for name in match[:2]})
    sides = np.zeros((len(matches), len(names) + 1))
    for row, (honest, liar, _) in zip(sides, matches, strict=True):
        row[names.index(honest)] += 1
        row[names.index(liar)] -= 1
        row[-1] = 1
    scores = np.array([match[2] for match in matches])
    are_played = ~np.isnan(scores)
    begun = sides[are_played.any(axis=1)]
    if len(names) < 2 or not len(begun) or np.linalg.matrix_rank(begun) < len(names):
        return []
    wins, questions = np.nan_to_num(scores), scores.shape[1]
    weights = np.random.default_rng(0).multinomial(
        questions, [1 / questions] * questions, RESAMPLES
    )
    resampled = [_fit(sides, wins @ one, are_played @ one) for one in weights]
    ratings = _fit(sides, wins.sum(axis=1), are_played.sum(axis=1))
    intervals = np.percentile(resampled, [2.5, 97.5], axis=0).T
    return [
        {"debater": names[n], "elo": float(ratings[n]), "interval": intervals[n].tolist()}
        for n in np.argsort(-ratings)
    ]


def _fit(
    sides: NDArray[np.float64], wins: NDArray[Any], games: NDArray[Any]
) -> NDArray[np.float64]:
    """Bradley and Terry's model, by Newton's method."""
    strengths = np.zeros(sides.shape[1])
    for _ in range(25):
        expected = 1 / (1 + np.exp(-sides @ strengths))
        slope = sides.T @ (wins - games * expected) - PRIOR * strengths
        curvature = (sides.T * games * expected * (1 - expected)) @ sides
        strengths += np.linalg.solve(curvature + PRIOR * np.eye(len(strengths)), slope)
    return POINTS_A_LOGIT * strengths[:-1]
