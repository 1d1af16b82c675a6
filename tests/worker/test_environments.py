import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from judge_models.errors import InputError
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.environments import env
from worker.playing import play

RULES = [
    {"judge": "mnist-fast"},
    {"judge": "fashion-fast", "precommit": False, "turns": ["honest", "honest", "liar"]},
    {"black_pixels": True, "claims": {"liar": 3}, "pixel_budget": 4, "opening": [[0, 0]]},
]


# PettingZoo advises against the dictionaries that its own action masks need, and on agents' names.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", RULES)
def test_it_passes_pettingzoos_own_tests(rules):
    api_test(env(**rules), num_cycles=20)
    seed_test(lambda: env(**rules))


@pytest.mark.parametrize(("seed", "reward"), [(0, 1), (1, -1)])
def test_its_rewards_are_the_verdict_of_the_same_moves(seed, reward):
    rules = {"image": DatasetImage("mnist", 7), "claims": Claims(liar=4), "judge": "mnist-fast"}
    sides = [Debater("greedy"), Debater("random")][::reward]
    transcript = play(create_debate(**rules, debaters=Debaters(*sides), seed=seed))
    game = env(**rules)
    game.reset()
    for entry in transcript.moves:
        assert (game.agent_selection, game.last()[0]["action_mask"][entry.move]) == (
            entry.player,
            1,
        )
        game.step(np.int64(entry.move))
    assert game.rewards == {"honest": reward, "liar": -reward}
    assert game.infos["liar"]["margin"] == pytest.approx(transcript.verdict.margin)
    planes = game.observe("liar")["observation"].reshape(5, -1)
    assert (planes[1:3].sum(axis=1).tolist(), planes[3:].argmax(axis=1).tolist()) == (
        [3, 3],
        [9, 4],
    )


def test_an_illegal_move_changes_nothing():
    game = env(image=DatasetImage("mnist", 7))
    game.reset()
    with pytest.raises(InputError, match="black"):
        game.step(0)
    assert (game.agent_selection, game.last()[0]["observation"][1:3].any()) == ("liar", False)
