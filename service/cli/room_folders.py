"""Drawing a room's rounds from a folder of photos and passages."""

import base64
import secrets
from collections.abc import Callable
from pathlib import Path

from judge_models.data.class_folders import find_parts, read_files
from judge_models.data.pictures.reading import PICTURE_SUFFIXES, plain_photo
from judge_models.data.text import decode_text
from judge_models.errors import InputError


def draw_rounds(folder: Path, most: int, *, tell: Callable[[str], None]) -> list[dict[str, str]]:
    """The `rounds` of `POST /rooms`. `tell` gets whatever the user should know of the folder."""
    parts = find_parts(folder, {*PICTURE_SUFFIXES, ".txt"}, tell)
    deck = [file for files in parts.values() for file in files]
    answers = {file.class_name for file in deck}
    if len(answers) < 2:
        raise InputError(f"{folder} needs a folder for each of two or more answers.")
    chance = secrets.SystemRandom()
    chance.shuffle(deck)
    return [
        {
            "name": path.relative_to(folder).as_posix()[:256],
            "true_answer": answer,
            "false_answer": chance.choice(list(answers - {answer})),
            **content,
        }
        for (answer, path), content in read_files(deck, _content_of, tell, most=most).items()
    ]


def _content_of(file: Path, content: bytes) -> dict[str, str]:
    if file.suffix.lower() != ".txt":
        # Reduced here, because a deck straight from a camera would be too large to send.
        return {"image": base64.b64encode(plain_photo(content)[0]).decode()}
    text = decode_text(content)
    is_binary = "\0" in text and "\N{REPLACEMENT CHARACTER}" in text
    if is_binary or not text.strip("\0").strip():
        raise InputError("The file has no text.")
    return {"text": text}
