"""What happened in a debate. A game may extend each of these classes with fields of its own."""

from dataclasses import dataclass
from typing import Any

from worker.games.fields import described


@dataclass(frozen=True)
class Move:
    player: str = described("The seat that moved.")
    move: Any = described("What it played.")


@dataclass(frozen=True)
class Verdict:
    winner: str = described("A seat.")


@dataclass(frozen=True)
class Stats:
    judge_calls: int = described("How often the judge was asked: boards really scored.", default=0)
    seconds: float = described("Time spent playing.", default=0.0)


@dataclass(frozen=True)
class Transcript:
    """A debate so far. Clients get the fields that are described, and play resumes from all."""

    moves: tuple[Move, ...] = described("Grows while the debate runs.", default=())
    verdict: Verdict | None = described("Null until it has been played to its end.", default=None)
    stats: Stats = described("The work so far.", default=Stats())
    to_move: str | None = described("The seat of a person whose move is awaited.", default=None)
    # That person's answer, until the debate resumes and it joins `moves`.
    given_move: Any = None
