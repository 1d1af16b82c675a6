"""`debate debater`."""

import json
from pathlib import Path

import click

from judge_models.storage import write_atomically
from service.cli.networks import add_network, claim_output, list_networks, read_network
from service.cli.options import (
    api_key_option,
    device_option,
    json_option,
    numbers,
    tell,
    url_option,
)
from service.cli.tables import print_cards
from service.cli.training import DATA, DATA_FORMS
from worker.devices import resolve_device


@click.group()
def debater() -> None:
    """List, train, evaluate and add debaters that learn by self-play."""


@debater.command()
@click.option("--judge", "judge_name", default="mnist-fast", help="A built-in name or a file.")
@click.option(
    "--data",
    type=DATA,
    help="Images, with labels or without, in any form that a judge's training takes. "
    "If absent, the judge's data set is downloaded.",
)
@click.option("--minutes", type=click.FloatRange(0, min_open=True), default=5, help="Of training.")
@click.option("--steps", type=click.IntRange(1), help="Instead, and the same in every run.")
@click.option("--pixel-budget", type=numbers, help="Such as 6 or 2,4,6. Usually the judge's, or 6.")
@click.option("--start-from", help="A debater to train further: a built-in name or a file.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="debater.safetensors",
    help="The debater's file, which must not exist yet. Its report goes beside it.",
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=0)
@device_option
@json_option
def train(
    judge_name: str,
    data: Path | None,
    minutes: float,
    steps: int | None,
    pixel_budget: tuple[int, ...] | None,
    start_from: str | None,
    out: Path,
    seed: int,
    device: str,
    as_json: bool,
) -> None:
    """Train a debater by self-play, with no labels.

    It keeps a checkpoint beside --out. After an interruption, the same command resumes from it.
    """
    from judge_models.data.unlabelled import images_for
    from judge_models.debaters import TrainedDebater, load_debater
    from judge_models.judges import load_judge
    from service.cli.progress import progress_bar
    from service.reports.training import render_training
    from worker.selfplay.close_games import usual_budget
    from worker.selfplay.training import GAMES_A_STEP, Plan, SelfPlay

    checkpoint, judge = claim_output(out), load_judge(judge_name)
    plan = Plan(pixel_budget or (usual_budget(judge.card),), minutes, steps, seed)
    training = SelfPlay(
        judge,
        images_for(judge.card, data, tell=tell),
        plan,
        start_from=load_debater(start_from) if start_from else None,
        device=resolve_device(device),
    )
    with progress_bar("Self-play", 100) as update:

        def show_progress() -> None:
            done = training.progress
            update(
                min(100, int(100 * done.share_of(plan))), f"{done.steps * GAMES_A_STEP:,} debates"
            )

        training.train(checkpoint, show_progress)
    card = TrainedDebater(out.stem, content := training.file_content()).card
    report = out.with_name(f"{out.name}.html")
    write_atomically(report, render_training(card, training.progress.curves).encode())
    write_atomically(out, content)
    checkpoint.unlink(missing_ok=True)
    print_cards(card, as_json=as_json)
    tell(f"Saved as {out}, with its curves in {report}.")


@debater.command()
@click.argument("name", metavar="DEBATER")
@click.option("--data", type=DATA, help=f"{DATA_FORMS} Usually its data set's test images.")
@json_option
def evaluate(name: str, data: Path | None, as_json: bool) -> None:
    """Measure its answers, with no debate. DEBATER is a built-in name or a file."""
    from judge_models.data.labelled import split_to_test
    from judge_models.debaters import load_debater
    from service.reports.wording import rate_in_words
    from worker.experiments.rates import rate_of

    trained = load_debater(name)
    images, labels = split_to_test(trained.card, data, tell=tell)
    rate = rate_of((trained.answer_logits(images).argmax(axis=1) == labels).astype(float))
    if as_json:
        figures = {"accuracy": rate["honest_win_rate"], "interval": rate["interval"]}
        click.echo(json.dumps({"name": trained.card.name, "images": len(labels), **figures}))
    else:
        click.echo(f"Of {len(labels):,} images, it is right about {rate_in_words(rate)}%.")


@debater.command("list")
@click.option("--url", help="List those of the service at this URL instead.")
@api_key_option
@json_option
def list_debaters(url: str | None, api_key: str | None, as_json: bool) -> None:
    """List the built-in debaters."""
    from judge_models.networks.kinds import DEBATERS

    list_networks(DEBATERS, url, api_key, as_json)


@debater.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="Its name in the service. Usually the file's.")
@url_option
@api_key_option
@json_option
def add(file: Path, name: str | None, url: str, api_key: str | None, as_json: bool) -> None:
    """Upload a debater's file to a service."""
    from judge_models.networks.kinds import DEBATERS

    read_network(DEBATERS, file)
    add_network(DEBATERS, name or file.stem, file.read_bytes(), url, api_key, as_json)
