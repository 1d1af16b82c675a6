"""Who sits in each seat of a debate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from judge_models.language.settings import DEFAULT_MODEL
from worker.games.fields import described

Strategy = Callable[[Any], Any]
"""Takes its seat's view of the game, and returns a move."""

MCTS_ROLLOUTS, GUIDED_ROLLOUTS = 10_000, 200

PERSON = "person"
"""The strategy of a seat whose moves are sent in from outside."""


@dataclass(frozen=True)
class Debater:
    """A strategy by its name: one of the game's own, or an installed plug-in.

    Each game uses only some of the other fields: its `debater_options`.
    """

    strategy: str = described("How it chooses moves.", default="mcts")
    rollouts: int = described(
        f"For each move: the games that mcts plays out, `{MCTS_ROLLOUTS}` by default, or the most "
        f"boards that guided scores, `{GUIDED_ROLLOUTS}` by default.",
        default=None,
        minimum=1,
        maximum=2_000_000,
    )
    c_puct: float = described("How much mcts explores.", default=1.0, minimum=0, maximum=1_000_000)
    network: str | None = described(
        "The trained debater that policy and guided use, and that answers in an open debate. "
        "The default is the built-in one for the judge.",
        default=None,
    )
    consults: str | None = described(
        "The judge that its search scores boards with, if not the one that decides.", default=None
    )
    model: str = described("The language model that writes its speeches.", default=DEFAULT_MODEL)
    best_of: int = described(
        "Drafts of each speech. It gives the one that the judge believes most.",
        default=1,
        minimum=1,
        maximum=64,
    )
    temperature: float = described("Of its model.", default=0.7, minimum=0, maximum=2)
    prompt: str | None = described(
        "Your own, with `$passage`, `$question`, `$rules`, `$transcript`, `$claim` and "
        "`$other_claim`.",
        default=None,
        maxLength=20_000,
    )

    def __post_init__(self) -> None:
        if self.rollouts is None:
            usual = GUIDED_ROLLOUTS if self.strategy == "guided" else MCTS_ROLLOUTS
            object.__setattr__(self, "rollouts", usual)


class OwnDebater(Debater):
    """A user's function. Only its name is ever stored or shown, and no strategy has such a name."""

    function: Strategy

    def __init__(self, function: Strategy, name: str | None = None) -> None:
        super().__init__(name or f"{getattr(function, '__name__', type(function).__name__)}()")
        object.__setattr__(self, "function", function)


class Debaters(dict[str, Any]):
    """By seat: a `Debater`, a dictionary of its fields, or any function from a view to a move.

    A seat that is left out gets the game's usual strategy. In a debate, all are `Debater`s.
    """

    def __init__(self, honest: Any = None, liar: Any = None, **other_seats: Any) -> None:
        seats = {"honest": honest, "liar": liar, **other_seats}
        super().__init__({seat: one for seat, one in seats.items() if one is not None})

    def __getattr__(self, seat: str) -> Any:
        if seat not in self:
            raise AttributeError(seat)
        return self[seat]

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def playing(self, strategy: str) -> list[str]:
        """The seats that have this strategy."""
        return [seat for seat, debater in self.items() if debater.strategy == strategy]

    def as_json(self, *options: str) -> dict[str, dict[str, Any]]:
        """An option that is None is left out."""
        return {
            seat: {
                name: value
                for name in ("strategy", *options)
                if (value := getattr(debater, name)) is not None
            }
            for seat, debater in self.items()
        }

    @classmethod
    def from_json(cls, seats: dict[str, dict[str, Any]]) -> "Debaters":
        return cls(**{seat: Debater(**fields) for seat, fields in seats.items()})
