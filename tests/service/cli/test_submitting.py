import json
import sys

from judge_models.data.datasets import load_test_split
from tests.processes import DEBATE, eventually, run_debate
from tests.requests_for import endless, game_of, quick, undisturbed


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


def test_each_batch_is_saved_as_it_ends_and_outlives_its_expiry(cluster, tmp_path):
    api = cluster.serve(DEBATE_RESULT_TTL_SECONDS=1).client().when_ready()
    file, out = write_lines(tmp_path / "in.jsonl", [quick(), endless()]), tmp_path / "out.jsonl"
    one_a_batch = (
        "from service import limits; limits.MAX_BATCH_DEBATES = 1; import service.cli.__main__"
    )
    command = [sys.executable, "-c", one_a_batch, "submit", file, "--url", api.url, "--out", out]
    interrupted = cluster.start(*command)
    first, second = interrupted.wait_for_log(r"batch (\w+)\.\n.*batch (\w+)").groups()
    eventually(lambda: api.get(f"/batches/{first}").status_code == 404)
    interrupted.kill()

    resumed = cluster.start(*command)
    resumed.wait_for_log(f"Picking up batch {second}")
    api.post(f"/batches/{second}/cancel")
    assert resumed.popen.wait(30) == 1
    results = [(result["id"], result["status"]) for result in read_lines(out)]
    assert results == [(f"{first}-0", "succeeded"), (f"{second}-0", "canceled")]
    assert sorted(tmp_path.iterdir()) == [file, out]
