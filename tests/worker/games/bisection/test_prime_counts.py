import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from worker.games.bisection import prime_counts
from worker.games.bisection.prime_counts import PrimeCounter

# π(10^k), from k = 0: OEIS A006880.
PUBLISHED = [
    *(0, 4, 25, 168, 1_229, 9_592, 78_498, 664_579, 5_761_455),
    *(50_847_534, 455_052_511, 4_118_054_813, 37_607_912_018),
]
LIMIT = 3_000_000
# Values of LUCY_COST that force each route.
LUCY, SIEVE = 0, math.inf


def plain_sieve(limit):
    is_prime = np.arange(limit) >= 2
    for number in range(2, math.isqrt(limit) + 1):
        is_prime[2 * number :: number] = False
    return np.flatnonzero(is_prime)


PRIMES = plain_sieve(LIMIT)
# A count changes at a prime, and the primes that sieve a number change at a prime's powers.
EDGES = [p**power for p in PRIMES[:300].tolist() for power in (1, 2, 3, 4) if p**power < LIMIT - 1]
numbers = st.one_of(
    st.integers(-2, LIMIT),
    st.builds(int.__add__, st.sampled_from(EDGES), st.integers(-1, 2)),
    st.builds(int.__add__, st.sampled_from(PRIMES[::100].tolist()), st.integers(0, 1)),
)


def plain_below(n):
    return np.searchsorted(PRIMES, n)


def route(lucy_cost):
    return mock.patch.object(prime_counts, "LUCY_COST", lucy_cost)


class CancelledError(Exception):
    pass


@pytest.mark.parametrize(("exponent", "count"), list(enumerate(PUBLISHED)))
def test_counts_match_the_published_ones(exponent, count):
    answer = PrimeCounter().below(10**exponent)
    assert answer == count and type(answer) is int


@pytest.mark.parametrize("lucy_cost", [LUCY, SIEVE])
def test_every_small_number_is_counted_rightly(lucy_cost):
    with route(lucy_cost):
        for n in range(-1, 2500):
            assert PrimeCounter().below(n) == plain_below(n)


@pytest.mark.parametrize("lucy_cost", [LUCY, SIEVE, prime_counts.LUCY_COST])
@given(st.lists(numbers, min_size=1, max_size=12))
def test_any_sequence_of_questions_matches_a_plain_sieve(lucy_cost, questions):
    counter = PrimeCounter()
    with route(lucy_cost):
        assert [counter.below(n) for n in questions] == [plain_below(n) for n in questions]


@given(numbers, st.randoms())
def test_a_bisection_matches_a_plain_sieve(high, random):
    counter, low = PrimeCounter(), 0
    assert counter.below(high) == plain_below(high)
    while high - low > 1:
        middle = (low + high) // 2
        assert counter.below(middle) == plain_below(middle)
        low, high = random.choice([(low, middle), (middle, high)])


def assert_routes_agree(known, n):
    counter = PrimeCounter()
    with route(LUCY):
        expected = PrimeCounter().below(n)
        counter.below(known)
    with route(SIEVE):
        assert counter.below(n) == expected


@settings(max_examples=20)
@given(st.integers(10**9, 10**11), st.integers(-5 * 10**6, 5 * 10**6))
def test_the_routes_agree_at_large_numbers(n, distance):
    assert_routes_agree(n + distance, n)


@pytest.mark.parametrize("distance", [-1000, 1000])
@pytest.mark.parametrize("n", [999_983**2, 999_983**2 + 1])
def test_the_routes_agree_at_the_square_of_a_large_prime(n, distance):
    assert_routes_agree(n + distance, n)


def test_only_a_number_far_from_every_answer_is_counted_from_nothing():
    counter = PrimeCounter()
    counter.below(10**10)
    with mock.patch.object(counter, "_count_by_lucy", return_value=0) as count_by_lucy:
        counter.below(10**10 - 10**5)
        counter.below(10**10 + 10**5)
        count_by_lucy.assert_not_called()
        counter.below(10**10 // 2)
        count_by_lucy.assert_called_once()


@pytest.mark.parametrize("lucy_cost", [LUCY, SIEVE])
def test_a_count_can_be_cancelled_midway_and_asked_for_again(lucy_cost):
    check_cancelled = mock.Mock(side_effect=[None] * 5 + [CancelledError])
    counter = PrimeCounter(check_cancelled)
    with route(lucy_cost):
        with pytest.raises(CancelledError):
            counter.below(10**7)
        check_cancelled.side_effect = None
        assert counter.below(10**7) == PUBLISHED[7]
