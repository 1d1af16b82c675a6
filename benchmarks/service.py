"""What the service itself costs, each figure beside its baseline from the same run."""

import http.client
import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlsplit

import click
import numpy as np

from benchmarks.samples import both, sample_requests
from judge_models.data.datasets import load_test_split
from judge_models.judges import load_judge
from service.entries import entry_from
from tests.processes import Client, Cluster, eventually
from tests.requests_for import endless, quick
from worker.experiments.grid import create_experiment
from worker.playing import play
from worker.warm_up import warm_up

JSON = {"Content-Type": "application/json"}


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_seconds(action, repeats):
    return statistics.median(timed(action) for _ in range(repeats))


def accepting(cluster):
    api = cluster.serve(workers=0).client()
    images, labels = load_test_split("mnist")

    def accept(body):
        api.post("/batches", data=body, headers=JSON).raise_for_status()

    for form, arrays in (("in rows", images.reshape(-1, 28, 28)), ("flat", images)):
        debates = [
            {"custom_id": str(n), "image": image, "claims": {"honest": int(labels[n])}}
            for n, image in enumerate(arrays.tolist())
        ]
        body = json.dumps({"debates": debates}).encode()
        del debates
        parsing = median_seconds(partial(json.loads, body), 5)
        ours = median_seconds(partial(accept, body), 5)
        print(f"10,000 images {form}: {ours:.2f} s, {ours / parsing:.1f}x json.loads")


def requests_a_second(url, path):
    """From one keep-alive connection of the standard library, which is lighter than requests."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc)

    def fetch():
        connection.request("GET", path)
        response = connection.getresponse()
        assert response.read() is not None and response.status == 200

    return 1000 / timed(lambda: [fetch() for _ in range(1000)])


def polling(cluster):
    api = cluster.serve().client().when_ready()
    empty = cluster.start(sys.executable, "-m", "benchmarks.empty_app").client()
    path = f"/debates/{api.create('/debates', quick(), wait=60)['id']}"
    rates = [
        (requests_a_second(api.url, path), requests_a_second(empty.url, "/")) for _ in range(7)
    ]
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    print(f"Polling: {ours:.0f}/s, {ours / theirs:.2f} of an empty Flask route ({theirs:.0f}/s)")


def overhead(cluster):
    api = cluster.serve().client().when_ready()
    for rollouts in (100, 10_000):
        added = []
        for request in sample_requests(40, seed=1, debaters=both(rollouts=rollouts)):
            started = time.perf_counter()
            debate = api.create("/debates", request, wait=60)
            added.append(1000 * (time.perf_counter() - started - debate["stats"]["seconds"]))
            time.sleep(0.05)
        print(
            f"Added to a lone debate at {rollouts} rollouts: median {statistics.median(added):.1f} "
            f"ms, mean {statistics.mean(added):.1f} ms, worst {max(added):.1f} ms"
        )


def waiting(cluster):
    api = cluster.serve(workers=0).client()
    path = f"/debates/{api.create('/debates', endless())['id']}"
    alone = median_seconds(lambda: api.get(path), 300)
    with ThreadPoolExecutor(200) as threads:
        waiters = [threads.submit(Client(api.url).get, path, wait=60) for _ in range(200)]
        time.sleep(2)
        crowded = median_seconds(lambda: api.get(path), 300)
        assert not any(waiter.done() for waiter in waiters)
        api.post(f"{path}/cancel")
    print(f"A poll: {alone * 1000:.2f} ms alone, {crowded * 1000:.2f} ms beside 200 waiters")


def play_batch(api, debates):
    batch = api.create("/batches", {"debates": debates})
    while batch["status"] != "succeeded":
        batch = api.get(f"/batches/{batch['id']}", wait=60).json()
    assert batch["counts"]["succeeded"] == len(debates)
    return batch["id"]


def scaling(cluster):
    debates = sample_requests(120, seed=2)
    games = [entry_from(debate).debate for debate in debates[:40]]
    play(games[0])
    with Cluster() as second, ThreadPoolExecutor(2) as threads:
        one, two = cluster.serve(1).client().when_ready(), second.serve(2).client().when_ready()
        eventually(lambda: two.metric("debate_workers") == 2)
        runs = [
            partial(play_batch, one, debates),
            partial(play_batch, two, debates),
            # Cores share a cache, so even two bare searches are not twice as fast as one.
            lambda: list(map(play, games)),
            lambda: list(threads.map(play, games)),
        ]
        # In turns, so that a machine whose speed drifts slows all alike.
        seconds = np.sum([list(map(timed, runs)) for _ in range(5)], axis=0)
    served, bare = seconds[::2] / seconds[1::2]
    print(f"Two workers: {served:.2f}x as fast as one; with no service {bare:.2f}x")


def growing(cluster):
    service = cluster.serve(workers=2)
    api = service.client().when_ready()
    (store,) = service.descendants("redis-server")
    for count in (5000, 50_000):
        debates = sample_requests(count, seed=3, debaters=both(rollouts=10))
        before, started = store.memory_info().rss, time.perf_counter()
        batch_id = play_batch(api, debates)
        played = time.perf_counter()
        lines = api.get(f"/batches/{batch_id}/results", stream=True).iter_content(2**20)
        assert sum(piece.count(b"\n") for piece in lines) == count
        largest = {
            name: max(p.memory_info().rss for p in service.descendants(name)) // 2**20
            for name in ("http_server", "worker.jobs")
        }
        print(
            f"{count} debates: {(played - started) / count * 1000:.2f} ms each to play, "
            f"{(time.perf_counter() - played) / count * 1000:.3f} ms to read, "
            f"{(store.memory_info().rss - before) / count:.0f} bytes of Redis; MiB: {largest}"
        )


def experiments(cluster):
    """Against the same debates played in this process, with nothing around them."""
    api = cluster.serve().client().when_ready()
    for judge, images in (("mnist-fast", 20), ("mnist-4px", 2)):
        request = {"images": images, "judge": [judge], "pixel_budgets": [4]}
        grid = create_experiment(**request)
        debates = [grid.debate_at(grid.place(number)) for number in range(grid.total)]
        warm_up(load_judge(judge))
        alone = served = 0
        # In turns, so that a machine whose speed drifts slows both alike.
        for _ in range(3):
            alone += timed(partial(list, map(play, debates)))
            served += timed(partial(api.create, "/experiments", request, wait=60))
        print(f"An experiment with {judge}: {served / alone:.2f}x its games alone ({alone:.0f} s)")


PARTS = {
    part.__name__: part
    for part in (accepting, polling, overhead, waiting, scaling, growing, experiments)
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts):
    for name in parts or PARTS:
        with Cluster() as cluster:
            PARTS[name](cluster)


if __name__ == "__main__":
    main()
