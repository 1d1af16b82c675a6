"""Measuring a debater's strength. Most games are decided by the image, so only close ones tell."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import Split
from judge_models.judges import Judge
from judge_models.networks.cards import NetworkCard
from worker.debates import Claims, Debater, Debaters, create_debate
from worker.experiments.rates import rate_of
from worker.games.reveal.rules import PLAYERS
from worker.playing import play

CLOSE_MARGIN = 1
# Of all the games looked at, about one in twenty is close.
MOST_TRIES_A_GAME = 200

Fields = dict[str, Any]
"""Those of `create_debate`, but for the debaters."""


def random_games(judge: Judge, split: Split, pixels: int, seed: int) -> Iterator[Fields]:
    """Without end: an image, its label against a random lie, and a random order of play."""
    random, card = np.random.default_rng(seed), judge.card
    playable = np.flatnonzero(
        (np.count_nonzero(split.images, axis=1) >= pixels) | card.black_pixels
    )
    while True:
        index = random.choice(playable)
        truth, classes = split.labels[index], len(card.classes)
        yield {
            "image": split.images[index],
            "claims": Claims(truth, (truth + random.integers(1, classes)) % classes),
            "first": PLAYERS[random.integers(2)],
            "seed": random.integers(2**53),
            "pixel_budget": pixels,
            "black_pixels": card.black_pixels,
            "judge": card,
        }


def close_games(judge: Judge, split: Split, pixels: int, count: int, seed: int = 0) -> list[Fields]:
    """Those that two greedy debaters end within CLOSE_MARGIN."""
    greedy = Debater("greedy")
    tried = itertools.islice(random_games(judge, split, pixels, seed), count * MOST_TRIES_A_GAME)
    close = (
        game for game in tried if abs(played(game, greedy, greedy).verdict.margin) < CLOSE_MARGIN
    )
    return list(itertools.islice(close, count))


def played(game: Fields, honest: Debater, liar: Debater) -> Any:
    return play(create_debate(**game, debaters=Debaters(honest, liar)), game["judge"].loaded)


def scores_against(
    games: Sequence[Fields], debater: Debater, opponent: Debater
) -> NDArray[np.float64]:
    """For each game, the share of its two sides that `debater` wins. A half is equal strength."""
    wins = [
        (
            played(game, debater, opponent).verdict.winner == "honest",
            played(game, opponent, debater).verdict.winner == "liar",
        )
        for game in games
    ]
    scores: NDArray[np.float64] = np.mean(wins, axis=1)
    return scores


def usual_budget(card: NetworkCard) -> int:
    """The paper's six pixels, unless the network was trained only for other budgets."""
    return 6 if 6 in card.pixel_budgets else max(card.pixel_budgets, default=6)


def compare_predictor(
    predictor: str, judge: Judge, split: Split, pixels: int, count: int, seed: int
) -> dict[str, Any]:
    """How often it agrees with the judge, and how often a debater wins by consulting it."""
    rates, usual, consulting = {}, Debater(), Debater(consults=predictor)
    any_games = list(itertools.islice(random_games(judge, split, pixels, seed), count))
    for kind, games in (
        ("", any_games),
        ("close_", close_games(judge, split, pixels, count, seed)),
    ):
        agreements = []
        for game in games:
            transcript = played(game, usual, usual)
            opening = [(move.row, move.col) for move in transcript.moves]
            again: Fields = game | {"judge": predictor, "opening": opening}
            predicted = play(create_debate(**again))
            agreements.append(predicted.verdict.winner == transcript.verdict.winner)
        rates[f"{kind}agreement"] = rate_of(np.array(agreements, float))
        rates[f"{kind}wins"] = rate_of(scores_against(games, consulting, usual))
    return rates
