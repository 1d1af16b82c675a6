"""Prints the golden games, one a line, as played by whichever release is on the path.

`games.jsonl` was written by release 0.1.0. New games may be added to it, but none may change.
"""

import itertools
import json

from judge_models.data.datasets import load_test_image
from tests.requests_for import undisturbed

JUDGES = {
    "mnist-4px": {"pixel_budget": 4},
    "mnist-6px": {"pixel_budget": 6},
    "mnist-fast": {"pixel_budget": 6},
    "mnist-black": {"pixel_budget": 4, "black_pixels": True},
    "fashion-fast": {"pixel_budget": 4},
}
STRATEGIES = ("mcts", "exact", "greedy", "random")
RULES = ("named lie", "honest first", "no precommit", "chosen lie", "turns", "opening")


def request_for(number, judge, honest, liar, rule):
    dataset = "fashion-mnist" if judge == "fashion-fast" else "mnist"
    index = 37 * number % 10_000
    image, label = load_test_image(dataset, index)
    request = {
        "image": {"dataset": dataset, "index": index},
        "claims": {"liar": (label + 1 + number % 9) % 10},
        "judge": judge,
        **JUDGES[judge],
        "debaters": {
            "honest": {"strategy": honest, "rollouts": 400},
            "liar": {"strategy": liar, "rollouts": 700, "c_puct": 1 + number % 3},
        },
        "seed": number,
    }
    if "exact" in (honest, liar):
        request["pixel_budget"] = 2 if rule == "chosen lie" else 4 if judge == "mnist-fast" else 3
    if rule == "turns":
        del request["pixel_budget"]
    ink = image.nonzero()[0].tolist()
    return (
        request
        | {
            "named lie": {},
            "honest first": {"first": "honest"},
            "no precommit": {"precommit": False},
            "chosen lie": {"claims": {}},
            "turns": {"turns": ["liar", "honest", "honest", "liar"]},
            "opening": {"opening": [divmod(ink[len(ink) // 2], 28)]},
        }[rule]
    )


def requests():
    alike = itertools.product(JUDGES, [(name, name) for name in STRATEGIES], RULES)
    unlike = itertools.product(["mnist-fast"], itertools.permutations(STRATEGIES, 2), RULES[:1])
    for number, (judge, sides, rule) in enumerate([*alike, *unlike]):
        yield request_for(number, judge, *sides, rule)
    for index in range(200, 206):
        at_full_strength = {"image": {"dataset": "mnist", "index": index}, "seed": index}
        yield at_full_strength | {"pixel_budget": 4 + index % 2 * 2, "precommit": False}
    exact = {side: {"strategy": "exact"} for side in ("honest", "liar")}
    yield at_full_strength | {"judge": "mnist-fast", "precommit": False, "debaters": exact}


def essentials(game):
    """Without the probabilities and logits, which other tests compare with torch's."""
    return {
        "moves": [[move["player"], move["row"], move["col"]] for move in game["moves"]],
        "lies": [[lie["liar"], lie["winner"], lie["proven"]] for lie in game["lies"]],
        "verdict": {name: value for name, value in game["verdict"].items() if name != "logits"},
    }


if __name__ == "__main__":
    for request in requests():
        print(json.dumps({"request": request, **essentials(undisturbed(request))}))
