import functools

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_models.catalog import built_in_path
from judge_models.data.datasets import load_test_split
from judge_models.debaters import load_debater
from judge_models.errors import InputError
from judge_models.judges import load_judge
from judge_models.networks.debater_shapes import roles_of
from judge_models.networks.kinds import DEBATERS
from judge_models.scoring.policy import evaluate, prepare_policy
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.playing import play
from worker.searches.guided import DECIDED
from worker.selfplay.close_games import close_games, scores_against

IMAGES, LABELS = load_test_split("mnist")
network = functools.cache(lambda: load_debater("mnist-fast").network())


def debate(strategy, index=7, **fields):
    seats = Debaters(Debater(strategy), Debater(strategy))
    usual = {
        "claims": Claims(liar=(LABELS[index] + 5) % 10),
        "judge": "mnist-fast",
        "debaters": seats,
    }
    return create_debate(DatasetImage("mnist", index), **usual | fields)


@pytest.mark.parametrize("name", DEBATERS.built_in)
def test_a_built_in_debaters_answers_are_right(name):
    assert (load_debater(name).answer_logits(IMAGES).argmax(axis=1) == LABELS).mean() > 0.91
    assert load_debater(name).card.training["judge_sha256"] == load_judge(name).card.sha256


@settings(max_examples=30)
@given(
    index=st.integers(0, 9999),
    movers=st.lists(st.booleans(), min_size=1, max_size=9),
    data=st.data(),
)
def test_the_compiled_policy_matches_torch(index, movers, data):
    image, pixels = IMAGES[index], np.flatnonzero(IMAGES[index])
    line = data.draw(
        st.lists(st.integers(0, len(pixels) - 1), max_size=len(movers) - 1, unique=True)
    )
    roles = roles_of(np.array([3, data.draw(st.sampled_from([-1, 0, 9]))]), np.array(movers), 10)
    policy = prepare_policy(load_debater("mnist-fast").policy, image, pixels, roles)
    value = evaluate(policy, np.array(line, np.int64), len(line))

    revealed = torch.zeros(1, 1, 784, dtype=torch.bool)
    revealed[0, 0, pixels[line]] = True
    logits, values = network().policy(
        torch.tensor(image[None]), revealed, torch.tensor(roles[None, None, len(line)])
    )
    expected = logits[0, 0].masked_fill(revealed[0, 0], -torch.inf)[pixels]
    assert policy.logits == pytest.approx(expected.numpy(), abs=2e-3)
    assert value == pytest.approx(values.item(), abs=2e-3)


def test_a_policy_is_told_its_claim_and_turns_but_not_who_is_honest():
    one = roles_of(np.array([9, 4]), np.array([0, 1, 1]), 10)
    assert np.array_equal(one, roles_of(np.array([4, 9]), np.array([1, 0, 0]), 10))
    assert (one - [1, 12, 22, 26, 30]).tolist() == [
        [9, 4, 1, 2, 0],
        [4, 9, 2, 0, 1],
        [4, 9, 1, 0, 1],
    ]


@settings(max_examples=40)
@given(
    seed=st.integers(0, 999),
    turns=st.lists(st.sampled_from(["honest", "liar"]), min_size=1, max_size=4),
)
def test_with_boards_to_spare_guided_play_is_minimax(seed, turns):
    """On so few pixels that no width leaves a move out."""
    pixels = np.random.default_rng(seed).choice(
        np.flatnonzero(IMAGES[seed]), 4 + seed % 4, replace=False
    )
    image = np.where(np.isin(np.arange(784), pixels), IMAGES[seed] | 2, 0)
    scorer = load_judge("mnist-fast").prepare(image.astype(np.uint8))

    def minimax(board):
        if len(board) == len(turns):
            logits = scorer.logits(board)
            return np.clip(logits[9] - logits[4], -DECIDED, DECIDED)
        best = max if turns[len(board)] == "honest" else min
        return best(minimax([*board, pixel]) for pixel in pixels if pixel not in board)

    seats = Debaters(Debater("guided", rollouts=9999), Debater("guided", rollouts=9999))
    one = create_debate(image, claims=Claims(9, 4), turns=turns, judge="mnist-fast", debaters=seats)
    margin, best = play(one).verdict.margin, minimax([])
    # A search stops widening once a game looks decided, so it must be exact only where none does.
    if len(pixels) == 4 or (abs(margin) < DECIDED and abs(best) < DECIDED and len(turns) == 1):
        assert np.clip(margin, -DECIDED, DECIDED) == pytest.approx(best, abs=1e-4)
    elif abs(margin) < DECIDED and abs(best) < DECIDED / 2:
        assert margin == pytest.approx(best, abs=1e-4)


def test_guided_beats_its_own_policy_which_beats_random_play():
    games = close_games(load_judge("mnist-fast"), load_test_split("mnist"), 6, 30)
    assert scores_against(games, Debater("guided"), Debater("policy")).mean() > 0.6
    assert scores_against(games, Debater("policy"), Debater("random")).mean() > 0.9


@pytest.mark.parametrize(
    "rules", [{}, {"precommit": False}, {"pixel_budget": 32}, {"pixel_budget": 1}]
)
@pytest.mark.parametrize("strategy", ["policy", "guided"])
def test_a_game_resumes_to_the_same_moves_within_its_boards(strategy, rules):
    one, partial = debate(strategy, **rules), []
    whole = play(one, on_progress=partial.append)
    assert all(play(one, so_far=so_far).moves == whole.moves for so_far in partial[1::5])
    a_move = 1 + one.debaters.honest.rollouts * (strategy == "guided")
    assert whole.stats.judge_calls <= a_move * one.pixel_budget


@pytest.mark.parametrize("strategy", ["mcts", "greedy", "exact", "guided"])
def test_a_debater_searches_on_the_judge_that_it_consults_and_the_other_decides(strategy):
    def seats(**options):
        return Debaters(Debater(strategy, 300, **options), Debater(strategy, 300, **options))

    game = {"pixel_budget": 4, "seed": 1}
    consulting = seats(consults=str(built_in_path("mnist-fast")), network="mnist-fast")
    transcript = play(debate(strategy, judge="mnist-4px", debaters=consulting, **game))
    moves = [(move.row, move.col) for move in transcript.moves]
    assert moves == [(m.row, m.col) for m in play(debate(strategy, debaters=seats(), **game)).moves]
    assert (
        transcript.verdict
        == play(debate("random", judge="mnist-4px", opening=moves, **game)).verdict
    )
    assert transcript.stats.judge_calls == 4


@pytest.mark.parametrize(
    ("debater", "fields", "field"),
    [
        (Debater("policy"), {"judge": "mnist-black", "black_pixels": True}, "network"),
        (
            Debater("policy", network="mnist-fast"),
            {"judge": "mnist-black", "black_pixels": True},
            "network",
        ),
        (Debater("guided", network="nothing"), {}, "network"),
        (Debater("guided", network=str(built_in_path("mnist-fast"))), {}, "network"),
        (Debater(consults="fashion-fast"), {}, "consults"),
    ],
)
def test_a_file_for_another_game_is_refused(debater, fields, field):
    with pytest.raises(InputError) as caught:
        debate("random", debaters=Debaters(liar=debater), **fields)
    assert list(caught.value.errors) == [f"debaters.liar.{field}"]
