"""The reveal game on pixels as a PettingZoo environment. It needs the extra `environments`."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from judge_models.data.datasets import PIXELS, SIDE, load_test_split
from judge_models.judges import load_judge
from worker.debates import Claims, DatasetImage, create_debate
from worker.games.debate import Catalog
from worker.games.fields import plain
from worker.games.pixels.debate import PixelDebate
from worker.games.pixels.requests import card_of
from worker.games.reveal.rules import PLAYERS, contest, honest_wins
from worker.games.rules import JUDGE


def env(**rules: Any) -> AECEnv:
    """`rules` are the fields of a debate, as `create_debate` takes them.

    With no `image`, each reset draws a test image of the judge's data set. With precommit and no
    lie named, it draws the lie.
    """
    return OrderEnforcingWrapper(PixelEnvironment(rules))


class PixelEnvironment(AECEnv):  # type: ignore[misc]
    """An action is a pixel. The winner's reward is 1 and the loser's -1, after the last move.

    An observation has five planes [5, 28, 28], from 0 to 1: the image, the pixels that the honest
    debater and the liar have revealed, and the two claims, each a 1 at its class's place in its
    flattened plane.
    """

    metadata: ClassVar = {"name": "debate_pixels_v0", "render_modes": []}

    def __init__(self, rules: dict[str, Any]) -> None:
        super().__init__()
        self.possible_agents, self.render_mode = list(PLAYERS), None
        self._rules, self._random = rules, np.random.default_rng()
        self._card = card_of(rules["judge"], Catalog()) if rules.get("judge") else None
        name = self._draw_debate().judge
        self._judge = (self._card and self._card.loaded) or load_judge(name)
        self._actions: dict[str, Any] = {agent: spaces.Discrete(PIXELS) for agent in PLAYERS}
        self._observations: dict[str, Any] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (5, SIDE, SIDE), np.float32),
                action_mask=spaces.Box(0, 1, (PIXELS,), np.int8),
            )
            for agent in PLAYERS
        }

    def action_space(self, agent: str) -> Any:
        return self._actions[agent]

    def observation_space(self, agent: str) -> Any:
        return self._observations[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        debate = self._draw_debate()
        self._game = debate.rules()
        if debate.liar_chooses_lie:
            lies = np.delete(np.arange(len(self._judge.card.classes)), self._game.honest)
            self._game = replace(self._game, liar=int(self._random.choice(lies)))
        self.agents = list(PLAYERS)
        self.rewards = dict.fromkeys(PLAYERS, 0)
        self._cumulative_rewards = dict.fromkeys(PLAYERS, 0)
        self.terminations: dict[str, bool] = dict.fromkeys(PLAYERS, False)
        self.truncations = dict.fromkeys(PLAYERS, False)
        self.infos: dict[str, dict[str, float]] = {agent: {} for agent in PLAYERS}
        self.agent_selection: str = self._game.turns[0]
        self._go_to(self._game.opening)

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._game.view(self._board, agent)
        planes, mask = np.zeros((5, PIXELS), np.float32), np.zeros(PIXELS, np.int8)
        planes[0] = view.items / 255
        for seat, pixel in zip(view.turns, view.board, strict=False):
            planes[1 + PLAYERS.index(seat), pixel] = 1
        for plane, claim in zip(planes[3:], (view.claims.honest, view.claims.liar), strict=True):
            plane[:] = np.arange(PIXELS) == claim
        mask[view.legal_moves] = self._game.to_move(self._board) == agent
        return {"observation": planes.reshape(-1, SIDE, SIDE), "action_mask": mask}

    def step(self, action: Any) -> None:
        """An illegal move raises `InputError`, and changes nothing."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._go_to(self._game.apply(self._board, plain(action)))

    def _go_to(self, board: tuple[int, ...]) -> None:
        game, self._board = self._game, board
        if (seat := game.to_move(board)) != JUDGE:
            self.agent_selection = seat
            return
        logits = self._judge.prepare(game.items).logits(list(game.view(board, JUDGE).revealed))
        margin = float(contest(logits, game.honest, game.liar)[1])
        reward = 1 if honest_wins(margin) else -1
        self.rewards = {"honest": reward, "liar": -reward}
        self.terminations = dict.fromkeys(PLAYERS, True)
        self.infos = {agent: {"margin": margin} for agent in PLAYERS}
        self._accumulate_rewards()

    def _draw_debate(self) -> PixelDebate:
        """No image is drawn whose label is the lie that the rules name."""
        rules, dataset = dict(self._rules), self._card.dataset if self._card else "mnist"
        if "image" not in rules:
            claims = rules.get("claims", {})
            lie = claims.liar if isinstance(claims, Claims) else claims.get("liar")
            indices = np.flatnonzero(load_test_split(dataset).labels != lie)
            rules["image"] = DatasetImage(dataset, self._random.choice(indices))
        debate: PixelDebate = create_debate(**rules)
        return debate
