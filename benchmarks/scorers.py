"""What a board costs, and how often an estimate gives the tree search a wrong winner."""

import time

import click
import numba
import numpy as np

from benchmarks import dense_floor
from benchmarks.samples import sample_requests
from judge_models.judges import load_judge
from judge_models.scoring.scorers import score
from service.entries import entry_from
from worker.playing import play
from worker.searches.scoring_context import contest
from worker.searches.stepping import FINISHED, resume


@numba.njit(_nrt=False)
def drive_and_compare(search, scorer, honest, liar, counts):
    """Counts the boards, the estimates within their error bound of 0, and the wrong signs left."""
    margin = 0.0
    while True:
        size, known = resume(search, margin)
        if (size, known) == FINISHED:
            return
        error_bound = score(scorer, search.board, size, known, np.bool_(True))
        estimate = contest(scorer.logits, honest, liar)[1]
        score(scorer, search.board, size, known, np.bool_(False))
        margin = contest(scorer.logits, honest, liar)[1]
        counts[0] += 1
        counts[1] += abs(estimate) <= error_bound
        counts[2] += abs(estimate) > error_bound and (estimate > 0) != (margin > 0)


@numba.njit(_nrt=False)
def score_all(scorer, boards, approximate):
    for row in range(len(boards)):
        score(scorer, boards[row], boards.shape[1], 0, approximate)


def seconds_a_board(name, approximate):
    judge, seconds, random = load_judge(name), [], np.random.default_rng(0)
    for request in sample_requests(9, seed=1):
        image = np.frombuffer(entry_from(request).debate.image, np.uint8)
        boards = random.permuted(np.tile(np.flatnonzero(image), (10_000, 1)), axis=1)[:, :6].copy()
        started = time.perf_counter()
        score_all(judge.prepare(image).state, boards, approximate)
        seconds.append((time.perf_counter() - started) / len(boards))
    # The first compiles.
    return np.mean(seconds[1:])


def count_wrong_signs(boards, **rules):
    counts = np.zeros(3, np.int64)

    def driver(search, context):
        game = context.game
        drive_and_compare(search, context.scorer.state, game.honest, game.liar, counts)

    for request in sample_requests(2000, seed=2027, **rules):
        # The first ten images calibrated the estimates.
        if request["image"]["index"] >= 10 and counts[0] < boards:
            play(entry_from(request).debate, driver=driver)
    return counts


@click.command()
@click.option("--boards", default=500_000, help="For each judge and rule.")
def main(boards):
    for name, approximate in (("mnist-6px", False), ("mnist-6px", True), ("mnist-fast", False)):
        seconds, floor = seconds_a_board(name, approximate), dense_floor.seconds_a_board()
        kind = "estimate" if approximate else "exact"
        print(f"{name}, {kind}: {seconds * 1e6:.2f} µs a board, {floor / seconds:.0f}x torch")
    for pixels in (4, 6):
        for precommit in (True, False):
            seen, rescored, wrong = count_wrong_signs(
                boards, pixel_budget=pixels, precommit=precommit
            )
            print(
                f"mnist-{pixels}px, precommit {precommit}: {wrong} wrong signs in {seen:,} boards; "
                f"{rescored / seen:.1%} scored again"
            )


if __name__ == "__main__":
    main()
