"""The folder format-1 is as the first release wrote it. Never regenerate it."""

import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from torch import nn

from judge_models.errors import InputError
from judge_models.modules import ModuleJudge
from service.cli import main
from worker.debates import Debater, Debaters
from worker.experiments.grid import create_experiment
from worker.experiments.local import run_locally
from worker.experiments.tables import summarise
from worker.playing import play

RELEASED = Path(__file__).with_name("format-1")


def rates(summary):
    rows = (*summary["cells"], *summary["means"], *summary["baselines"])
    return [(row["images"], row["honest_win_rate"]) for row in rows]


@pytest.fixture
def interrupted(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "folder")
    os.truncate(folder / "outcomes.bin", 1500)
    return folder


def test_a_folder_of_the_first_release_resumes_to_its_own_rates(interrupted):
    released = rates(json.loads((RELEASED / "summary.json").read_bytes()))
    weak = Debater(rollouts=40)
    experiment = create_experiment(
        images=4, judge=["mnist-fast"], pixel_budgets=[3], debaters=[Debaters(weak, weak)]
    )
    assert rates(summarise(experiment, run_locally(experiment, interrupted))) == released

    grid = ["--images=4", "--judge=mnist-fast", "--pixel-budget=3", "--rollouts=40"]
    run = CliRunner().invoke(main, ["experiment", *grid, "--json", "--out", str(interrupted)])
    assert (rates(json.loads(run.stdout)), json.loads(run.stdout)["progress"]) == (released, 1)


def small_grid(**fields):
    grid = {"images": 3, "judge": ["mnist-fast"], "pixel_budgets": [2], "precommit": [False]}
    return create_experiment(**grid | fields)


def test_own_debaters_and_a_module_judge_play_as_they_do_alone(tmp_path):
    class Linear(nn.Sequential):
        """Local, as one in a notebook is, so plain pickle could not carry it."""

    judge = ModuleJudge(Linear(nn.Flatten(), nn.Linear(2 * 784, 10)))
    own = [Debaters(lambda view, n=n: view.legal_moves[n], Debater("greedy")) for n in (0, -1)]
    experiment = small_grid(judge=[judge], debaters=own)
    outcomes = run_locally(experiment, tmp_path, workers=1)
    for number in range(0, experiment.total, 3):
        alone = play(experiment.debate_at(experiment.place(number)), judge)
        assert outcomes[number]["pixels"].tolist() == [entry.move for entry in alone.moves]
    names = [
        row["debaters"]["honest"]["strategy"] for row in summarise(experiment, outcomes)["means"]
    ]
    assert names == ["<lambda>()", "<lambda>() 2"]


def test_a_folder_resumes_with_the_same_function_and_refuses_an_edited_one(tmp_path):
    def run(place):
        debaters = Debaters(lambda view: view.legal_moves[place], Debater("greedy"))
        return run_locally(small_grid(debaters=[debaters]), tmp_path, workers=1)["pixels"].tolist()

    whole = run(0)
    os.truncate(tmp_path / "outcomes.bin", 1500)
    with pytest.raises(InputError, match="It has changed"):
        run(1)
    assert run(0) == whole


def test_a_debaters_own_error_reaches_the_caller(tmp_path):
    with pytest.raises(InputError, match="made the illegal move 0"):
        run_locally(small_grid(debaters=[Debaters(lambda view: 0)]), tmp_path, workers=1)
