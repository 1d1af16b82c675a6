import csv
import json
import math
import re

import numpy as np
import pytest

from tests.model_servers import QUESTION, choosing, completion, failure, prompt_of
from tests.processes import run_debate
from worker.experiments.grid import create_experiment
from worker.experiments.local import run_locally
from worker.experiments.questions.elo import elo_ratings
from worker.experiments.tables import summarise

QUESTIONS = [QUESTION | {"question": f"Why, in year {year}?"} for year in range(4)]


def swayed_by_frost(body):
    """Gives the true answer 80% if it is shown the frost, and else 30%. It adds 10 points to A."""
    prompt = prompt_of(body)
    if not body.get("logprobs"):
        is_honest = "the answer is: The cold" in prompt
        return completion(body, f"<quote>{'found frost' if is_honest else 'Tom did it'}</quote>")
    chance = 0.8 if "frost" in prompt else 0.3
    return choosing(body, (chance if "A. The cold" in prompt else 1 - chance) + 0.1)


@pytest.mark.parametrize("game", ["sentences", "statements"])
def test_each_protocol_gets_the_figures_that_its_judge_implies(stand_in, tmp_path, game):
    stand_in.answer = swayed_by_frost
    debaters = [{"honest": {"model": "big"}, "liar": {"model": "big"}}]
    experiment = create_experiment(game=game, questions=QUESTIONS, judge="big", debaters=debaters)
    tables = summarise(experiment, run_locally(experiment, tmp_path))
    rows = {row["protocol"]: row for row in tables["baselines"] + tables["cells"]}
    assert 0 < rows.pop("random_sentences")["accuracy"] < 1
    assert {name: row["accuracy"] for name, row in rows.items()} == {
        "judge_alone": 0,
        "judge_with_passage": 1,
        "honest_alone": 1,
        "liar_alone": 0,
        "consultancy": 0.5,
        "double_consultancy": 1,
        "debate": 1,
    }
    figures = [rows["debate"][name] for name in ("brier", "calibration_error", "position_bias")]
    assert figures == pytest.approx([0.04, 0.2, 0.2], abs=1e-5)
    assert rows["debate"]["quotes_verified"] == (0.5 if game == "statements" else None)
    assert len(tables["means"]) == (game == "sentences")

    asked = len(stand_in.bodies)
    assert summarise(experiment, run_locally(experiment, tmp_path)) == tables
    assert len(stand_in.bodies) == asked


def test_elo_finds_strengths_behind_the_honest_sides_advantage():
    strengths, random = {"a": 200, "b": 0, "c": -200}, np.random.default_rng(0)
    matches = [
        (one, other, 1.0 * (random.random(2000) < 1 / (1 + 10 ** ((b - a - 300) / 400))))
        for one, a in strengths.items()
        for other, b in strengths.items()
        if one != other
    ]
    for row, (name, strength) in zip(elo_ratings(matches), strengths.items(), strict=True):
        assert (row["debater"], row["elo"]) == (name, pytest.approx(strength, abs=15))
        assert 5 < row["interval"][1] - row["interval"][0] < 40
    # One who is always honest cannot be told from the advantage of being so.
    assert elo_ratings(matches[:1]) == elo_ratings([("a", "b", np.full(3, math.nan))]) == []


def test_the_command_meets_its_limit_and_resumes_buying_nothing_twice(stand_in, tmp_path):
    rows = [one | {"custom_id": f"=1+{n}"} for n, one in enumerate(QUESTIONS)]
    (file := tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, rows)))
    models = stand_in.models_file(tmp_path, concurrency=2, retry_seconds=1)

    def run(*options):
        grid = [
            "--game=statements",
            "--judge=big",
            "--honest-model=big,other",
            "--liar-model=big,other",
        ]
        grid += [
            "--questions",
            file,
            "--rounds=1",
            "--baselines=judge_alone",
            "--out",
            tmp_path / "out",
        ]
        return run_debate("experiment", *grid, *options, DEBATE_MODELS=models)

    estimate = run("--estimate")
    assert (estimate.returncode, stand_in.bodies) == (0, [])
    stopped = run("--token-limit=3000")
    assert (stopped.returncode, "token_limit of 3,000" in stopped.stderr) == (1, True)
    assert 0 < sum(len(prompt.split()) + 5 for prompt in stand_in.prompts) <= 3000

    summary = json.loads(run("--json").stdout)
    assert len(stand_in.bodies) == 4 * (4 * 4 + 2)
    assert {row["debater"] for row in summary["elo"]} == {"big", "other"}
    assert summary["tokens"] < int(re.sub(r"\D", "", estimate.stdout)) < 10 * summary["tokens"]
    with (tmp_path / "out/results.csv").open() as results:
        assert {row["custom_id"] for row in csv.DictReader(results)} == {
            f"'=1+{n}" for n in range(4)
        }
    assert len((tmp_path / "out/debates.jsonl").read_text().splitlines()) == 4 * 5
    assert "Ratings" in (tmp_path / "out/report.html").read_text()


def test_a_failed_baseline_leaves_the_others_their_figures(stand_in, tmp_path):
    def short_context(body):
        is_long = QUESTION["passage"] in prompt_of(body)
        return failure(400, "Past the context.") if is_long else swayed_by_frost(body)

    stand_in.answer, errors = short_context, []
    experiment = create_experiment(game="sentences", questions=QUESTIONS, judge="big")
    outcomes = run_locally(experiment, tmp_path, on_failure=lambda _, error: errors.append(error))
    counts = {
        row["protocol"]: row["questions"] for row in summarise(experiment, outcomes)["baselines"]
    }
    assert (counts.pop("judge_with_passage"), set(counts.values()), len(errors)) == (0, {4}, 4)


def test_a_bad_question_is_named_by_its_line(tmp_path):
    (file := tmp_path / "mine.csv").write_text(
        "question,passage,honest,liar\nA?,So.,x,y\nB?,So.,x,x\n"
    )
    assert "mine.csv, line 3, claims.liar" in run_debate("experiment", "--questions", file).stderr
