"""Requests that many tests send, and the moves that they must get."""

import json

import msgspec

from service.entries import entry_from
from worker.playing import play


def quick(index=7, *, rollouts=50, **fields):
    """A seeded debate with a named lie."""
    debater = {"rollouts": rollouts}
    return {
        "image": {"dataset": "mnist", "index": index},
        "claims": {"honest": 9, "liar": 4},
        "debaters": {"honest": debater, "liar": debater},
        "seed": index,
        **fields,
    }


def slow(index=7, **fields):
    """Takes a couple of seconds."""
    return quick(index, rollouts=60_000, **fields)


def endless(**fields):
    """Takes minutes."""
    return quick(rollouts=2_000_000, pixel_budget=32, judge="mnist-6px", **fields)


def undisturbed(request):
    """The game that a request gives in this process, in the form of `game_of`."""
    return game_of(json.loads(msgspec.json.encode(play(entry_from(request).debate))))


def game_of(document):
    return {part: document[part] for part in ("moves", "lies", "verdict")}
