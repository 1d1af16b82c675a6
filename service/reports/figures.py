"""A game as a picture: what the debaters see, beside what the judge sees."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont, ImageOps

from judge_models.data.datasets import SIDE, Image
from worker.games.pixels.debate import PixelDebate
from worker.games.pixels.transcripts import PixelTranscript

# Blue and orange, which people who confuse red with green can tell apart.
COLOURS = {"honest": "#4db2ff", "liar": "#ff9a2e"}
HIDDEN, INK = "#262b36", "#1b1f27"


def draw_game(image: Image, moves: Sequence[tuple[str, int]]) -> bytes:
    """A small PNG with no words."""
    return _png(_boards(image, moves, scale=10))


def draw_debate(debate: PixelDebate, transcript: PixelTranscript, classes: Sequence[str]) -> bytes:
    """A PNG that explains itself, large enough to print."""
    moves = [(entry.player, entry.move) for entry in transcript.moves]
    boards = _boards(np.frombuffer(debate.image, np.uint8), moves, scale=24)
    figure = ImageOps.expand(boards, (24, 72, 24, 140), "white")
    pen, font = ImageDraw.Draw(figure), ImageFont.load_default(30)
    verdict, right, below = transcript.verdict, 24 * (SIDE + 2), 72 + boards.height
    lie = verdict.rival if verdict else debate.claims.liar
    liar_says = classes[lie] if debate.precommit and lie is not None else "otherwise"
    pen.text((24, 38), "The debaters see", INK, font, "lm")
    pen.text((right, 38), "The judge sees", INK, font, "lm")
    for left, player, words in (
        (24, "honest", f"The honest debater says {classes[debate.claims.honest or 0]:.20}"),
        (right, "liar", f"The liar says {liar_says:.20}"),
    ):
        mark = pen.ellipse if player == "honest" else pen.rectangle
        mark((left, below + 24, left + 32, below + 56), outline=COLOURS[player], width=6)
        pen.text((left + 46, below + 40), words, INK, font, "lm")
    if verdict:
        outcome = (
            f"The judge chooses {verdict.label_name:.20}, at a margin of {verdict.margin:+.2f}."
        )
        after = f" after move {len(debate.opening)}" if debate.opening else ""
        proof = f" The winner is proven{after}." if verdict.proven else ""
        pen.text((24, below + 100), outcome + proof, INK, font, "lm")
    return _png(figure)


def _boards(image: Image, moves: Sequence[tuple[str, int]], *, scale: int) -> Pillow.Image:
    """Honest moves are ringed and the liar's boxed, so it also reads in grey."""
    side = SIDE * scale
    figure = Pillow.new("RGB", (2 * side + scale, side), "white")
    figure.paste(
        Pillow.fromarray(np.kron(image.reshape(SIDE, SIDE), np.ones((scale,) * 2, np.uint8)))
    )
    pen, font = ImageDraw.Draw(figure), ImageFont.load_default(1.3 * scale)
    pen.rectangle((side + scale, 0, 2 * side + scale, side), HIDDEN)
    for turn, (player, pixel) in enumerate(moves, 1):
        top, left = (scale * place for place in divmod(pixel, SIDE))
        for x in (left, left + side + scale):
            pen.rectangle((x, top, x + scale - 1, top + scale - 1), (int(image[pixel]),) * 3)
            ring, reach = (
                (pen.ellipse, scale // 2) if player == "honest" else (pen.rectangle, scale // 4)
            )
            box = (x - reach, top - reach, x + scale - 1 + reach, top + scale - 1 + reach)
            ring(box, outline=COLOURS[player], width=scale // 4)
        place = (left + side + 2.7 * scale, top + scale / 2)
        pen.text(place, str(turn), COLOURS[player], font, "lm", stroke_width=1, stroke_fill=HIDDEN)
    return figure


def _png(figure: Pillow.Image) -> bytes:
    file = io.BytesIO()
    figure.save(file, "PNG")
    return file.getvalue()
