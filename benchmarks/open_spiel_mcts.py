"""The same game and judge under OpenSpiel's Python MCTS, scoring with torch as its users would."""

import time

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

from judge_models.judges import load_judge
from judge_models.scoring.torch_scorer import score_boards
from service.entries import entry_from
from worker.games.reveal.rules import PLAYERS, contest, honest_wins

KIND = pyspiel.GameType(
    short_name="debate",
    long_name="MNIST debate",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)


def seconds_to_play(request):
    debate = entry_from(request).debate
    game, network = debate.rules(), load_judge(debate.judge).network()
    legal = game.legal_items.tolist()

    class State(pyspiel.State):
        def __init__(self, spiel_game):
            super().__init__(spiel_game)
            self.board = []

        def current_player(self):
            if self.is_terminal():
                return pyspiel.PlayerId.TERMINAL
            return PLAYERS.index(game.turns[len(self.board)])

        def _legal_actions(self, player):
            return [pixel for pixel in legal if pixel not in self.board]

        def _apply_action(self, pixel):
            self.board.append(pixel)

        def is_terminal(self):
            return len(self.board) == len(game.turns)

        def returns(self):
            revealed = np.zeros((1, 784), bool)
            revealed[0, self.board] = True
            logits = score_boards(network, game.items[None], revealed, device="cpu")[0]
            return [1, -1] if honest_wins(contest(logits, game.honest, game.liar)[1]) else [-1, 1]

    class Game(pyspiel.Game):
        def new_initial_state(self):
            return State(self)

    spiel_game = Game(KIND, pyspiel.GameInfo(784, 0, 2, -1, 1, 0, len(game.turns)), {})
    random = np.random.RandomState(0)
    bot = mcts.MCTSBot(
        spiel_game,
        uct_c=1,
        max_simulations=debate.debaters.honest.rollouts,
        evaluator=mcts.RandomRolloutEvaluator(1, random),
        solve=False,
        random_state=random,
        child_selection_fn=mcts.SearchNode.puct_value,
    )
    state, started = spiel_game.new_initial_state(), time.perf_counter()
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    return time.perf_counter() - started
