"""Drawing a room's rounds from a folder of photos and passages."""

import base64
import secrets
from collections.abc import Callable
from pathlib import Path

from judge_models.errors import InputError
from judge_models.labelled import files_by_class
from judge_models.pictures import PICTURE_SUFFIXES, plain_photo
from judge_models.text import decode_text


def draw_rounds(folder: Path, most: int, *, tell: Callable[[str], None]) -> list[dict[str, str]]:
    """The `rounds` of `POST /rooms`. `tell` gets whatever the user should know of the folder."""
    files = files_by_class(folder, {*PICTURE_SUFFIXES, ".txt"})
    if len(files) < 2:
        raise InputError(f"{folder} needs a folder for each of two or more answers.")
    chance, deck = secrets.SystemRandom(), [(a, file) for a in files for file in files[a]]
    return [
        {
            "name": f"{answer}/{file.name}"[:256],
            "true_answer": answer,
            "false_answer": chance.choice([other for other in files if other != answer]),
            **_content_of(file),
        }
        for answer, file in chance.sample(deck, min(most, len(deck)))
    ]


def _content_of(file: Path) -> dict[str, str]:
    content = file.read_bytes()
    if file.suffix.lower() == ".txt":
        return {"text": decode_text(content)}
    try:
        # Reduced here, because a deck straight from a camera would be too large to send.
        return {"image": base64.b64encode(plain_photo(content)[0]).decode()}
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
