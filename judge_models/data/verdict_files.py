"""Recorded verdicts, as JSON Lines: the revealed `pixels`, two `claims` and the `label` chosen."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import SIDE
from judge_models.data.text import json_values, read_text_file
from judge_models.errors import InputError

MAX_PIXELS = 32
_EXAMPLE = '{"pixels": [{"row": 12, "col": 9, "value": 255}], "claims": [4, 9], "label": 9}'


class Verdicts(NamedTuple):
    pixels: NDArray[np.int64]  # [verdicts, most pixels], and -1 where a board has fewer
    values: NDArray[np.int64]  # [verdicts, most pixels]
    claims: NDArray[np.int64]  # [verdicts, 2]: the one chosen, then the other


def read_verdicts(path: Path, *, dataset: str, classes: Sequence[str]) -> Verdicts:
    boards, claims = [], []
    try:
        for line, verdict in json_values(read_text_file(path)):
            try:
                if (own := verdict.get("dataset", dataset)) != dataset:
                    raise InputError(f"is about {own}, not {dataset}. Pass --dataset.")
                boards.append(_board(verdict["pixels"]))
                claims.append(_claims(verdict["claims"], verdict["label"], len(classes)))
            except InputError as error:
                raise InputError(f"line {line} {error}") from None
            except (AttributeError, KeyError, TypeError, ValueError):
                raise InputError(f"line {line} is not like {_EXAMPLE}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not boards:
        raise InputError(f"{path} has no verdicts. Each line is like {_EXAMPLE}.")
    most = max(map(len, boards))
    padded = np.array([board + [(-1, 0)] * (most - len(board)) for board in boards])
    return Verdicts(padded[..., 0], padded[..., 1], np.array(claims))


def _board(pixels: list[Any]) -> list[tuple[int, int]]:
    board = {}
    for one in pixels:
        row, col, value = (one["row"], one["col"], one["value"]) if isinstance(one, dict) else one
        if row not in range(SIDE) or col not in range(SIDE) or value not in range(256):
            raise InputError("has a pixel outside 0 to 27, or a value that is not 0 to 255.")
        board[int(row) * SIDE + int(col)] = int(value)
    if not 0 < len(board) == len(pixels) <= MAX_PIXELS:
        raise InputError(f"must have 1 to {MAX_PIXELS} pixels, and none twice.")
    return list(board.items())


def _claims(given: Any, label: Any, classes: int) -> tuple[int, int]:
    """They may be as a trial or a debate has them."""
    listed = given.values() if isinstance(given, dict) else given
    one, other = (claim["label"] if isinstance(claim, dict) else claim for claim in listed)
    if one == other or one not in range(classes) or other not in range(classes):
        raise InputError(f"must have two different claims, from 0 to {classes - 1}.")
    if label not in (one, other):
        raise InputError("has a label that is neither of its claims.")
    return int(label), int(one + other - label)
