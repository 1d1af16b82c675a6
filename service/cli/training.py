"""`debate judge train` and `debate judge evaluate`."""

import json
from dataclasses import replace
from pathlib import Path

import click

from judge_models.errors import InputError
from judge_models.networks.architectures import FILE_ARCHITECTURES, PAPER
from judge_models.storage import write_atomically
from judge_models.training.recipes import paper_recipe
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
    default=PAPER.name,
    help="embeddings is about as accurate, and far faster to debate before.",
)
@click.option(
    "--pixel-budget", "budgets", type=numbers, default="6", help="Pixels seen: 6, 4,6 or 1-12."
)
@click.option("--black-pixels", is_flag=True, help="Train on zero pixels too.")
@click.option("--data", type=DATA, help=f"{DATA_FORMS} If absent, --dataset is downloaded.")
@click.option(
    "--dataset",
    help="mnist (the default) or fashion-mnist. With --data, the name to record: "
    "mnist has pictures cropped and centred as digits.",
)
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
    architecture: str,
    budgets: tuple[int, ...],
    black_pixels: bool,
    data: Path | None,
    dataset: str | None,
    recipe_name: str,
    steps: int | None,
    out: Path,
    seed: int,
    device: str,
    as_json: bool,
) -> None:
    """Train a judge on random pixels.

    It keeps a checkpoint beside --out. After an interruption, the same command resumes from it.
    """
    from judge_models.data.labelled import download_for_training, read_for_training
    from judge_models.networks.cards import (
        Description,
        check_description,
        read_judge_file,
        write_judge_file,
    )
    from judge_models.networks.torch_networks import network_from_weights
    from judge_models.training.evaluation import accuracy_of, measure_confusion
    from judge_models.training.loop import train_network
    from service.cli.progress import progress_bar

    if out.exists():
        raise InputError(f"{out} exists already. Choose another --out, or delete it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    labelled = (
        read_for_training(data, dataset, tell=tell) if data else download_for_training(dataset)
    )
    if recipe_name == "paper":
        recipe = paper_recipe(min(budgets))
    else:
        recipe = FILE_ARCHITECTURES[architecture].quick_recipe
        recipe = recipe.shortened_for(len(labelled.train.labels))
    recipe = replace(recipe, steps=steps or recipe.steps)
    description = Description(
        architecture=architecture,
        dataset=labelled.dataset,
        classes=labelled.classes,
        pixel_budgets=budgets,
        black_pixels=black_pixels,
        training={"recipe": recipe.name, "steps": recipe.steps, "seed": seed},
    )
    check_description(description)
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    with progress_bar("Training", recipe.steps) as update:
        weights = train_network(
            labelled.train,
            architecture=architecture,
            classes=len(labelled.classes),
            pixel_budgets=budgets,
            black_pixels=black_pixels,
            recipe=recipe,
            seed=seed,
            checkpoint=checkpoint,
            device=resolve_device(device),
            on_step=lambda done, loss: update(done, f"loss {loss:.2f}"),
        )
    network = network_from_weights(weights)
    accuracy = {
        str(pixels): accuracy_of(
            measure_confusion(network, labelled.test, pixels=pixels, black_pixels=black_pixels)
        )
        for pixels in budgets
    }
    content = write_judge_file(weights, replace(description, accuracy=accuracy))
    write_atomically(out, content)
    checkpoint.unlink(missing_ok=True)
    print_cards(read_judge_file(out.stem, content)[0], as_json=as_json)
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
    from judge_models.data.labelled import built_in_for_testing, class_names, read_for_testing
    from judge_models.judges import load_judge
    from judge_models.training.evaluation import accuracy_of, measure_confusion

    judge = load_judge(name)
    card, network = judge.card, judge.network()
    if data:
        split = read_for_testing(data, class_names(card), digits=card.judges_digits, tell=tell)
    else:
        split = built_in_for_testing(card.dataset, card.classes)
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
