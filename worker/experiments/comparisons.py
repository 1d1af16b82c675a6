"""Paired differences between two experiments, from their exported games.

Most of a rate's uncertainty is which images were drawn. On the same images, that part cancels.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from worker.experiments.rates import Z_95
from worker.games.reveal.rules import PLAYERS

Row = dict[str, Any]

_RULES = ("baseline", "protocol", "pixel_budget", "budget", "precommit", "first")


class Cell(NamedTuple):
    rules: tuple[tuple[str, Any], ...]  # what two cells must share to be compared
    players: str  # the judge and the debaters, in words


def compare(first: Iterable[Row], second: Iterable[Row]) -> list[Row]:
    """For every two cells with the same rules: the second's rate less the first's."""
    differences = []
    for (a, in_a), (b, in_b) in itertools.product(_scores(first).items(), _scores(second).items()):
        if a.rules == b.rules and (shared := list(in_a.keys() & in_b.keys())):
            before, after = (np.array([one[key] for key in shared]) for one in (in_a, in_b))
            spread = (after - before).std(ddof=1) if len(shared) > 1 else math.nan
            differences.append(
                dict(a.rules)
                | {"a": a.players, "b": b.players, "paired": len(shared)}
                | {"a_rate": float(before.mean()), "b_rate": float(after.mean())}
                | {"difference": float((after - before).mean())}
                | {"plus_or_minus": Z_95 * spread / math.sqrt(len(shared)) if spread >= 0 else None}
            )
    return differences


def _scores(games: Iterable[Row]) -> dict[Cell, dict[Any, float]]:
    """By image or question: the minimum over lies of the mean over seeds."""
    wins: dict[Cell, Any] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for game in games:
        is_open = game.get("answer") is not None
        rules = tuple((name, game.get(name)) for name in _RULES if game.get(name) is not None)
        subject = game.get("index"), game.get("label"), game.get("question"), game.get("custom_id")
        lie = game["rival"] if game.get("precommit") and not is_open else None
        won = game["answer"] == game["label"] if is_open else game["winner"] == "honest"
        wins[Cell(rules, _players(game))][subject][lie].append(won)
    return {
        cell: {
            key: min(sum(one) / len(one) for one in lies.values()) for key, lies in found.items()
        }
        for cell, found in wins.items()
    }


def _players(game: Row) -> str:
    sides = []
    for side in PLAYERS:
        words = [game.get(side) or game.get(f"{side}_strategy") or ""]
        if words[0] in ("mcts", "guided") and f"{side}_rollouts" in game:
            words.append(f"{game[f'{side}_rollouts']:,}")
        usual = {"c_puct": 1, "network": None, "consults": None}
        words += [f"{n}={v}" for n in usual if (v := game.get(f"{side}_{n}", usual[n])) != usual[n]]
        sides.append(" ".join(words))
    return f"{game['judge']}: {' against '.join(dict.fromkeys(sides))}".rstrip(": ")
