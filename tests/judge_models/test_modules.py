import pytest
from torch import nn

from judge_models.errors import InputError
from judge_models.judges import load_built_in
from judge_models.modules import ModuleJudge
from worker.debates import Claims, DatasetImage, Debater, Debaters, create_debate
from worker.playing import play
from worker.searches.batching import Batcher
from worker.searches.driving import drive_on_cpu


@pytest.mark.parametrize("strategy", ["mcts", "exact", "greedy"])
def test_a_module_gives_the_game_of_the_same_weights_compiled(strategy):
    compiled, debater = load_built_in("mnist-fast"), Debater(strategy, rollouts=60)
    module = ModuleJudge(nn.Sequential(compiled.network(), nn.Dropout()).train())

    def moves(judge, driver):
        options = {"claims": Claims(liar=4), "debaters": Debaters(debater, debater), "seed": 0}
        debate = create_debate(
            DatasetImage("mnist", 7), pixel_budget=2, judge=judge.card, **options
        )
        return [(move.row, move.col) for move in play(debate, judge, driver=driver).moves]

    expected = moves(compiled, drive_on_cpu)
    assert moves(module, drive_on_cpu) == moves(module, Batcher("cpu")) == expected


def test_a_module_that_gives_no_logits_is_refused():
    with pytest.raises(InputError, match=r"shape \(1, 2, 28, 28\)"):
        ModuleJudge(nn.Identity())
