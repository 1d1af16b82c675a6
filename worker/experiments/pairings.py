"""The pairs of debaters that meet in an experiment."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from judge_models.errors import Faults
from worker.debaters.choices import Debaters, OwnDebater
from worker.games.debate import Catalog, Debate


def seat_pairings(game: type[Debate], pairings: Sequence[Any], catalog: Catalog) -> list[Debaters]:
    """Tables tell debaters apart by name, so two functions of one name get numbers."""
    faults, functions_named = Faults(), defaultdict[str, list[Any]](list)
    seated = [game.seat_debaters(pairing, faults, catalog) for pairing in pairings]
    faults.raise_any()
    for debaters in seated:
        for seat, debater in debaters.items():
            if isinstance(debater, OwnDebater):
                functions = functions_named[debater.strategy]
                if debater.function not in functions:
                    functions.append(debater.function)
                if number := functions.index(debater.function):
                    debaters[seat] = OwnDebater(
                        debater.function, f"{debater.strategy} {number + 1}"
                    )
    return seated
