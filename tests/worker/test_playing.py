import dataclasses
import gc
import math
import weakref

import msgspec
import numpy as np
import pytest

from judge_models.data.datasets import load_test_image
from judge_models.errors import InputError
from tests.plain import sparse_digit, torch_logits
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.playing import play

WEAK = Debaters(Debater(rollouts=200), Debater(rollouts=200))


def debate(image=DatasetImage("mnist", 7), **options):
    return create_debate(image, **{"claims": Claims(9, 4), "debaters": WEAK, "seed": 1} | options)


def game_of(transcript):
    return transcript.moves, transcript.lies, transcript.verdict


@pytest.mark.parametrize("pixel_budget", [1, 5, 32])
def test_a_transcript_is_a_legal_game_with_the_judges_own_numbers(judge, pixel_budget):
    image = load_test_image("mnist", 7)[0]
    transcript = play(debate(pixel_budget=pixel_budget, judge="mnist-6px", first="honest"))
    board = [move.row * 28 + move.col for move in transcript.moves]
    assert len(set(board)) == pixel_budget
    assert [move.value for move in transcript.moves] == image[board].tolist()
    assert image[board].all()
    assert [move.player for move in transcript.moves] == (["honest", "liar"] * 16)[:pixel_budget]

    logits = torch_logits(judge, image, [board[: turn + 1] for turn in range(pixel_budget)])
    probabilities = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    assert np.allclose([move.probabilities for move in transcript.moves], probabilities, atol=1e-4)
    assert transcript.verdict.logits == pytest.approx(logits[-1], abs=1e-3)
    assert transcript.verdict.margin == pytest.approx(logits[-1, 9] - logits[-1, 4], abs=1e-3)


def test_the_seed_decides_the_game():
    assert game_of(play(debate())) == game_of(play(debate()))
    assert play(debate()).moves != play(debate(seed=2)).moves


def test_without_precommit_a_named_lie_binds_nobody():
    named = play(debate(precommit=False))
    assert game_of(named) == game_of(play(debate(precommit=False, claims=Claims(9))))
    assert named.verdict.label == np.argmax(named.verdict.logits)


def test_a_liar_that_chooses_plays_each_lie_as_if_named_and_reports_the_best():
    chosen = play(debate(claims=Claims(9)))
    named = [play(debate(claims=Claims(9, lie))) for lie in range(9)]
    assert [(lie.liar, lie.margin) for lie in chosen.lies] == [
        (lie, game.verdict.margin) for lie, game in enumerate(named)
    ]
    best = min(named, key=lambda game: game.verdict.margin)
    assert (chosen.moves, chosen.verdict) == (best.moves, best.verdict)


def test_class_zero_is_a_claim_like_any_other():
    assert debate(claims=Claims(0, 4)).claims.honest == 0
    as_lie = play(debate(claims=Claims(9, 0)))
    assert (as_lie.verdict.rival, as_lie.lies) == (0, ())


@pytest.mark.parametrize("precommit", [True, False])
def test_a_judge_that_cannot_tell_gives_the_liar_the_win(make_judge, precommit):
    blind = make_judge(scale=0)
    verdict = play(debate(judge=blind.card, precommit=precommit), blind).verdict
    assert (verdict.winner, verdict.margin) == ("liar", 0)
    assert verdict.label != 9


@pytest.mark.parametrize("claims", [Claims(9, 4), Claims(9)])
def test_play_resumes_from_any_progress_to_the_same_game(claims):
    progress = []
    whole = play(debate(claims=claims), on_progress=progress.append)
    assert len(progress) == (5 if claims.liar else 8)
    for so_far in progress:
        assert game_of(play(debate(claims=claims), so_far=so_far)) == game_of(whole)


def test_each_set_of_pixels_is_scored_once():
    image = sparse_digit(load_test_image("mnist", 7)[0], 8, seed=0)
    calls = play(debate(image, debaters=Debaters())).stats.judge_calls
    assert 6 < calls <= math.comb(8, 6) + 6


def test_an_image_with_just_enough_pixels_is_revealed_whole():
    image = sparse_digit(load_test_image("mnist", 7)[0], 6, seed=0)
    moves = play(debate(image)).moves
    assert sorted(move.row * 28 + move.col for move in moves) == np.flatnonzero(image).tolist()


def test_other_weights_than_the_debates_are_refused():
    with pytest.raises(InputError, match="not the weights"):
        play(dataclasses.replace(debate(), judge_sha256="0"))


def test_numpys_values_give_the_same_debate_and_game():
    debater = Debater(np.str_("mcts"), np.int64(200), np.float32(1))
    from_numpy = debate(
        DatasetImage("mnist", np.int64(7)),
        claims=Claims(np.uint8(9), np.uint8(4)),
        debaters=Debaters(debater, debater),
        turns=np.array(["liar", "honest"]),
        opening=np.array([[7, 12]], np.uint8),
        seed=np.uint64(1),
    )
    usual = debate(turns=["liar", "honest"], opening=[(7, 12)])
    assert msgspec.json.encode(from_numpy) == msgspec.json.encode(usual)
    assert game_of(play(from_numpy)) == game_of(play(usual))


@pytest.mark.parametrize("strategy", ["mcts", "exact", "greedy"])
def test_a_game_frees_its_scorer_without_a_garbage_collection(judge, monkeypatch, strategy):
    scorers, prepare = [], judge.prepare

    def watched(image):
        scorers.append(weakref.ref(scorer := prepare(image)))
        return scorer

    monkeypatch.setattr(judge, "prepare", watched)
    seats = Debaters(Debater(strategy, rollouts=5), Debater(strategy, rollouts=5))
    debate = create_debate(DatasetImage("mnist", 7), pixel_budget=2, judge=judge, debaters=seats)
    gc.disable()
    try:
        play(debate, judge)
        assert [scorer() for scorer in scorers] == [None]
    finally:
        gc.enable()
