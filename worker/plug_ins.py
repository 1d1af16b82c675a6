"""The debaters and games that other packages add, through entry points.

A request only ever names one, so the operator alone decides what code runs.
"""

import functools
import re
from importlib.metadata import EntryPoint, entry_points

DEBATERS, GAMES = "debate_service.debaters", "debate_service.games"


@functools.cache
def installed(group: str) -> dict[str, EntryPoint]:
    """By name. Names become parts of Redis keys, so only plain ones count."""
    found = entry_points(group=group)
    return {point.name: point for point in found if re.fullmatch(r"[\w.-]+", point.name)}
