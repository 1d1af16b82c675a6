from collections import Counter

import numpy as np
import pytest

from judge_models.data.datasets import load_test_image
from judge_models.judges import load_judge
from tests.plain import margins, sparse_digit
from worker.debates import Claims, Debater, Debaters, create_debate
from worker.games.pixels.debate import PixelDebate
from worker.games.pixels.debater_files import NEED_A_NETWORK
from worker.playing import play

NINE = load_test_image("mnist", 7)[0]


def debate(strategy, image=NINE, **options):
    debater = Debater(strategy, rollouts=300)
    return create_debate(image, claims=Claims(9, 4), debaters=Debaters(debater, debater), **options)


def pixels(transcript):
    return [move.row * 28 + move.col for move in transcript.moves]


@pytest.mark.parametrize("precommit", [True, False])
def test_greedy_takes_the_best_margin_one_move_ahead(judge, precommit):
    greedy = debate("greedy", precommit=precommit)
    transcript, game = play(greedy), greedy.rules()
    board = pixels(transcript)
    for turn, player in enumerate(game.turns):
        hidden = sorted(set(np.flatnonzero(NINE)) - set(board[:turn]))
        values = margins(judge, game, [[*board[:turn], pixel] for pixel in hidden])
        assert board[turn] == hidden[values.argmax() if player == "honest" else values.argmin()]
    assert not transcript.verdict.proven


def test_random_moves_are_uniform_and_seeded():
    image = sparse_digit(NINE, 4, seed=0)
    games = [
        pixels(play(debate("random", image, pixel_budget=2, seed=n % 600))) for n in range(601)
    ]
    counts = Counter(map(tuple, games))
    assert (len(counts), games[600]) == (12, games[0])
    assert min(counts.values()) > 30


@pytest.mark.parametrize("strategy", sorted(set(PixelDebate.strategies) - set(NEED_A_NETWORK)))
def test_every_untrained_strategy_takes_turns_openings_and_black_pixels(strategy):
    dot = np.zeros(784)
    dot[400] = 255
    turns = ["honest", "honest", "liar", "honest"]
    played = debate(strategy, dot, turns=turns, opening=[(0, 27)], black_pixels=True)
    transcript = play(played, load_judge("mnist-black"))
    assert [move.player for move in transcript.moves] == turns
    assert (pixels(transcript)[0], len(set(pixels(transcript)))) == (27, 4)
