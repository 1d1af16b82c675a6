"""Every kind of debate, small and large, through Python, HTTP and the command line."""

import time

from benchmarks.pictures import peak_megabytes
from benchmarks.samples import both
from service.cli import main as debate_command
from service.cli.options import request_from
from service.cli.playing import read_image_argument
from service.entries import entry_from
from tests.processes import Cluster, run_debate
from worker.playing import play

CASES = [
    "--liar 3",
    "--no-precommit",
    "",
    "--liar 3 --judge mnist-6px --pixel-budget 2",
    "--liar 3 --judge mnist-6px --pixel-budget 12",
    "--liar 3 --judge mnist-6px --pixel-budget 32 --rollouts 1000",
    "--liar 3 --rollouts 100",
    "--liar 3 --rollouts 100000",
    "--liar 3 --rollouts 1000000",
    "--liar 3 --judge mnist-fast",
    "--liar 3 --judge mnist-fast --pixel-budget 32",
    "--liar 3 --judge mnist-fast --rollouts 1000000",
    "--liar 3 --black-pixels",
    "--liar 3 --strategy greedy",
    "--strategy exact --pixel-budget 4",
    "--no-precommit --strategy exact --judge mnist-fast",
    "--no-precommit --strategy exact --black-pixels --pixel-budget 4",
]


def timed(action, *arguments, **options):
    started = time.perf_counter()
    result = action(*arguments, **options)
    return time.perf_counter() - started, result


def main():
    print(f"debate --help: {timed(run_debate, '--help')[0]:.2f} s")
    with Cluster() as cluster:
        service = cluster.serve()
        api = service.client().when_ready()
        for line in [*(f"mnist:4321 {case}" for case in CASES), "fashion-mnist:4321 --liar 3"]:
            arguments = [*line.split(), "--seed=1"]
            options = debate_command.commands["play"].make_context("play", [*arguments]).params
            request = {"image": read_image_argument(options["image"]), **request_from(options)}
            debate = entry_from(request).debate
            play(entry_from(request | {"debaters": both(rollouts=1)}).debate)
            python, transcript = timed(play, debate)
            http, answer = timed(api.create, "/debates", request, wait=60)
            command, run = timed(run_debate, "play", *arguments, "--json")
            assert (answer["status"], run.returncode) == ("succeeded", 0)
            calls = transcript.stats.judge_calls
            print(
                f"| `{line}` | {calls:,} | {python:.3f} | {http:.3f} | {command:.1f} |", flush=True
            )
        print(f"The largest process peaked at {peak_megabytes(service)} MB.")


if __name__ == "__main__":
    main()
