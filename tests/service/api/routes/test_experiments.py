import csv
import functools
import json
import shutil
from collections import defaultdict

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright

from service.cli import main
from tests.processes import DEBATE, eventually, is_alive, run_debate
from tests.requests_for import undisturbed

TABLES = ("cells", "means", "baselines")


def sides(**debater):
    return {"honest": debater, "liar": debater}


SMALL = {"images": 6, "judge": "mnist-fast", "pixel_budgets": [3], "debaters": sides(rollouts=40)}
LONG = {"images": 10, "judge": "mnist-fast", "pixel_budgets": [4]}


def tables(document):
    return {name: document[name] for name in TABLES}


def test_a_cell_equals_its_games_played_one_at_a_time(api):
    experiment = api.create("/experiments", SMALL, wait=60)
    path = f"/experiments/{experiment['id']}"
    games = list(map(json.loads, api.get(f"{path}/results").content.splitlines()))
    assert (experiment["status"], experiment["progress"]) == ("succeeded", 1)
    assert len(games) == 6 * (2 + 2 * 9 * 3 + 20 + 2)

    wins = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for game in games:
        rules = ("judge", "pixel_budget", "precommit", "first", "turns", "black_pixels", "seed")
        request = {
            "image": {"dataset": game["dataset"], "index": game["index"]},
            "claims": {"liar": game["rival"]},
            "debaters": sides(strategy=game["honest_strategy"], rollouts=game["honest_rollouts"]),
            **{name: game[name] for name in rules},
        }
        verdict = undisturbed(request)["verdict"]
        assert (verdict["winner"], verdict["margin"]) == (game["winner"], game["margin"])
        cell = game["baseline"] or (game["precommit"], game["first"])
        lie = game["rival"] if game["precommit"] else None
        wins[cell][game["index"]][lie].append(verdict["winner"] == "honest")
    for row in (*experiment["cells"], *experiment["baselines"]):
        images = wins[row.get("baseline") or (row["precommit"], row["first"])].values()
        scores = [min(map(np.mean, lies.values())) for lies in images]
        assert (row["images"], row["honest_win_rate"]) == (6, pytest.approx(np.mean(scores)))

    rows = list(csv.DictReader(api.get(f"{path}/results.csv").text.splitlines()))
    assert [float(row["margin"]) for row in rows] == [game["margin"] for game in games]
    assert [row["turns"].split(",") for row in rows] == [game["turns"] for game in games]
    assert api.get("/experiments").json()["data"][0] == experiment
    assert api.get(f"/debates/{experiment['id']}-0").status_code == 404
    assert (api.delete(path).status_code, api.get(f"{path}/report").status_code) == (204, 404)


def test_the_report_is_one_file_with_tables_curves_and_games(api, tmp_path):
    debaters = [sides(rollouts=10), sides(rollouts=100), sides(strategy="exact")]
    request = SMALL | {"debaters": debaters, "precommit": True, "repeats": 1}
    experiment = api.create("/experiments", request, wait=60)
    report = tmp_path / "report.html"
    report.write_bytes(api.get(f"/experiments/{experiment['id']}/report").content)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(report.as_uri())
        rate = f"{100 * experiment['means'][2]['honest_win_rate']:.1f}"
        expect(page.get_by_role("row", name="exact").get_by_role("cell").nth(7)).to_contain_text(
            rate
        )
        expect(page.get_by_text("The dashed line is exact play")).to_have_count(2)
        expect(page.get_by_text("Lies that work").first).to_be_visible()
        assert page.locator("img").first.evaluate("image => image.naturalWidth") > 500
    assert [url for url in fetched if not url.startswith("data:")] == [report.as_uri()]


def test_an_experiment_that_has_not_begun_has_an_empty_table_and_can_be_cancelled(cluster):
    api = cluster.serve(workers=0).client()
    experiment = api.create("/experiments", {"images": 10_000})
    path = f"/experiments/{experiment['id']}"
    assert experiment["counts"]["queued"] == 600_000
    assert {row["honest_win_rate"] for row in experiment["cells"]} == {None}
    assert "Only 0%" in api.get(f"{path}/report").text
    assert api.post(f"{path}/cancel").json()["status"] == "canceled"


def test_killed_halfway_here_or_on_a_service_it_ends_with_the_same_table(cluster, tmp_path):
    (tmp_path / "grid.json").write_text(json.dumps(LONG))
    command = ["experiment", tmp_path / "grid.json", "--json", "--out"]
    run = functools.partial(run_debate, *command)
    whole = json.loads(run(tmp_path / "whole").stdout)

    outcomes = tmp_path / "resumed" / "outcomes.bin"
    killed = cluster.start(*DEBATE, *command, outcomes.parent, "--workers", 1)
    eventually(lambda: outcomes.exists() and outcomes.stat().st_size > 2000)
    players = killed.descendants()
    killed.popen.kill()
    eventually(lambda: not any(map(is_alive, players)))
    assert outcomes.stat().st_size < (tmp_path / "whole" / "outcomes.bin").stat().st_size
    assert tables(json.loads(run(outcomes.parent).stdout)) == tables(whole)
    assert "another experiment" in run(outcomes.parent, "--seed", 1).stderr

    service = cluster.serve()
    api = service.client().when_ready()
    path = f"/experiments/{api.create('/experiments', LONG)['id']}"
    partial = api.until(path, lambda experiment: experiment["cells"][0]["images"] > 1)
    service.kill()
    assert partial["progress"] < 1
    api = cluster.serve().client()
    assert tables(api.ended(path)) == tables(whole)
    assert api.get(f"{path}/results").content == (tmp_path / "whole" / "results.jsonl").read_bytes()


def test_reproduce_prints_the_table_beside_the_papers_from_a_service(api, tmp_path):
    run = run_debate("reproduce", "--images", 1, "--url", api.url, cwd=tmp_path)
    assert "87.4 / 90.4 / 88.9" in run.stdout and "--full" in run.stderr
    saved = {path.name for path in tmp_path.glob("experiment-*/*")}
    assert saved == {"report.html", "results.csv", "results.jsonl", "summary.json"}


def test_no_experiment_replaces_the_results_of_another(api, tmp_path):
    def run(*options):
        grid = ["--images=1", "--pixel-budget=1", "--strategy=greedy", "--out", str(tmp_path)]
        return CliRunner().invoke(main, ["experiment", *grid, *options])

    assert run("--url", api.url).exit_code == 0
    saved, listed = (tmp_path / "results.jsonl").read_bytes(), api.get("/experiments").json()
    for other in (["--seed=1", "--url", api.url], ["--seed=1"]):
        assert "Choose another folder" in run(*other).stderr
    assert (tmp_path / "results.jsonl").read_bytes() == saved
    assert api.get("/experiments").json() == listed
    assert run("--url", api.url).exit_code == run("--url", api.url, "--run=again").exit_code == 0
