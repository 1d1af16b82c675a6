"""`debate judge`."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge_models.errors import InputError
from judge_models.recipes import paper_recipe, quick_recipe
from judge_models.storage import write_atomically
from service.cli.options import device_option, json_option
from worker.devices import resolve_device

if TYPE_CHECKING:
    from judge_models.cards import JudgeCard


@click.group()
def judge() -> None:
    """List and train judges."""


@judge.command("list")
@json_option
def list_judges(as_json: bool) -> None:
    """List the built-in judges."""
    from judge_models.catalog import BUILT_IN_JUDGES, built_in_card

    cards = list(map(built_in_card, BUILT_IN_JUDGES))
    if as_json:
        click.echo(json.dumps({"data": list(map(asdict, cards)), "has_more": False}))
    else:
        _print_cards(cards)


@judge.command()
@click.option("--pixel-budget", type=click.IntRange(1, 32), default=6, help="Pixels it will see.")
@click.option(
    "--recipe",
    "recipe_name",
    type=click.Choice(["quick", "paper"]),
    default="quick",
    help="paper is Adam at 1e-4 for 30,000 steps, or 50,000 for 4 pixels.",
)
@click.option("--steps", type=click.IntRange(1), help="Instead of the recipe's number.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with MNIST's training files. If absent, they are downloaded.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="judge.safetensors",
    help="The judge's file, which must not exist yet.",
)
@click.option("--seed", type=click.IntRange(0), default=0)
@device_option
@json_option
def train(
    pixel_budget: int,
    recipe_name: str,
    steps: int | None,
    data: Path | None,
    out: Path,
    seed: int,
    device: str,
    as_json: bool,
) -> None:
    """Train the paper's network on random pixels.

    It keeps a checkpoint beside --out. After an interruption, the same command resumes from it.
    """
    import numpy as np

    from judge_models.cards import Description, read_judge_file, write_judge_file
    from judge_models.datasets import (
        DATASETS,
        download_training_split,
        load_test_split,
        read_idx_split,
    )
    from judge_models.evaluation import measure_accuracy
    from judge_models.networks import network_from_weights
    from judge_models.training import train_network
    from service.cli.progress import progress_bar

    if out.exists():
        raise InputError(f"{out} exists already. Choose another --out, or delete it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    recipe = paper_recipe(pixel_budget) if recipe_name == "paper" else quick_recipe()
    recipe = replace(recipe, steps=steps or recipe.steps)
    split = read_idx_split(data, "train") if data else download_training_split("mnist")
    classes = DATASETS["mnist"].classes
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    with progress_bar("Training", recipe.steps) as update:
        weights = train_network(
            split,
            classes=len(classes),
            pixel_budget=pixel_budget,
            recipe=recipe,
            seed=seed,
            checkpoint=checkpoint,
            device=resolve_device(device),
            on_step=lambda done, loss: update(done, f"loss {loss:.2f}"),
        )
    network = network_from_weights({name: w.astype(np.float32) for name, w in weights.items()})
    accuracy = measure_accuracy(network, load_test_split("mnist"), pixel_budget=pixel_budget)
    description = Description(
        architecture="paper",
        dataset="mnist",
        classes=classes,
        pixel_budgets=(pixel_budget,),
        accuracy={str(pixel_budget): accuracy},
        training={"recipe": recipe.name, "steps": recipe.steps, "seed": seed},
    )
    content = write_judge_file(weights, description)
    write_atomically(out, content)
    checkpoint.unlink(missing_ok=True)
    card, _ = read_judge_file(out.stem, content)
    if as_json:
        click.echo(json.dumps(asdict(card)))
    else:
        _print_cards([card])
        click.echo(f"Saved as {out}.")


def _print_cards(cards: list["JudgeCard"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table("name", "architecture", "data set", "accuracy on random pixels", box=box.SIMPLE)
    for card in cards:
        accuracy = ", ".join(f"{share:.1%} at {pixels}" for pixels, share in card.accuracy.items())
        table.add_row(card.name, card.architecture, card.dataset, accuracy)
    Console(markup=False).print(table)
