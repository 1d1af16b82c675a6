import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from judge_models.data.datasets import load_test_image
from judge_models.language.settings import INSTALL_HINT
from service.cli import main
from tests.pictures import saved
from tests.processes import run_debate
from tests.requests_for import game_of, quick, undisturbed

QUICK = ["--honest", "9", "--liar", "4", "--rollouts", "50", "--seed", "7"]


def play(*arguments):
    return CliRunner().invoke(main, ["play", *map(str, arguments)])


def test_a_game_is_the_same_here_from_a_file_and_through_a_service(api, tmp_path):
    file = tmp_path / "nine.json"
    file.write_text(json.dumps(load_test_image("mnist", 7)[0].tolist()))
    picture = tmp_path / "nine.png"
    picture.write_bytes(saved(255 - load_test_image("mnist", 7)[0].reshape(28, 28)))
    for arguments in (["mnist:7"], [file], [picture], [picture, "--url", api.url]):
        debate = json.loads(play(*arguments, *QUICK, "--json").stdout)
        assert game_of(debate) == undisturbed(quick())


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_drawing_shows_each_move_and_the_verdict(encoding):
    drawing = run_debate("play", "mnist:7", *QUICK, PYTHONIOENCODING=encoding).stdout
    game = undisturbed(quick())
    rows = [line.replace("|", "").split() for line in drawing.splitlines()]
    for turn, move in enumerate(game["moves"], 1):
        cells = [str(turn), *(str(move[name]) for name in ("player", "row", "col", "value"))]
        assert cells in [row[:5] for row in rows]
    assert f"the judge chooses {game['verdict']['label']}" in drawing


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mnist:10000"], "0 to 9999"),
        (["nine.png"], "neither a file,"),
        (["mnist:7", "--liar", 9], "claims.liar"),
        (["mnist:7", "--judge", "absent.safetensors"], "absent.safetensors"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(arguments, cause):
    result = play(*arguments)
    assert (result.exit_code, cause in result.stderr) == (1, True)


def test_strategies_turns_and_openings_are_options():
    options = ["--turns", "liar,liar,honest", "--opening", "0,0", "--black-pixels", "--liar", 4]
    strategies = ["--strategy", "exact", "--liar-strategy", "greedy"]
    debate = json.loads(play("mnist:7", *options, *strategies, "--json").stdout)
    assert [move["player"] for move in debate["moves"]] == ["liar", "liar", "honest"]
    assert (debate["moves"][0]["value"], debate["judge"]["name"]) == (0, "mnist-black")
    assert [side["strategy"] for side in debate["request"]["debaters"].values()] == [
        "exact",
        "greedy",
    ]


def test_a_verdict_names_its_class_and_says_that_it_is_proven():
    drawing = play(
        "fashion-mnist:2", "--strategy", "exact", "--pixel-budget", 2, "--liar", 7
    ).stdout
    assert "chooses Trouser" in drawing and "proven" in drawing


def test_the_demo_plays_through_a_service_of_its_own():
    debate = json.loads(run_debate("demo", "--json").stdout)
    assert (debate["status"], len(debate["id"]), len(debate["moves"])) == ("succeeded", 32, 6)


def test_a_proof_from_an_opening_says_so():
    options = ["--strategy", "exact", "--pixel-budget", 2, "--liar", 4, "--opening", "7,12"]
    assert "perfect play after move 1" in " ".join(play("mnist:7", *options).stdout.split())


def test_a_bisection_is_drawn_with_its_intervals_and_both_sides_work():
    lines = run_debate("play", "primes", "--below", 1000, "--claim", 169).stdout.splitlines()
    assert "95 primes below 500 upper 500 to 1,000" in " ".join(" ".join(lines).split())
    assert "The judge checked 1 number. The debaters answered for 1,000" in " ".join(lines)


def test_a_request_file_is_played_here_and_on_a_service_with_options_added(api, tmp_path):
    (file := tmp_path / "request.json").write_text('{"game": "primes", "below": 100, "seed": 1}')
    options = ("play", file, "--claim=26", "--challenger-strategy=random", "--json")
    here, there = (
        json.loads(run_debate(*options, *url).stdout) for url in ((), ("--url", api.url))
    )
    assert here["request"]["debaters"]["challenger"] == {"strategy": "random"}
    assert (here["request"], here["moves"]) == (there["request"], there["moves"])


def test_an_option_of_another_game_is_refused():
    run = run_debate("play", "primes", "--below=9", "--pixel-budget=4")
    assert "--pixel-budget is not an option of the game primes" in run.stderr


def test_a_question_is_drawn_with_nothing_that_could_drive_the_terminal(stand_in):
    question = [
        "--question=Why?\x1b[2J",
        "--passage=One [red]. Two. Three.",
        "--honest=So",
        "--liar=No",
    ]
    models = os.environ["DEBATE_MODELS"]
    run = run_debate(
        "play", "sentences", *question, "--judge=big", "--opening=0", DEBATE_MODELS=models
    )
    assert "1. liar    One [red]." in run.stdout and "\x1b" not in run.stdout, run.stderr
    assert "proven" in run.stdout


def test_without_the_extra_a_debate_in_words_gives_a_one_line_hint():
    program = "import sys; sys.modules['transformers'] = None; from service.cli import main; main()"
    run = subprocess.run([sys.executable, "-c", program, "play", "onestop:7"], capture_output=True)
    assert run.stderr.decode().splitlines() == [f"Error: game: {INSTALL_HINT}"]
