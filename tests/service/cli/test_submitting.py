import json

from judge_models.datasets import load_test_split
from tests.processes import DEBATE, run_debate
from tests.requests_for import game_of, quick, undisturbed


def write_lines(path, debates):
    path.write_text("".join(f"{json.dumps(debate)}\n" for debate in debates))
    return path


def read_lines(path):
    return list(map(json.loads, path.read_text().splitlines()))


def test_an_interrupted_submit_picks_up_its_batch(cluster, tmp_path):
    cluster.start_redis()
    api = cluster.start_api(DEBATE_API_KEYS="k").client("k")
    debates, out = [quick(index) for index in range(5)], tmp_path / "out.jsonl"
    command = [
        "submit",
        write_lines(tmp_path / "in.jsonl", debates),
        "--url",
        api.url,
        "--out",
        out,
    ]
    interrupted = cluster.start(*DEBATE, *command, DEBATE_API_KEY="k")
    interrupted.wait_for_log("Sent 5 debates")
    interrupted.kill()

    cluster.start_worker()
    resumed = run_debate(*command, DEBATE_API_KEY="k")
    assert (resumed.returncode, "5/5" in resumed.stderr) == (0, True)
    assert len(api.get("/batches").json()["data"]) == 1
    assert list(map(game_of, read_lines(out))) == list(map(undisturbed, debates))


def test_mnist_as_csv_is_played_with_the_options_as_defaults(api, tmp_path):
    images, labels = load_test_split("mnist")
    rows = [",".join(map(str, [labels[index], *images[index]])) for index in (7, 9)]
    (tmp_path / "digits.csv").write_text("\n".join(rows))
    options = ["--liar", 4, "--rollouts", 50, "--seed", 7]
    assert not run_debate(
        "submit", "digits.csv", "--url", api.url, *options, cwd=tmp_path
    ).returncode
    games = list(map(game_of, read_lines(tmp_path / "results.jsonl")))
    assert games == [undisturbed(quick(index, seed=7)) for index in (7, 9)]


def test_a_refused_debate_is_named_by_its_line_and_old_results_stay(api, tmp_path):
    (tmp_path / "in.jsonl").write_text(f"{json.dumps(quick())}\n\n{json.dumps(quick(seed=-1))}\n")
    (tmp_path / "results.jsonl").write_text("earlier")
    refused = run_debate("submit", "in.jsonl", "--url", api.url, cwd=tmp_path)
    assert (refused.returncode, "line 3, seed" in refused.stderr) == (1, True)
    assert (tmp_path / "results.jsonl").read_text() == "earlier"
