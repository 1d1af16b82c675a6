"""What happened in a debate over pixels."""

from dataclasses import dataclass

from judge_models.data.datasets import SIDE
from worker.games.fields import described
from worker.games.pixels.verdicts import PixelVerdict
from worker.transcripts import Transcript


@dataclass(frozen=True)
class PixelMove:
    player: str = described("The seat that moved.")
    row: int = described("From 0, at the top.")
    col: int = described("From 0, at the left.")
    value: int = described("The pixel's grey value.")
    probabilities: tuple[float, ...] = described("The judge's, one a class, after this move.")

    @property
    def move(self) -> int:
        return self.row * SIDE + self.col


@dataclass(frozen=True)
class Lie:
    liar: int = described("The class that was claimed.")
    winner: str = described("A seat.")
    margin: float = described("On that game's final board.")
    proven: bool = described("As in a verdict, for this lie alone.")


@dataclass(frozen=True)
class PixelTranscript(Transcript):
    moves: tuple[PixelMove, ...] = described(  # type: ignore[assignment]
        "Grows while the debate runs. If the liar chooses its lie, it comes with the verdict.",
        default=(),
    )
    verdict: PixelVerdict | None = described("Null until it has succeeded.", default=None)
    lies: tuple[Lie, ...] = described(
        "If the liar chooses its lie: each one played so far.", default=()
    )
    # While the liar is choosing: its best game yet, kept so that play can resume at the next lie.
    best_lie: "PixelTranscript | None" = None
