"""How many primes lie below a number, for the run of questions that a bisection asks.

Lucy's algorithm counts from nothing in about n^(3/4) steps. A segmented sieve counts onwards from
an earlier answer in about one step a number, which is cheaper once the bisection has closed in.

The count is ours because no library fits: primecountpy is under the GPL, primesieve has no wheels,
and SymPy's primepi is pure Python.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import kernel, unsigned

# The numbers sieved at once. The odd ones take a byte each, and fit in a core's own cache.
SEGMENT = 2**20
# Lucy's algorithm takes as long as sieving about this many times n^(3/4) numbers.
LUCY_COST = 0.15


class PrimeCounter:
    """Counts primes, and remembers its answers so that nearby ones are cheap.

    `check_cancelled` is called between short slices of work. If it raises, the count is abandoned
    and the counter can still be used.
    """

    def __init__(self, check_cancelled: Callable[[], None] = lambda: None) -> None:
        self._check_cancelled = check_cancelled
        # Starting after 2 leaves only odd numbers to sieve.
        self._counts = {3: 1}
        self._primes = _primes_up_to(0)
        self._primes_limit = 0

    def below(self, n: int) -> int:
        """The number of primes less than `n`. Memory grows as √n."""
        if n <= 2:
            return 0
        if n not in self._counts:
            self._counts[n] = self._count_the_cheaper_way(n)
        return self._counts[n]

    def _count_the_cheaper_way(self, n: int) -> int:
        nearest = min(self._counts, key=lambda known: abs(known - n))
        if abs(nearest - n) > LUCY_COST * n**0.75:
            return self._count_by_lucy(n - 1)
        if nearest < n:
            return self._counts[nearest] + self._count_by_sieve(nearest, n)
        return self._counts[nearest] - self._count_by_sieve(n, nearest)

    def _count_by_lucy(self, n: int) -> int:
        """The number of primes up to and including `n`.

        Let S(v) be how many of 2..v a sieve has not yet crossed out. Sieving by the prime p crosses
        out p·m for each surviving m from p to v // p, so for v ≥ p² it lowers S(v) by
        S(v // p) - S(p - 1). S(n) ends as the answer, and depends only on S at the numbers n // k.
        For v and odd k up to √n, `small[v]` holds S(v) and `large[k // 2]` holds S(n // k).
        """
        odd_primes = self._odd_primes_to_root(n)
        root = math.isqrt(n)
        # The counts start as sieving by 2 leaves them: 2 and the odd numbers from 3.
        divisors = np.arange(1, root + 1, 2, dtype=np.uint32)
        small = np.arange(1, root + 2, dtype=np.uint32) // 2
        large = (np.uint64(n) // divisors + 1) // 2
        done = 0
        while done < len(odd_primes):
            self._check_cancelled()
            # Later primes cost far less, so a slice takes more of them.
            batch = odd_primes[done : done + 1 + done // 64]
            divisors = divisors[: _lower_counts(n, batch, small, large, divisors)]
            done += len(batch)
        return int(large[0])

    def _count_by_sieve(self, low: int, high: int) -> int:
        """The number of primes in [low, high), where `low` is at least 3."""
        odd_primes = self._odd_primes_to_root(high - 1)
        count = 0
        for first in range(low | 1, high, SEGMENT):
            self._check_cancelled()
            is_prime = np.ones(len(range(first, min(first + SEGMENT, high), 2)), np.bool_)
            _cross_out_multiples(first, odd_primes, is_prime)
            count += int(np.count_nonzero(is_prime))
        return count

    def _odd_primes_to_root(self, n: int) -> NDArray[np.uint64]:
        """The odd primes up to √n: every odd composite number up to `n` is a multiple of one."""
        root = math.isqrt(n)
        if root > self._primes_limit:
            self._check_cancelled()
            self._primes, self._primes_limit = _primes_up_to(root), root
        return self._primes[self._primes <= root][1:]


def _primes_up_to(limit: int) -> NDArray[np.uint64]:
    is_prime = np.ones(limit + 1, np.bool_)
    is_prime[:2] = False
    for number in range(2, math.isqrt(limit) + 1):
        if is_prime[number]:
            is_prime[number * number :: number] = False
    return np.flatnonzero(is_prime).astype(np.uint64)


@kernel
def _lower_counts(
    n: int,
    primes: NDArray[np.uint64],
    small: NDArray[np.uint32],
    large: NDArray[np.uint64],
    divisors: NDArray[np.uint32],
) -> int:
    """Sieve Lucy's counts by the next `primes`, and return how many `divisors` are left.

    `divisors` lists in order each k whose S(n // k) still needs updating. A multiple of a prime
    already used is dropped, since S(n) reaches S(n // k) only through products of later primes.
    So is a k with n // k < p², whose count is final. Those that stay move to the front.
    """
    n, root, one, two = unsigned(n), unsigned(len(small) - 1), unsigned(1), unsigned(2)
    left = len(divisors)
    for prime in primes:
        smaller_primes = small[prime - one]
        last_divisor = n // (prime * prime)
        kept = 0
        for k in divisors[:left]:
            if k > last_divisor:
                break
            if k % prime:
                product = k * prime
                survivors = large[product // two] if product <= root else small[n // product]
                large[k // two] -= survivors - smaller_primes
                divisors[kept] = k
                kept += 1
        left = kept
        # Going downwards, each count is read before it is lowered. The numbers that share a
        # quotient are lowered together, which saves a division for each.
        quotient = root // prime
        while quotient >= prime:
            crossed_out = small[quotient] - smaller_primes
            for v in range(quotient * prime, min((quotient + one) * prime, root + one)):
                small[v] -= crossed_out
            quotient -= one
    return left


@kernel
def _cross_out_multiples(
    first: int, odd_primes: NDArray[np.uint64], is_prime: NDArray[np.bool_]
) -> None:
    """Clear the composite numbers in `is_prime`, whose entry i is the odd number first + 2i."""
    first, one, two = unsigned(first), unsigned(1), unsigned(2)
    for prime in odd_primes:
        # The least odd multiple in the segment, but not below the square: the prime itself stays.
        multiple = max(prime, (first + prime - one) // prime | one) * prime
        index = (multiple - first) // two
        while index < unsigned(len(is_prime)):
            is_prime[index] = False
            index += prime
