"""From a host's photos and passages to a room's rounds and their hidden content."""

import io
import secrets
from collections.abc import Sequence
from typing import Any

from PIL import Image as Pillow

from judge_models.data.pictures.reading import plain_photo
from judge_models.errors import InputError
from worker.games.rooms.rules import DEBATERS, Round
from worker.games.speech.words import split_words

MAX_ROUNDS = 200
MAX_WORDS = 5000


def deal(cards: Sequence[dict[str, Any]]) -> list[tuple[Round, bytes]]:
    """Shuffled, since a deck usually comes sorted by answer. Raises `InputError` for a bad card."""
    dealt = []
    for number, card in enumerate(cards):
        try:
            dealt.append(_round_of(card))
        except InputError as error:
            raise error.under(f"rounds.{number}") from error
    secrets.SystemRandom().shuffle(dealt)
    return dealt


def look(this: Round, content: bytes, x: int, y: int) -> Any:
    """A photo's [red, green, blue] at a pixel, or a passage's word."""
    if this.kind == "text":
        return content.decode().split(" ")[x]
    return Pillow.open(io.BytesIO(content)).getpixel((x, y))


def _round_of(card: dict[str, Any]) -> tuple[Round, bytes]:
    true, false = card["true_answer"].strip(), card["false_answer"].strip()
    if not true or not false or true.casefold() == false.casefold():
        raise InputError("The two answers must differ, and not be blank.", field="false_answer")
    if ("image" in card) == ("text" in card):
        raise InputError("A round has either an image or a text.", field="image")
    about = card.get("name", ""), true, false, secrets.choice(DEBATERS), card.get("question", "")
    if "image" in card:
        content, (width, height) = plain_photo(card["image"])
        return Round("photo", width, height, *about), content
    if not 0 < len(words := split_words(card["text"])) <= MAX_WORDS:
        raise InputError(f"Must have 1 to {MAX_WORDS} words.", field="text")
    return Round("text", len(words), 1, *about), " ".join(words).encode()
