"""A game as a picture: what the debaters see, beside what the judge sees."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from judge_models.datasets import SIDE, Image
from worker.rules import Player

# Blue and orange, which people who confuse red with green can tell apart.
COLOURS = {"honest": "#4db2ff", "liar": "#ff9a2e"}
HIDDEN = "#262b36"


def draw_game(image: Image, moves: Sequence[tuple[Player, int]], *, scale: int = 10) -> bytes:
    """A PNG. Honest moves are ringed and the liar's boxed, so it also reads in grey."""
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
    file = io.BytesIO()
    figure.save(file, "PNG")
    return file.getvalue()
