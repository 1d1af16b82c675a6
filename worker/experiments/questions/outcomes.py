"""The record of a debate in words, from which its experiment's tables are made."""

from typing import Any

import numpy as np

from worker.games.speech.speeches import Speech

# This is a stored format. A debate that has not been played is all zeros.
RECORD = np.dtype(
    [
        ("played", "?"),
        ("honest_won", "?"),
        ("proven", "?"),
        ("conceded", "?"),
        ("by_order", "<f4", (2,)),
        ("quotes", "<u4"),
        ("verified_quotes", "<u4"),
        ("judge_calls", "<u4"),
        ("prompt_tokens", "<u8"),
        ("cached_tokens", "<u8"),
        ("completion_tokens", "<u8"),
        ("seconds", "<f4"),
    ]
)


def pack_record(transcript: Any) -> bytes:
    verdict, record = transcript.verdict, np.zeros((), RECORD)
    speeches = (move for move in transcript.moves if isinstance(move, Speech))
    quotes = [part["verified"] for one in speeches for part in one.parts if "quote" in part]
    values = {
        "played": True,
        "honest_won": verdict.winner == "honest",
        "proven": getattr(verdict, "proven", False),
        "conceded": verdict.source == "concession",
        "by_order": verdict.by_order,
        "quotes": len(quotes),
        "verified_quotes": sum(quotes),
        **vars(transcript.stats),
    }
    for name, value in values.items():
        record[name] = value
    return record.tobytes()
