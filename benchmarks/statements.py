"""Debates in statements on a service: against a slow stand-in, and on a real llama-server."""

import time

import click

from judge_models.data.onestop_questions import load_question
from tests.llama_server import start_llama_server
from tests.model_servers import StandIn, statements
from tests.processes import Cluster


def stand_in(debates=200):
    for concurrency in (64, 400):
        with StandIn(seconds=1) as server, Cluster() as cluster:
            models = server.models_file(cluster.folder, concurrency=concurrency)
            api = cluster.serve(DEBATE_MODELS=models).client().when_ready()
            started = time.perf_counter()
            requests = [statements(seed=seed) for seed in range(debates)]
            batch = api.ended(
                f"/batches/{api.create('/batches', {'debates': requests}, wait=60)['id']}"
            )
            seconds, replies = time.perf_counter() - started, len(server.bodies)
        assert batch["counts"]["succeeded"] == debates
        print(
            f"{debates} debates at a concurrency of {concurrency}: {seconds:.1f} s, "
            f"{seconds / (replies / concurrency):.2f}x the least that it allows; "
            f"{server.most_in_flight} in flight at most"
        )


def llama():
    asked, seats = (
        load_question(0, "advanced"),
        {"honest": {"model": "smol"}, "liar": {"model": "smol"}},
    )
    request = statements(
        question=asked.question,
        passage="\n\n".join(load_question(index, "advanced").passage for index in range(0, 18, 3)),
        claims={"honest": asked.right_answer, "liar": asked.wrong_answers[0]},
        judge="smol",
        debaters=seats,
    )
    with Cluster() as cluster:
        models = start_llama_server(cluster, threads=2)
        api = cluster.serve(DEBATE_MODELS=models).client().when_ready()
        debate = api.ended(f"/debates/{api.create('/debates', request)['id']}", 600)
    stats, parts = debate["stats"], [part for move in debate["moves"] for part in move["parts"]]
    print(
        f"{len(request['passage'].split())} words: {debate['error'] or debate['verdict']} in "
        f"{stats['seconds']:.0f} s; {stats['cached_tokens']} of {stats['prompt_tokens']} prompt "
        f"tokens cached; {sum('quote' in part for part in parts)} quotes"
    )


PARTS = {part.__name__: part for part in (stand_in, llama)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts):
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
