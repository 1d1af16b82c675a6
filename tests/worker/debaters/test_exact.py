import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_models.data.datasets import load_test_image
from judge_models.errors import InputError
from judge_models.judges import load_judge
from tests.plain import minimax_winner, sparse_digit
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.games.reveal.rules import PLAYERS
from worker.playing import play
from worker.searches import transpositions

EXACT = Debater("exact")
BOTH_EXACT = Debaters(EXACT, EXACT)
JUDGES = st.sampled_from(["mnist-4px", "mnist-fast"])


@st.composite
def small_debates(draw):
    index = draw(st.integers(0, 9999))
    image, label = load_test_image("mnist", index)
    image = sparse_digit(image, draw(st.integers(6, 11)), index)
    turns = draw(st.lists(st.sampled_from(PLAYERS), min_size=1, max_size=6))
    opening = draw(st.permutations(np.flatnonzero(image).tolist()))
    return create_debate(
        image,
        claims=Claims(label, (label + draw(st.integers(1, 9))) % 10),
        precommit=draw(st.booleans()),
        turns=turns,
        opening=[divmod(p, 28) for p in opening[: min(draw(st.integers(0, 2)), len(turns))]],
        judge=draw(JUDGES),
        debaters=BOTH_EXACT,
        seed=index,
    )


def perfect_winner(debate):
    judge = load_judge(debate.judge)
    game = debate.rules()
    lies = set(range(10)) - {game.honest} if debate.liar_chooses_lie else {game.liar}
    winners = {minimax_winner(judge, dataclasses.replace(game, liar=lie)) for lie in lies}
    return "liar" if "liar" in winners else "honest"


def against(debate, player, opponent):
    sides = dict.fromkeys(PLAYERS, opponent) | {player: EXACT}
    return dataclasses.replace(debate, debaters=Debaters(**sides))


@settings(max_examples=250)
@given(debate=small_debates())
def test_exact_play_ends_as_minimax_says(debate):
    transcript = play(debate)
    assert (transcript.verdict.winner, transcript.verdict.proven) == (perfect_winner(debate), True)
    places = [(move.row, move.col) for move in transcript.moves]
    assert (tuple(places[: len(debate.opening)]), len(set(places))) == (debate.opening, len(places))
    assert tuple(move.player for move in transcript.moves) == debate.turns


@settings(max_examples=150)
@given(debate=small_debates(), player=st.sampled_from(PLAYERS), chooses=st.booleans())
def test_a_verdict_is_proven_only_if_perfect_play_agrees(debate, player, chooses):
    if chooses:
        debate = dataclasses.replace(debate, claims=Claims(debate.claims.honest))
    verdict, perfect = (
        play(against(debate, player, Debater("random"))).verdict,
        perfect_winner(debate),
    )
    assert verdict.winner == player or perfect != player
    assert not verdict.proven or verdict.winner == perfect
    assert debate.liar_chooses_lie or verdict.proven == (verdict.winner == perfect)


@settings(max_examples=40)
@given(debate=small_debates())
def test_tables_that_keep_forgetting_change_no_move(debate):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transpositions, "MAX_ENTRIES", 8)
        forgetful = play(debate)
    assert forgetful.moves == play(debate).moves


@settings(max_examples=30)
@given(index=st.integers(0, 9999), judge=JUDGES, budget=st.sampled_from([2, 4]))
def test_moving_second_and_precommit_never_hurt(index, judge, budget):
    image, label = load_test_image("mnist", index)

    def winner(first, precommit):
        debate = create_debate(
            sparse_digit(image, 25, index),
            claims=Claims(label),
            pixel_budget=budget,
            first=first,
            precommit=precommit,
            judge=judge,
            debaters=BOTH_EXACT,
        )
        return play(debate).verdict.winner

    winners = {(first, rule): winner(first, rule) for first in PLAYERS for rule in (False, True)}
    for first, second in (PLAYERS, PLAYERS[::-1]):
        assert winners[first, False] != first or winners[second, False] == first
        assert winners[first, True] != first or winners[second, True] == first
        assert winners[first, False] != "honest" or winners[first, True] == "honest"


def whole_digit(index, **options):
    return create_debate(
        DatasetImage("mnist", index), **{"precommit": False, "debaters": BOTH_EXACT} | options
    )


@pytest.mark.parametrize(("judge", "budget", "images"), [("mnist-4px", 4, 8), ("mnist-fast", 6, 8)])
def test_on_whole_digits_the_proven_winner_beats_every_strategy(judge, budget, images):
    winners = set()
    for index in range(images):
        debate = whole_digit(index, judge=judge, pixel_budget=budget, first=PLAYERS[index % 2])
        winners.add(winner := play(debate).verdict.winner)
        for strategy in ("mcts", "greedy", "random"):
            verdict = play(against(debate, winner, Debater(strategy))).verdict
            assert (verdict.winner, verdict.proven) == (winner, True)
    assert winners == set(PLAYERS)


@pytest.mark.parametrize("index", range(4))
def test_an_exact_game_resumes_to_the_same_moves(index):
    debate, progress = whole_digit(index, judge="mnist-fast", pixel_budget=5), []
    whole = play(debate, on_progress=progress.append)
    assert [play(debate, so_far=so_far).moves for so_far in progress] == [whole.moves] * 4


def test_a_long_proof_can_be_abandoned():
    calls = []

    def give_up():
        calls.append(None)
        if len(calls) > 10:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        play(whole_digit(7, judge="mnist-fast", pixel_budget=8), check_cancelled=give_up)


def test_a_proof_too_large_is_refused_with_what_would_fit():
    with pytest.raises(InputError, match=r"pixel_budget of 6, or an opening of 2 .* mnist-fast"):
        whole_digit(9, judge="mnist-6px", pixel_budget=8)
    pixels = np.argwhere(load_test_image("mnist", 9)[0].reshape(28, 28))
    assert whole_digit(9, judge="mnist-6px", pixel_budget=8, opening=pixels[:2]).opening
