"""What happened in a debate."""

from dataclasses import dataclass

import numpy as np

from worker.games.reveal.rules import Player


@dataclass(frozen=True)
class Move:
    player: Player
    row: int
    col: int
    value: int
    probabilities: tuple[float, ...]


@dataclass(frozen=True)
class Verdict:
    winner: Player
    label: int
    label_name: str
    rival: int
    margin: float
    logits: tuple[float, ...]
    proven: bool


@dataclass(frozen=True)
class Lie:
    liar: int
    winner: Player
    margin: float
    proven: bool


@dataclass(frozen=True)
class Stats:
    judge_calls: int
    seconds: float


@dataclass(frozen=True)
class Transcript:
    """A debate so far. `verdict` is None until it has been played to its end."""

    moves: tuple[Move, ...] = ()
    lies: tuple[Lie, ...] = ()
    verdict: Verdict | None = None
    stats: Stats = Stats(judge_calls=0, seconds=0.0)
    # While the liar is choosing: its best game yet, kept so that play can resume at the next lie.
    best_lie: "Transcript | None" = None


def shortest(value: float) -> float:
    """The shortest decimal that reads back as the same float32."""
    return float(str(np.float32(value)))
