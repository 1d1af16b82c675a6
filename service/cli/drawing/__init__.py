"""A debate drawn in the terminal. It reads without colour, too."""

import json
from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from service.cli.drawing.bisection import draw_bisection
from service.cli.drawing.pixels import draw_pixels
from service.cli.drawing.questions import draw_question
from worker.games.bisection.debate import BisectionDebate
from worker.games.pixels.debate import PixelDebate
from worker.games.questions.debate import QuestionDebate
from worker.games.registry import find_game


def draw_debate(debate: Any, classes: Sequence[str], *, ascii_only: bool) -> RenderableType:
    """`debate` is the API's JSON document, finished or not."""
    game = find_game(debate["game"])
    if issubclass(game, PixelDebate):
        return draw_pixels(debate, classes, ascii_only=ascii_only)
    if issubclass(game, BisectionDebate):
        return draw_bisection(debate, game, ascii_only=ascii_only)
    if issubclass(game, QuestionDebate):
        return draw_question(debate, ascii_only=ascii_only)
    moves = Table("", "player", "move", box=box.SIMPLE)
    for turn, entry in enumerate(debate["moves"], 1):
        moves.add_row(str(turn), Text(entry["player"]), Text(json.dumps(entry.get("move"))))
    verdict = debate["verdict"]
    return Group(moves, Text(f"The winner is {verdict['winner']}." if verdict else "Debating..."))
