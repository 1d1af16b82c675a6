"""Honest wins against whatever an experiment varies: rollouts, or pixels."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from service.reports.wording import Row, name_debater, name_debaters


class Point(NamedTuple):
    x: float  # from 0 to 1
    rate: float
    low: float
    high: float


class Curve(NamedTuple):
    title: str
    axis: str
    ticks: list[tuple[float, str]]
    points: list[Point]
    exact: float | None  # the same game's value under perfect play, if the grid has it


def curves_of(summary: dict[str, Any]) -> Iterator[Curve]:
    # Each order of play has its own curve: stronger play moves the two in opposite directions.
    rows = [row for row in summary["cells"] if row["images"]]

    def rules(row: Row) -> str:
        return f"{row['judge']}, {'' if row['precommit'] else 'no '}precommit, {row['first']} first"

    def game(row: Row) -> str:
        return f"{rules(row)}, {row['pixel_budget']} pixels"

    exact = {game(r): r["honest_win_rate"] for r in rows if name_debaters(r["debaters"]) == "exact"}
    for axis, side, other in (
        ("rollouts of both debaters", "honest", None),
        ("the honest debater's rollouts", "honest", "liar"),
        ("the liar's rollouts", "liar", "honest"),
    ):
        series = defaultdict(list)
        for row in rows:
            sides = row["debaters"]
            if sides[side]["strategy"] == "mcts" and (other or sides["honest"] == sides["liar"]):
                opponent = other and name_debater(sides[other])
                key = game(row), opponent, sides[side]["c_puct"]
                series[key].append((sides[side]["rollouts"], row))
        for (title, opponent, _), points in series.items():
            against = f", against {opponent}" if opponent else ""
            yield from _curve(title + against, axis, points, math.log, exact.get(title))

    # Where each budget has its own judge, those judges make one curve.
    budgets = {row["pixel_budget"] for row in rows}
    own_judges = len({(row["judge"], row["pixel_budget"]) for row in rows}) == len(budgets)
    own_judges &= len({row["judge"] for row in rows}) > 1
    by_budget = defaultdict(list)
    for row in rows:
        title = f"{rules(row)}, {name_debaters(row['debaters'])}"
        if own_judges:
            title = title.removeprefix(f"{row['judge']}, ")
        by_budget[title].append((row["pixel_budget"], row))
    for title, points in by_budget.items():
        yield from _curve(title, "pixels revealed", points, float, None)


def _curve(
    title: str,
    axis: str,
    points: list[tuple[int, Row]],
    scale: Callable[[int], float],
    exact: float | None,
) -> Iterator[Curve]:
    rows = dict(sorted(points, key=lambda point: point[0]))
    if len(rows) > 1:
        left, right = scale(min(rows)), scale(max(rows))
        places = {value: (scale(value) - left) / (right - left) for value in rows}
        yield Curve(
            title,
            axis,
            [(x, f"{value:,}") for value, x in places.items()],
            [Point(places[v], row["honest_win_rate"], *row["interval"]) for v, row in rows.items()],
            exact,
        )
