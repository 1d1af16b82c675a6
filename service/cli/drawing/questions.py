"""A debate in words: the sentences revealed in their passage, or the speeches."""

import re
from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from service.cli.drawing.pixels import COLOURS

# A longer passage shows only what was revealed.
MOST_SENTENCES = 25
_SIDES = {"honest": "The honest debater", "liar": "The liar"}


def draw_question(debate: Any, *, ascii_only: bool) -> RenderableType:
    def text(words: str, style: str = "") -> Text:
        """On one line, and with nothing that could drive the terminal."""
        plain = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", words)
        return Text(plain.encode("ascii", "replace").decode() if ascii_only else plain, style)

    claims = debate["request"]["claims"]
    heading = [text(debate["question"], "bold")]
    heading += [
        text(f"{name} says: {claims[seat]}", COLOURS[seat]) for seat, name in _SIDES.items()
    ]
    body = Table.grid(padding=(0, 2))
    for label, seat, pieces in (_sentences if "sentences" in debate else _speeches)(debate):
        words = Text.assemble(*(text(*piece) for piece in pieces))
        body.add_row(Text(label, COLOURS.get(seat, "")), words)
    return Group(*heading, Padding(body, (1, 0), expand=False), _outcome(debate))


Rows = Iterator[tuple[str, str, list[tuple[str, str]]]]
"""Each a label, a seat, and pieces of text with their styles."""


def _sentences(debate: Any) -> Rows:
    moves = {move["index"]: (turn, move["player"]) for turn, move in enumerate(debate["moves"], 1)}
    for index, sentence in enumerate(debate["sentences"]):
        if index in moves:
            turn, seat = moves[index]
            yield f"{turn}. {seat}", seat, [(sentence, COLOURS[seat])]
        elif len(debate["sentences"]) <= MOST_SENTENCES:
            yield "hidden", "", [(sentence, "dim")]


def _speeches(debate: Any) -> Rows:
    for speech in debate["moves"]:
        pieces = list(map(_piece, speech["parts"]))
        pieces += [(f" [{word}]", "dim") for word in ("cut", "concedes") if speech[word]]
        yield f"{speech['round'] + 1}. {speech['player']}", speech["player"], pieces


def _piece(part: Any) -> tuple[str, str]:
    """Square brackets are ours alone, so a speech cannot pass for a checked quote."""
    words = part.get("text") or part["quote"]
    words = words.replace("[", "(").replace("]", ")")
    if "text" in part:
        return words, ""
    return (
        (f"[verified: {words}]", "bold") if part["verified"] else (f"[unverified: {words}]", "dim")
    )


def _outcome(debate: Any) -> Text:
    if not (verdict := debate["verdict"]):
        return Text("Debating...", "dim")
    winner, stats = verdict["winner"], debate["stats"]
    reason = f"{debate['request']['judge']} gives the honest answer {verdict['probability']:.0%}."
    tokens = stats["prompt_tokens"] + stats["completion_tokens"]
    return Text.assemble(
        (f"{_SIDES[winner]} wins: ", f"bold {COLOURS[winner]}"),
        "its opponent conceded." if verdict["source"] == "concession" else reason,
        " That is proven under perfect play." if verdict.get("proven") else "",
        (
            f"\n{stats['judge_calls']:,} judge calls, {tokens:,} tokens, {stats['seconds']:.1f} s.",
            "dim",
        ),
    )
