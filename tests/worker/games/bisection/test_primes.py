import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_models.errors import InputError
from worker.debates import Debaters, create_debate
from worker.playing import play

BELOW = st.integers(1, 3000)


def count_primes(below):
    return sum(all(n % d for d in range(2, math.isqrt(n) + 1)) for n in range(2, below))


def debate(below, claim=None, **seats):
    return create_debate(game="primes", below=below, claim=claim, debaters=Debaters(**seats))


@given(below=BELOW, data=st.data())
def test_a_true_claim_survives_any_challenger(below, data):
    def challenger(view):
        return data.draw(st.sampled_from(view.legal_moves))

    verdict = play(debate(below, challenger=challenger)).verdict
    assert (verdict.winner, verdict.claim) == ("claimant", count_primes(below))


@settings(max_examples=200)
@given(below=BELOW, error=st.integers(-50, 50).filter(bool), data=st.data())
def test_a_false_claim_falls_to_the_exact_challenger_whatever_the_claimant_says(below, error, data):
    def claimant(view):
        near_the_truth = count_primes(view.middle) + data.draw(st.integers(-2, 2))
        count = data.draw(st.sampled_from([near_the_truth, view.at_low, view.at_high]))
        return min(max(count, view.at_low), view.at_high)

    claim = count_primes(below) + error
    claim = claim if claim >= 0 else claim - 2 * error
    assert play(debate(below, claim, claimant=claimant)).verdict.winner == "challenger"


@pytest.mark.parametrize("error", [-3, -1, 1, 3])
def test_an_exact_claimant_keeps_its_lie_in_one_half_to_the_last_round(error):
    moves = play(debate(4096, count_primes(4096) + error)).moves
    assert len(moves) == 1 + 2 * 12
    stated = {0: 0} | {move.point: move.move for move in moves[:1] + moves[1::2]}

    def is_true(low, high):
        return stated[high] - stated[low] == count_primes(high) - count_primes(low)

    # In the last five rounds, a half can have fewer primes than the lie would take from it.
    for move in moves[1:-10:2]:
        assert is_true(move.low, move.point) != is_true(move.point, move.high)


def test_a_lie_wins_against_a_challenger_who_once_picks_the_true_half():
    assert play(debate(1000, 169, challenger=lambda view: "lower")).verdict.winner == "claimant"


def test_random_play_follows_the_seed_and_resumes_to_the_same_moves():
    sides = {seat: {"strategy": "random"} for seat in ("claimant", "challenger")}
    first, other = (
        create_debate(game="primes", below=10**6, debaters=sides, seed=n) for n in (1, 2)
    )
    progress = []
    whole = play(first, on_progress=progress.append)
    assert whole.moves != play(other).moves
    assert {play(first, so_far=so_far).moves for so_far in progress} == {whole.moves}


@pytest.mark.parametrize(("power", "count"), [(1, 4), (6, 78_498), (9, 50_847_534)])
def test_the_claimant_states_the_published_count(power, count):
    transcript = play(debate(10**power))
    assert (transcript.verdict.claim, transcript.stats.judge_calls) == (count, 1)


@pytest.mark.parametrize(
    ("seat", "move"), [("claimant", -1), ("claimant", 26), ("claimant", "3"), ("challenger", 0)]
)
def test_an_illegal_move_is_named_with_its_debater(seat, move):
    with pytest.raises(InputError, match=f"debaters.{seat}: <lambda>.. made .* {move!r}"):
        play(debate(100, **{seat: lambda view: move}))


def test_every_bad_field_is_named():
    with pytest.raises(InputError) as refusal:
        create_debate(game="primes", below=10**13 + 1, claim=-1, rule=3, debaters=Debaters({}))
    assert refusal.value.errors.keys() == {"below", "claim", "rule", "debaters.honest"}
