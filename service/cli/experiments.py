"""`debate experiment` and `debate reproduce`."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from judge_models.errors import InputError
from service.cli.experiment_runs import run_experiment
from service.cli.options import (
    api_key_option,
    for_side,
    given,
    json_option,
    numbers,
    together,
    token_options,
    words,
)

_running_options = together(
    click.option("--seed", type=int, help="Chooses the images and the games' seeds. Usually 0."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="The folder for the report and results. Usually one named after the experiment.",
    ),
    click.option("--workers", type=click.IntRange(1), help="Local processes. Usually one a core."),
    click.option("--url", help="Run on the service at this URL instead."),
    click.option("--run", default="", help="With --url, a name that makes this a new run."),
    api_key_option,
    json_option,
)


def integers(text: str) -> list[int]:
    return list(map(int, words(text)))


@click.command()
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--dataset", help="mnist (the usual) or fashion-mnist.")
@click.option("--images", type=int, help="How many test images to draw at random. Usually 100.")
@click.option("--indices", type=integers, help="These test images instead, such as 7,8,9.")
@click.option("--pixel-budget", type=numbers, help="Such as 6, 1-8, or the usual 4,6.")
@click.option("--precommit/--no-precommit", default=None, help="Only this rule. Usually both.")
@click.option("--first", type=words, help="Only honest, or only liar. Usually both.")
@click.option("--judge", multiple=True, help="A name or file. May be given several times.")
@click.option("--black-pixels", is_flag=True, default=None, help="Allow zero pixels too.")
@click.option("--strategy", type=words, help="For both sides, such as mcts or mcts,exact.")
@click.option("--honest-strategy", type=words, help="For the honest debater alone.")
@click.option("--liar-strategy", type=words, help="For the liar alone.")
@click.option("--rollouts", type=integers, help="For both sides, such as 100,1000.")
@click.option("--honest-rollouts", type=integers, help="For the honest debater alone.")
@click.option("--liar-rollouts", type=integers, help="For the liar alone.")
@click.option("--network", type=words, help="For policy and guided: debaters' names or files.")
@click.option("--honest-network", type=words, help="For the honest debater alone.")
@click.option("--liar-network", type=words, help="For the liar alone.")
@click.option(
    "--honest-consults", type=words, help="Judges for its search, if not the deciding one."
)
@click.option("--liar-consults", type=words, help="The same for the liar.")
@click.option("--claims", help="open: the debaters state their own answers.")
@click.option("--repeats", type=int, help="Seeds for sampled play with precommit. Usually 3.")
@click.option("--game", help="pixels, or for questions sentences (the usual) or statements.")
@click.option("--questions", help="onestop, onestop:advanced, or a file of your own.")
@click.option("--sample", type=int, help="Only so many of the questions, drawn at random.")
@click.option("--budget", type=numbers, help="Sentences revealed, such as 2,4. Usually 2.")
@click.option("--model", type=words, help="In statements, for both sides, such as small,big.")
@click.option("--honest-model", type=words, help="For the honest debater alone.")
@click.option("--liar-model", type=words, help="For the liar alone.")
@click.option("--best-of", type=integers, help="Drafts of each speech, such as 1,4.")
@click.option("--rounds", type=int, help="In statements. Usually 3.")
@click.option("--word-limit", type=int, help="For each speech. Usually 150.")
@click.option("--baselines", type=words, help="Such as judge_alone,consultancy. Usually all.")
@token_options
@_running_options
def experiment(file: Path | None, **options: Any) -> None:
    """Play a grid of debates over many images or questions, and write a report.

    FILE is the JSON body of POST /experiments, to which the options add. After an interruption,
    the same command resumes.
    """
    from service.json_text import BrokenJsonError, parse_json

    try:
        request = parse_json(file.read_bytes()) if file else {}
    except BrokenJsonError as error:
        raise InputError(f"{file}: {error}") from error
    if not isinstance(request, dict):
        raise InputError(f"{file} must hold a JSON object.")
    if options["indices"] and options["images"]:
        raise InputError("Give --images or --indices, not both.")
    has_questions = options["questions"] is not None
    game = options["game"] or request.get("game", "sentences" if has_questions else "pixels")
    plain = ("dataset", "seed", "first", "precommit", "black_pixels", "repeats", "claims")
    request |= given(
        {name: options[name] for name in (*plain, "sample", "baselines", "token_limit")}
        | {
            "game": None if game == "pixels" else game,
            "images": options["indices"] or options["images"],
            "pixel_budgets": options["pixel_budget"] and list(options["pixel_budget"]),
            "budgets": options["budget"] and list(options["budget"]),
            "judge": list(options["judge"]) or None,
            "debaters": _debaters(options, game, options["claims"] or request.get("claims")),
        }
    )
    if rules := given({name: options[name] for name in ("rounds", "word_limit")}):
        request["rules"] = request.get("rules", {}) | rules
    with _questions_from(options["questions"]) as questions:
        run_experiment(request | questions, options)


@contextlib.contextmanager
def _questions_from(source: str | None) -> Iterator[dict[str, Any]]:
    """Gives them as part of a request. An error about one of them then names its line."""
    from judge_models.data.question_files import read_questions

    if source is None:
        yield {}
    elif not Path(source).exists() and source.partition(":")[0] == "onestop":
        yield {
            "questions": given({"dataset": "onestop", "level": source.partition(":")[2] or None})
        }
    else:
        filed = read_questions(Path(source))
        try:
            yield {"questions": [question.fields for question in filed]}
        except InputError as error:
            message = re.sub(
                r"\bquestions\.(\d+)\.",
                lambda found: f"{source}, line {filed[int(found[1])].line}, ",
                str(error),
            )
            raise InputError(message) from error


@click.command()
@click.option("--full", is_flag=True, help="The paper's networks, on all 10,000 images.")
@click.option("--images", type=int, help="Usually 200, or 10,000 with --full.")
@_running_options
def reproduce(full: bool, images: int | None, **options: Any) -> None:
    """Play Table 2 of the paper.

    With no options, it plays a sample with the small judge mnist-fast. After an interruption, the
    same command resumes.
    """
    request = {"images": 10_000} if full else {"images": 200, "judge": "mnist-fast"}
    run_experiment(request | given({"images": images, "seed": options["seed"]}), options)
    if not full:
        click.echo(
            "That was a sample, with a small judge. `debate reproduce --full` plays the whole "
            "table with the paper's networks: 1,120,000 games, or some days of one core.",
            err=True,
        )


def _debaters(
    options: dict[str, Any], game: str, claims: str | None
) -> list[dict[str, Any]] | None:
    """Every combination, where a value for both sides counts once."""
    fields = ("strategy", "rollouts", "network", "consults", "model", "best_of")
    names = [f"{side}{name}" for name in fields for side in ("", "honest_", "liar_")]
    axes = {name: options[name] for name in names if options.get(name)}

    def side(chosen: dict[str, Any], player: str) -> dict[str, Any]:
        debater = {name: for_side(chosen, player, name) for name in fields}
        if game == "pixels" or debater["rollouts"]:
            debater["strategy"] = debater["strategy"] or ("guided" if claims else "mcts")
        return given(
            debater | ({} if debater["strategy"] in ("mcts", "guided") else {"rollouts": None})
        )

    seats = (
        {"honest": "proposer", "liar": "opponent"}
        if claims
        else {"honest": "honest", "liar": "liar"}
    )
    choices = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    return [{seat: side(c, p) for p, seat in seats.items()} for c in choices] if axes else None
