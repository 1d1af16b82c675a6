"""How each side plays, and how strongly."""

from dataclasses import dataclass
from typing import Literal, get_args

from judge_models.errors import Faults
from worker.games.reveal.rules import PLAYERS, Player
from worker.plain_values import plain

Strategy = Literal["mcts", "exact", "greedy", "random"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)

MAX_ROLLOUTS = 2_000_000
MAX_C_PUCT = 1_000_000


@dataclass(frozen=True)
class Debater:
    """`rollouts` and `c_puct` matter only to mcts."""

    strategy: Strategy = "mcts"
    rollouts: int = 10_000
    c_puct: float = 1.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, plain(value))


@dataclass(frozen=True)
class Debaters:
    honest: Debater = Debater()
    liar: Debater = Debater()

    def of(self, player: Player) -> Debater:
        return self.honest if player == "honest" else self.liar

    def exact_players(self) -> list[Player]:
        return [player for player in PLAYERS if self.of(player).strategy == "exact"]


def check_debaters(faults: Faults, debaters: Debaters) -> None:
    for player in PLAYERS:
        field, debater = f"debaters.{player}", debaters.of(player)
        faults.check_choice(f"{field}.strategy", debater.strategy, STRATEGIES)
        faults.check_integer(f"{field}.rollouts", debater.rollouts, 1, MAX_ROLLOUTS)
        if not (isinstance(debater.c_puct, int | float) and 0 <= debater.c_puct <= MAX_C_PUCT):
            faults.add(f"{field}.c_puct", f"Must be from 0 to {MAX_C_PUCT}.")
