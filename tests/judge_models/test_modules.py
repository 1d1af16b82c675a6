import pickle
import subprocess
import sys
from unittest.mock import Mock

import cloudpickle
import pytest
from torch import nn

from judge_models.data.datasets import load_test_split
from judge_models.errors import InputError
from judge_models.judges import load_judge
from judge_models.modules import ModuleJudge
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.playing import play
from worker.searches.batching import Batcher


@pytest.fixture(scope="module")
def compiled():
    return load_judge("mnist-fast")


@pytest.fixture(scope="module")
def module(compiled):
    """With the same weights. Its dropout would change the games if it were left in training."""
    return ModuleJudge(nn.Sequential(compiled.network(), nn.Dropout()).train())


def moves(judge, strategy, **how):
    debater = Debater(strategy, rollouts=60)
    options = {"claims": Claims(liar=4), "debaters": Debaters(debater, debater), "seed": 0}
    debate = create_debate(DatasetImage("mnist", 7), pixel_budget=2, judge=judge.card, **options)
    return [(move.row, move.col) for move in play(debate, judge, **how).moves]


@pytest.mark.parametrize("strategy", ["mcts", "exact", "greedy"])
def test_a_module_gives_the_game_of_the_same_weights_compiled(compiled, module, strategy):
    assert moves(module, strategy) == moves(compiled, strategy)


def test_a_module_gives_that_game_when_its_tree_searches_are_batched(compiled, module):
    batcher = Mock(wraps=Batcher("cpu"))
    assert moves(module, "mcts", driver=batcher) == moves(compiled, "mcts")
    batcher.assert_called()


def test_a_module_that_gives_no_logits_is_refused():
    with pytest.raises(InputError, match=r"shape \(1, 2, 28, 28\)"):
        ModuleJudge(nn.Identity())


def linear():
    return nn.Sequential(nn.Flatten(), nn.Linear(2 * 28 * 28, 10))


def test_a_module_is_named_after_its_class_unless_given_a_name():
    assert ModuleJudge(linear()).card.name == "Sequential"
    assert ModuleJudge(linear(), name="linear probe").card.name == "linear probe"


@pytest.mark.parametrize("name", ["", "  ", "two\nlines", "\x1b[2J", 7])
def test_a_blank_or_unprintable_name_is_refused(name):
    with pytest.raises(InputError, match="name: Must be printable"):
        ModuleJudge(linear(), name=name)


SCORE_A_PICKLED_CARD = """
import pickle, sys
card, image, board = pickle.load(sys.stdin.buffer)
pickle.dump((card.loaded.card == card, card.loaded.prepare(image).logits(board)), sys.stdout.buffer)
"""


def test_a_card_takes_a_module_that_cannot_be_imported_to_another_process():
    class Doubled(nn.Sequential):
        def forward(self, planes):
            return 2 * super().forward(planes)

    judge = ModuleJudge(Doubled(linear()), name="doubled")
    assert judge.card.loaded is judge
    image, board = load_test_split("mnist").images[0], [203, 230, 400]
    answer = subprocess.check_output(
        [sys.executable, "-c", SCORE_A_PICKLED_CARD],
        input=cloudpickle.dumps((judge.card, image, board)),
    )
    same_card, logits = pickle.loads(answer)
    assert same_card
    assert logits == pytest.approx(judge.prepare(image).logits(board), abs=1e-5)
