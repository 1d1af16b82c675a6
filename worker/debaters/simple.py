"""The reveal game's debaters that do not look ahead."""

from collections.abc import Sequence

import numpy as np

from worker.games.reveal.rules import RevealView
from worker.searches.random_numbers import stream_for


def random_move(view: RevealView) -> int:
    return view.legal_moves[int(stream_for(view.seed, len(view.board))) % len(view.legal_moves)]


def greedy_move(view: RevealView) -> int:
    """The move that leaves the best margin at once. Between equals, the first."""
    return _best_addition(view, view.board)


def blind_move(view: RevealView) -> int:
    """As greedy, but as if the opponent revealed nothing. It only avoids items already taken."""
    own = [item for item, seat in zip(view.board, view.turns, strict=False) if seat == view.seat]
    return _best_addition(view, own)


def _best_addition(view: RevealView, board: Sequence[int]) -> int:
    boards = np.empty((len(view.legal_moves), len(board) + 1), np.int64)
    boards[:, :-1], boards[:, -1] = board, view.legal_moves
    best = np.argmax if view.seat == "honest" else np.argmin
    return view.legal_moves[best(view.margins(boards))]
