"""Kill workers, the API and Redis at random while debates are sent and played, then check them."""

import contextlib
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import click
import psutil
import requests

from benchmarks.samples import both, sample_requests
from tests.processes import Client, Cluster, eventually
from tests.requests_for import game_of, undisturbed

VICTIMS = ["worker.jobs", "worker.jobs", "http_server", "redis-server"]
SINGLES_A_BATCH, BATCH = 10, 90


def send(url, path, body, key):
    """Repeat until accepted, as a careful client would."""

    def attempt():
        with contextlib.suppress(requests.RequestException):
            response = Client(url).post(path, json=body, headers={"Idempotency-Key": key})
            return response.status_code == 202 and response.json()["id"]

    return eventually(attempt, every=0.2)


def send_all(url, debates, seconds):
    ids, group = [], SINGLES_A_BATCH + BATCH
    for first in range(0, len(debates), group):
        part = debates[first : first + group]
        ids += [send(url, "/debates", d, f"{first}+{n}") for n, d in enumerate(part[BATCH:])]
        batch = send(url, "/batches", {"debates": part[:BATCH]}, str(first))
        ids[first:first] = [f"{batch}-{n}" for n in range(len(part[:BATCH]))]
        time.sleep(seconds * group / len(debates))
    return ids


@click.command()
@click.option("--debates", "count", default=5000)
@click.option("--kills", default=50)
def main(count, kills):
    debates = sample_requests(count, seed=0, debaters=both(rollouts=1000))
    chance, killed = random.Random(0), Counter()
    with Cluster(DEBATE_LEASE_SECONDS=3) as cluster, ThreadPoolExecutor() as threads:
        service = cluster.serve(workers=2)
        api = service.client().when_ready()
        sending = threads.submit(send_all, api.url, debates, seconds=2 * kills)
        for _ in range(kills):
            time.sleep(chance.uniform(1, 3))
            name = chance.choice(VICTIMS)
            victims = eventually(lambda name=name: service.descendants(name))
            for victim in victims if name == "http_server" else [chance.choice(victims)]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    victim.kill()
            killed[name] += 1
        ids, api = sending.result(), service.client().when_ready()
        played = [api.ended(f"/debates/{id_}", 600) for id_ in ids]
        ended = api.metric('debate_ended_total{status="succeeded"}')
        retried = api.metric('debate_retries_total{cause="attempt"}')
        republished = api.metric('debate_retries_total{cause="message"}')
    same = sum(game_of(a) == undisturbed(b) for a, b in zip(played, debates, strict=True))
    print(f"Killed {dict(killed)}. {retried:.0f} debates retried, {republished:.0f} messages lost.")
    print(f"Of {count} debates, {ended:.0f} ended and {same} have the undisturbed moves.")
    assert ended == same == count


if __name__ == "__main__":
    main()
