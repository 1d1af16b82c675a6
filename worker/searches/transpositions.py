"""Who won on the boards seen so far in a game, looked up by their set of pixels.

A key is an odd number that stands for a set. An entry is the key with the winner in its lowest
bit. A full neighbourhood forgets an entry, which costs a
second look at the judge and changes no game.
"""

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import inlined
from judge_models.scoring.scorers import Board
from worker.searches.random_numbers import random_bits

Outcomes = NDArray[np.uint64]

UNSEEN = -1
MAX_ENTRIES = 2**24
PROBES = 8
_WINNER_BIT = np.uint64(1)


def empty_outcomes(boards: int) -> Outcomes:
    return np.zeros(min(2 ** (boards + PROBES).bit_length(), MAX_ENTRIES), np.uint64)


@inlined
def board_key(board: Board, size: int) -> np.uint64:
    """The sum of the pixels' random keys. Two boards share one with a chance of 1 in 2**63."""
    key = np.uint64(0)
    for turn in range(size):
        key += random_bits(np.uint64(0), board[turn])
    return key | _WINNER_BIT


@inlined
def look_up(outcomes: Outcomes, key: np.uint64) -> int:
    """1 if the honest debater won, 0 if the liar did, or UNSEEN."""
    entry = outcomes[_place(outcomes, key)]
    if entry | _WINNER_BIT != key:
        return UNSEEN
    return 1 if entry == key else 0


@inlined
def remember(outcomes: Outcomes, key: np.uint64, honest_won: bool) -> None:
    outcomes[_place(outcomes, key)] = key if honest_won else key ^ _WINNER_BIT


@inlined
def _place(outcomes: Outcomes, key: np.uint64) -> np.uint64:
    place = last = np.uint64(len(outcomes) - 1)
    first = key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    for probe in range(PROBES):
        place = (first + np.uint64(probe)) & last
        if outcomes[place] == 0 or outcomes[place] | _WINNER_BIT == key:
            break
    return place
