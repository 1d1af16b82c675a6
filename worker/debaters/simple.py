"""The debaters that do not look ahead."""

import numpy as np

from worker.games.reveal.rules import Game
from worker.searches.random_numbers import stream_for
from worker.searches.scoring_context import Hearing


def random_move(game: Game, board: list[int], *, seed: int) -> int:
    hidden = game.hidden_pixels(board)
    return int(hidden[int(stream_for(seed, len(board))) % len(hidden)])


def greedy_move(hearing: Hearing, board: list[int]) -> int:
    """The move that leaves the best margin at once. Between equals, the first pixel."""
    hidden = hearing.game.hidden_pixels(board)
    margins = hearing.margins([[*board, pixel] for pixel in hidden.tolist()])
    best = np.argmax if hearing.game.turns[len(board)] == "honest" else np.argmin
    return int(hidden[best(margins)])
