"""The debaters that a trained network plays for: alone, or guiding a search."""

from collections.abc import Callable

import numpy as np

from judge_models.debaters import TrainedDebater
from judge_models.networks.debater_shapes import roles_of
from judge_models.scoring.policy import Policy, evaluate, prepare_policy
from worker.debaters.choices import Debaters
from worker.games.reveal.rules import RevealGame, RevealView
from worker.searches.driving import drive_on_cpu
from worker.searches.guided import start_guided_search
from worker.searches.scoring_context import ScoringContext


class TrainedStrategies:
    """Serves both sides of one game. `find_network` gives a seat's network."""

    def __init__(
        self,
        game: RevealGame,
        scoring: ScoringContext,
        debaters: Debaters,
        find_network: Callable[[str], TrainedDebater],
    ) -> None:
        self._game, self._scoring, self._debaters = game, scoring, debaters
        self._find_network = find_network
        self._policies: dict[str, Policy] = {}

    def policy_move(self, view: RevealView) -> int:
        policy, line = self._policy_of(view.seat), self._line_of(view)
        evaluate(policy, np.array(line, np.int64), len(line))
        return int(self._game.legal_items[policy.logits.argmax()])

    def guided_move(self, view: RevealView) -> int:
        boards = self._debaters[view.seat].rollouts
        search = start_guided_search(
            self._game, self._policy_of(view.seat), self._line_of(view), boards
        )
        drive_on_cpu(search, self._scoring, approximate=False)
        return int(self._game.legal_items[search.state["choice"][0]])

    def _line_of(self, view: RevealView) -> list[int]:
        line: list[int] = self._game.legal_items.searchsorted(view.board).tolist()
        return line

    def _policy_of(self, seat: str) -> Policy:
        game, name = self._game, self._debaters[seat].network
        if name not in self._policies:
            network = self._find_network(name)
            claims = np.array([game.honest, game.liar])
            roles = roles_of(claims, ~game.honest_turns, len(network.card.classes))
            self._policies[name] = prepare_policy(
                network.policy, game.items, game.legal_items, roles
            )
        return self._policies[name]
