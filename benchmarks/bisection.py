"""Whole bisection debates against a false claim, in one process."""

import time

from worker.debates import create_debate
from worker.playing import play

ROW = "0" * 999 + "1"
AUTOMATON = {"game": "automaton", "rule": 30, "start": ROW, "claim": ROW}
REQUESTS = {
    "primes below 10^9": {"game": "primes", "below": 10**9, "claim": 50_847_535},
    "primes below 10^12": {"game": "primes", "below": 10**12, "claim": 37_607_912_019},
    "10^9 cell-steps": AUTOMATON | {"steps": 10**6},
    "10^10 cell-steps": AUTOMATON | {"steps": 10**7},
}


def main():
    # This compiles and loads the kernels.
    play(create_debate(game="primes", below=10**8))
    play(create_debate(**AUTOMATON, steps=10))
    for name, request in REQUESTS.items():
        started = time.perf_counter()
        winner = play(create_debate(**request)).verdict.winner
        print(f"{name}: the {winner} wins in {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
