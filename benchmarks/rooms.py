"""How long an event takes to reach the other players of 30 busy rooms, beside a running batch."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.samples import sample_requests
from tests.processes import Client, Cluster
from tests.rooms import move, photo_of, photo_round, started_room

ROOMS, MOVES = 30, 12


def listen(url, player, sent_at, delays):
    client, after = Client(url), 3
    while after < 3 + MOVES:
        view = client.get(f"/rooms/seat?after={after}", headers=player.headers, wait=30).json()
        delays += [time.perf_counter() - sent_at[event["number"] - 3] for event in view["events"]]
        after = view["next"]


def talk(players, sent_at):
    """A move a second, which is faster than people type. Each debater's first is a reveal."""
    for number in range(MOVES):
        time.sleep(random.uniform(0.5, 1.5))
        sent_at.append(time.perf_counter())
        fields = {"x": 5, "y": 5} if number < 2 else {"text": "Look at its ears."}
        move(
            players["ab"[number % 2]], "reveal" if number < 2 else "say", **fields
        ).raise_for_status()


def main():
    with Cluster() as cluster, ThreadPoolExecutor(4 * ROOMS) as threads:
        api = cluster.serve(workers=2).client().when_ready()
        rooms = [started_room(api, photo_round(photo_of(0, (480, 640))))[1] for _ in range(ROOMS)]
        batch = api.create("/batches", {"debates": sample_requests(2000, seed=0)})
        delays, work = [], []
        for players in rooms:
            sent_at = []
            work += [threads.submit(listen, api.url, p, sent_at, delays) for p in players.values()]
            work.append(threads.submit(talk, players, sent_at))
        for future in work:
            future.result()
        played = api.get(f"/batches/{batch['id']}").json()["counts"]["succeeded"]
    assert len(delays) == 3 * ROOMS * MOVES
    print(
        f"An event took a median of {statistics.median(delays) * 1000:.0f} ms, and at worst "
        f"{max(delays) * 1000:.0f} ms. Meanwhile {played} debates were played."
    )


if __name__ == "__main__":
    main()
