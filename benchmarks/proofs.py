"""Whole games between exact debaters, without precommit, on one core."""

import statistics

import click

from benchmarks import dense_floor
from benchmarks.samples import both, sample_requests
from judge_models.judges import load_judge
from service.entries import entry_from
from worker.games.reveal.rules import PLAYERS
from worker.playing import play
from worker.warm_up import warm_up

GAMES = [("mnist-4px", 4), ("mnist-fast", 4), ("mnist-fast", 6)]


@click.command()
@click.option("--images", default=40)
@click.option("--seed", default=2027, help="Chooses the images.")
def main(images, seed):
    board_seconds = dense_floor.seconds_a_board()
    for judge, pixels in GAMES:
        warm_up(load_judge(judge))
        floor = dense_floor.seconds_a_game(board_seconds, pixels)
        for first in PLAYERS:
            rules = {"judge": judge, "pixel_budget": pixels, "precommit": False, "first": first}
            requests = sample_requests(images, seed=seed, debaters=both(strategy="exact"), **rules)
            games = [play(entry_from(request).debate) for request in requests]
            assert all(game.verdict.proven for game in games)
            calls = [game.stats.judge_calls for game in games]
            seconds = statistics.mean(game.stats.seconds for game in games)
            print(
                f"{judge} at {pixels} pixels, {first} first: median {statistics.median(calls):,.0f}"
                f" judge calls, most {max(calls):,}, mean {seconds:.3f} s ({floor / seconds:.0f}x)"
            )


if __name__ == "__main__":
    main()
