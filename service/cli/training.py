"""`debate judge train` and `debate judge evaluate`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from judge_models.networks.architectures import EMBEDDINGS, FILE_ARCHITECTURES, PAPER
from judge_models.storage import write_atomically
from judge_models.training.recipes import paper_recipe
from service.cli.networks import claim_output
from service.cli.options import device_option, json_option, numbers, tell
from service.cli.tables import print_cards, print_table
from worker.devices import resolve_device

DATA_FORMS = (
    "A CSV, ARFF or NPZ file, a folder of such files or of IDX files, "
    "or a folder with a folder of pictures a class."
)
DATA = click.Path(exists=True, path_type=Path)


@click.command()
@click.option(
    "--architecture",
    type=click.Choice(list(FILE_ARCHITECTURES)),
    help="Usually paper or, for a predictor, embeddings. That is about as accurate, and far "
    "faster to debate before.",
)
@click.option(
    "--pixel-budget", "budgets", type=numbers, help="Pixels seen: the usual 6, or 4,6 or 1-12."
)
@click.option("--black-pixels", is_flag=True, help="Train on zero pixels too.")
@click.option("--data", type=DATA, help=f"{DATA_FORMS} If absent, --dataset is downloaded.")
@click.option(
    "--dataset",
    help="mnist (the default) or fashion-mnist. With --data, the name to record: "
    "mnist has pictures cropped and centred as digits.",
)
@click.option("--imitate", help="Learn this judge's logits, from images that need no labels.")
@click.option("--verdicts", type=DATA, help="Learn the choices in this file of JSON Lines.")
@click.option(
    "--recipe",
    "recipe_name",
    type=click.Choice(["quick", "paper"]),
    default="quick",
    help="paper is Adam at 1e-4 for 30,000 steps, or 50,000 for 4 pixels.",
)
@click.option("--steps", type=click.IntRange(1), help="Instead of the recipe's number.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="judge.safetensors",
    help="The judge's file, which must not exist yet.",
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=0)
@device_option
@json_option
def train(
    architecture: str | None,
    recipe_name: str,
    steps: int | None,
    out: Path,
    seed: int,
    device: str,
    as_json: bool,
    **sources: Any,
) -> None:
    """Train a judge on random pixels, or a predictor of another judge.

    It keeps a checkpoint beside --out. After an interruption, the same command resumes from it.
    """
    from judge_models.networks.cards import check_description, read_network_file, write_network_file
    from judge_models.networks.torch_networks import network_from_weights
    from judge_models.training.loop import train_network
    from service.cli.courses import choose_course
    from service.cli.progress import progress_bar

    checkpoint = claim_output(out)
    is_predictor = sources["imitate"] or sources["verdicts"]
    architecture = architecture or (EMBEDDINGS if is_predictor else PAPER).name
    quick_recipe = FILE_ARCHITECTURES[architecture].quick_recipe
    course = choose_course(architecture, seed=seed, steps=steps, **sources)
    if recipe_name == "paper":
        recipe = paper_recipe(min(course.description.pixel_budgets))
    else:
        recipe = course.fitting(quick_recipe)
    recipe = replace(recipe, steps=steps or recipe.steps)
    notes = course.description.training | {
        "recipe": recipe.name,
        "steps": recipe.steps,
        "seed": seed,
    }
    check_description(description := replace(course.description, training=notes))
    with progress_bar("Training", recipe.steps) as update:
        weights = train_network(
            course.lesson,
            architecture=architecture,
            classes=len(description.classes),
            recipe=recipe,
            seed=seed,
            checkpoint=checkpoint,
            device=resolve_device(device),
            on_step=lambda done, loss: update(done, f"loss {loss:.2f}"),
        )
    accuracy = course.examine(network_from_weights(weights))
    content = write_network_file(weights, replace(description, accuracy=accuracy))
    write_atomically(out, content)
    checkpoint.unlink(missing_ok=True)
    print_cards(read_network_file(out.stem, content)[0], as_json=as_json)
    click.echo(f"Saved as {out}.", err=True)


@click.command()
@click.argument("name", metavar="JUDGE")
@click.option("--pixels", type=numbers, default="1-12", help="How many to reveal: 6, 4,6 or 1-12.")
@click.option("--data", type=DATA, help=f"{DATA_FORMS} Usually the judge's own test images.")
@click.option("--draws", type=click.IntRange(1), default=1, help="Choices of pixels an image.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0)
@json_option
def evaluate(
    name: str, pixels: tuple[int, ...], data: Path | None, draws: int, seed: int, as_json: bool
) -> None:
    """Measure a judge alone on random pixels. JUDGE is a built-in name or a file."""
    from judge_models.data.labelled import split_to_test
    from judge_models.judges import load_judge
    from judge_models.training.evaluation import accuracy_of, measure_confusion

    judge = load_judge(name)
    card, network = judge.card, judge.network()
    split = split_to_test(card, data, tell=tell)
    confusion = {
        count: measure_confusion(
            network, split, pixels=count, black_pixels=card.black_pixels, draws=draws, seed=seed
        )
        for count in pixels
    }
    accuracy = {count: accuracy_of(counts) for count, counts in confusion.items()}
    if as_json:
        matrices = {count: counts.tolist() for count, counts in confusion.items()}
        about = {"name": card.name, "classes": card.classes, "images": len(split.labels)}
        click.echo(json.dumps(about | {"accuracy": accuracy, "confusion": matrices}))
        return
    print_table(["pixels", "accuracy"], [[n, f"{share:.1%}"] for n, share in accuracy.items()])
    shown = max(set(pixels) & set(card.pixel_budgets) or pixels)
    click.echo(f"At {shown} pixels, each true class (row) was taken for (column):")
    rows = [[label, *counts] for label, counts in zip(card.classes, confusion[shown], strict=True)]
    print_table(["", *card.classes], rows)
