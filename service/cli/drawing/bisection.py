"""A bisection: its narrowing intervals, and how little is left for the judge."""

import math
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from service.cli.drawing import pixels
from worker.games.bisection.debate import BisectionDebate
from worker.games.bisection.rules import SEATS

COLOURS = dict(zip(SEATS, pixels.COLOURS.values(), strict=True))
BAR_WIDTH = 12
LONGEST_VALUE = 24


def draw_bisection(debate: Any, game: type[BisectionDebate], *, ascii_only: bool) -> RenderableType:
    if not debate["moves"]:
        return Text("Debating...", "dim")
    claim, *rounds = debate["moves"]

    def statement(point: int, value: Any) -> str:
        if isinstance(value, str) and len(value) > LONGEST_VALUE:
            value = value[: LONGEST_VALUE - 3] + "..."
        return game.statement.format(point=point, value=value)

    headings = "the claimant says", "half", "in dispute", ""
    table = Table(*headings, box=box.SIMPLE, pad_edge=False, collapse_padding=True)
    for stated, chosen in zip(rounds[0::2], rounds[1::2], strict=False):
        table.add_row(
            Text(statement(stated["point"], stated["move"]), COLOURS["claimant"]),
            Text(chosen["move"], COLOURS["challenger"]),
            f"{chosen['low']:,} to {chosen['high']:,}",
            Text(_bar(chosen, claim["high"], ascii_only), "dim", no_wrap=True),
        )
    heading = f"The claimant says: {statement(claim['point'], claim['move'])}."
    parts: list[RenderableType] = [Text(heading, COLOURS["claimant"]), *[table] * bool(rounds)]
    if not (verdict := debate["verdict"]):
        return Group(*parts, Text("Debating...", "dim"))

    point, winner = verdict["point"], verdict["winner"]
    follows = "follows" if winner == "claimant" else "does not follow"
    outcome = Text.assemble(
        (f"The {winner} wins: ", f"bold {COLOURS[winner]}"),
        f"{statement(point + 1, verdict['after'])} {follows} from ",
        f"{statement(point, verdict['before'])}.\n",
        f"The judge checked 1 {game.step_name}. The debaters answered for {claim['high']:,}, ",
        f"in {len(rounds) // 2} rounds and {debate['stats']['seconds']:.2f} s.",
    )
    return Group(*parts, outcome)


def _bar(interval: Any, length: int, ascii_only: bool) -> str:
    """The interval's place in the whole computation."""
    start = BAR_WIDTH * interval["low"] // length
    filled = math.ceil(BAR_WIDTH * interval["high"] / length) - start
    empty, full = ".#" if ascii_only else "·█"
    return str(empty * start + full * filled).ljust(BAR_WIDTH, empty)
