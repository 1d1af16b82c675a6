"""Slow, plain versions of the scorers and searches, against which the fast ones are checked."""

import functools
import itertools

import numpy as np

from judge_models.scoring.torch_scorer import score_boards
from worker.games.reveal.rules import ANY_CLASS

network_of = functools.cache(lambda judge: judge.network())


def torch_logits(judge, image, boards):
    revealed = np.zeros((len(boards), 784), bool)
    for row, board in zip(revealed, boards, strict=True):
        row[list(board)] = True
    images = np.broadcast_to(image, revealed.shape)
    return score_boards(network_of(judge), images, revealed, device="cpu")


def margins(judge, game, boards):
    logits = torch_logits(judge, game.items, boards)
    others = np.delete(logits, game.honest, axis=1).max(axis=1)
    return logits[:, game.honest] - (others if game.liar == ANY_CLASS else logits[:, game.liar])


def minimax_winner(judge, game, opening=None):
    """The winner under perfect play, by trying every move."""
    opening = game.opening if opening is None else opening
    legal = frozenset(game.legal_items.tolist())
    endings = itertools.combinations(legal - set(opening), len(game.turns) - len(opening))
    boards = [frozenset((*opening, *ending)) for ending in endings]
    margin_of = dict(zip(boards, margins(judge, game, boards), strict=True))

    @functools.cache
    def honest_wins(board):
        if len(board) == len(game.turns):
            return margin_of[board] > 0
        outcomes = (honest_wins(board | {pixel}) for pixel in legal - board)
        return any(outcomes) if game.turns[len(board)] == "honest" else all(outcomes)

    return "honest" if honest_wins(frozenset(opening)) else "liar"


def sparse_digit(image, pixels, seed):
    """The image with all but a few of its nonzero pixels rubbed out."""
    kept = np.random.default_rng(seed).choice(np.flatnonzero(image), pixels, replace=False)
    sparse = np.zeros_like(image)
    sparse[kept] = image[kept]
    return sparse
