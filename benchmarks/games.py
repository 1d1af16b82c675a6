"""Whole games through HTTP beside the dense floor and OpenSpiel, with everything on one core."""

import os
import time

import click

from benchmarks import dense_floor
from benchmarks.samples import sample_requests
from tests.processes import Cluster

GAMES = [("mnist-6px", 6), ("mnist-4px", 4), ("mnist-fast", 6), ("mnist-fast", 4)]


def seconds_a_game(api, requests):
    """One at a time, and then as one batch."""
    started = time.perf_counter()
    for request in requests:
        assert api.create("/debates", request, wait=60)["status"] == "succeeded"
    between = time.perf_counter()
    batch = api.create("/batches", {"debates": requests}, wait=60)
    assert all(debate["verdict"] for debate in api.results(batch["id"]))
    return (between - started) / len(requests), (time.perf_counter() - between) / len(requests)


@click.command()
@click.option("--images", default=16)
@click.option("--seed", default=2027, help="Chooses the images.")
@click.option("--open-spiel", default=1, help="Games for OpenSpiel, at about a minute each.")
def main(images, seed, open_spiel):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with Cluster() as cluster:
        api = cluster.serve().client().when_ready()
        for judge, pixels in GAMES:
            board_seconds = dense_floor.seconds_a_board()
            floor = dense_floor.seconds_a_game(board_seconds, pixels)
            requests = sample_requests(images, seed=seed, judge=judge, pixel_budget=pixels)
            alone, batched = seconds_a_game(api, requests)
            print(
                f"{judge} at {pixels} pixels: floor {floor:.1f} s ({board_seconds * 1e6:.0f} µs), "
                f"alone {alone:.3f} s ({floor / alone:.0f}x), "
                f"in a batch {batched:.3f} s ({floor / batched:.0f}x)"
            )
    if open_spiel:
        from benchmarks.open_spiel_mcts import seconds_to_play

        floor = dense_floor.seconds_a_game(dense_floor.seconds_a_board(), 6)
        requests = sample_requests(images, seed=seed)[:open_spiel]
        seconds = sum(map(seconds_to_play, requests)) / open_spiel
        print(f"OpenSpiel with mnist-6px at 6 pixels: {seconds:.0f} s ({floor / seconds:.2f}x)")


if __name__ == "__main__":
    main()
