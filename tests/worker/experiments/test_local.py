"""The folder format-1 is as the first release wrote it. Never regenerate it."""

import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from service.cli import main
from worker.debates import Debater, Debaters
from worker.experiments.grid import create_experiment
from worker.experiments.local import run_locally
from worker.experiments.tables import summarise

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
