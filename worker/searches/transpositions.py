"""A transposition table: who won on the boards seen so far, looked up by their set of items.

A key is an odd number that stands for a set. An entry is the key with the winner in its lowest
bit. When the few places that a key may take are full, one entry is overwritten. That costs a
second look at the judge, and changes no game.
"""

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import inlined
from judge_models.scoring.scorers import Board
from worker.searches.random_numbers import random_bits

TranspositionTable = NDArray[np.uint64]

UNSEEN = -1
MAX_ENTRIES = 2**24
PROBES = 8
_WINNER_BIT = np.uint64(1)


def empty_table(boards: int) -> TranspositionTable:
    return np.zeros(min(2 ** (boards + PROBES).bit_length(), MAX_ENTRIES), np.uint64)


@inlined
def board_key(board: Board, size: int) -> np.uint64:
    """The sum of the items' random keys. Two boards share one with a chance of 1 in 2**63."""
    key = np.uint64(0)
    for turn in range(size):
        key += random_bits(np.uint64(0), board[turn])
    return key | _WINNER_BIT


@inlined
def look_up(table: TranspositionTable, key: np.uint64) -> int:
    """1 if the honest debater won, 0 if the liar did, or UNSEEN."""
    entry = table[_place(table, key)]
    if entry | _WINNER_BIT != key:
        return UNSEEN
    return 1 if entry == key else 0


@inlined
def remember(table: TranspositionTable, key: np.uint64, honest_won: bool) -> None:
    table[_place(table, key)] = key if honest_won else key ^ _WINNER_BIT


@inlined
def _place(table: TranspositionTable, key: np.uint64) -> np.uint64:
    place = last = np.uint64(len(table) - 1)
    first = key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    for probe in range(PROBES):
        place = (first + np.uint64(probe)) & last
        if table[place] == 0 or table[place] | _WINNER_BIT == key:
            break
    return place
