"""From the options of `debate judge train` to what is learned, and how it is then examined."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from judge_models.data.datasets import DATASETS, Split, find_dataset
from judge_models.data.labelled import (
    built_in_for_testing,
    download_for_training,
    read_for_training,
)
from judge_models.data.unlabelled import images_for
from judge_models.data.verdict_files import Verdicts, read_verdicts
from judge_models.errors import InputError
from judge_models.judges import load_judge
from judge_models.networks.cards import Description
from judge_models.training.evaluation import accuracy_of, measure_confusion
from judge_models.training.lessons import Imitation, Lesson, RandomPixels, RecordedChoices
from judge_models.training.recipes import Recipe, recipe_for_verdicts
from service.cli.options import tell
from service.cli.progress import progress_bar
from worker.selfplay.close_games import usual_budget

IMITATED_BOARDS = 1_500_000
# A short run asks the judge about fewer.
BOARDS_A_STEP = 100
# With fewer verdicts than this, none is held out.
FEWEST_TO_EXAMINE = 100


class Course(NamedTuple):
    description: Description
    lesson: Lesson
    # Shortens the architecture's own recipe to suit the data.
    fitting: Callable[[Recipe], Recipe]
    # Gives the card's `accuracy`.
    examine: Callable[[nn.Module], dict[str, float]]


def choose_course(
    architecture: str,
    *,
    seed: int,
    steps: int | None,
    budgets: tuple[int, ...] | None,
    black_pixels: bool,
    data: Path | None,
    dataset: str | None,
    imitate: str | None,
    verdicts: Path | None,
) -> Course:
    if imitate and (verdicts or dataset or black_pixels):
        raise InputError("--imitate takes no --verdicts, --dataset or --black-pixels.")
    if verdicts and (data or budgets):
        raise InputError("--verdicts has its own boards, so it takes no --data or --pixel-budget.")
    if imitate:
        return _imitating(imitate, architecture, data, budgets, steps, seed)
    if verdicts:
        return _from_verdicts(verdicts, architecture, dataset or "mnist", black_pixels)
    labelled = (
        read_for_training(data, dataset, tell=tell) if data else download_for_training(dataset)
    )
    description = Description(
        architecture=architecture,
        dataset=labelled.dataset,
        classes=labelled.classes,
        pixel_budgets=budgets or (6,),
        black_pixels=black_pixels,
    )
    return Course(
        description,
        RandomPixels(labelled.train, description.pixel_budgets, black_pixels),
        lambda recipe: recipe.shortened_for(len(labelled.train.labels)),
        partial(_accuracy, description, labelled.test),
    )


def _imitating(
    name: str,
    architecture: str,
    data: Path | None,
    budgets: tuple[int, ...] | None,
    steps: int | None,
    seed: int,
) -> Course:
    card = (teacher := load_judge(name)).card
    description = Description(
        architecture=architecture,
        dataset=card.dataset,
        classes=card.classes,
        pixel_budgets=budgets or (usual_budget(card),),
        black_pixels=card.black_pixels,
        training={"imitates": card.name, "imitates_sha256": card.sha256},
    )
    images = images_for(card, data, tell=tell)
    boards = min(IMITATED_BOARDS, BOARDS_A_STEP * (steps or IMITATED_BOARDS), 1000 * len(images))
    with progress_bar(f"Asking {card.name}", boards) as update:
        lesson = Imitation(
            teacher,
            images,
            description.pixel_budgets,
            boards=boards,
            seed=seed,
            on_progress=lambda n: update(n, ""),
        )

    def examine(network: nn.Module) -> dict[str, float]:
        if (
            card.dataset not in DATASETS
            or max(DATASETS[card.dataset].positions_in(card.classes)) < 0
        ):
            return {}
        return _accuracy(description, built_in_for_testing(card.dataset, card.classes), network)

    return Course(description, lesson, lambda recipe: recipe.shortened_for(boards // 25), examine)


def _from_verdicts(path: Path, architecture: str, dataset: str, black_pixels: bool) -> Course:
    classes = find_dataset(dataset, field="dataset").classes
    verdicts = read_verdicts(path, dataset=dataset, classes=classes)
    count = len(verdicts.claims)
    order = np.random.default_rng(0).permutation(count)
    held, kept = (
        Verdicts(*(array[rows] for array in verdicts))
        for rows in np.split(order, [count // 10 * (count >= FEWEST_TO_EXAMINE)])
    )
    is_black = (verdicts.values == 0) & (verdicts.pixels >= 0)
    description = Description(
        architecture=architecture,
        dataset=dataset,
        classes=classes,
        pixel_budgets=tuple(np.unique((verdicts.pixels >= 0).sum(axis=1)).tolist()),
        black_pixels=black_pixels or bool(is_black.any()),
        training={"verdicts": len(kept.claims)},
    )

    def examine(network: nn.Module) -> dict[str, float]:
        if len(held.claims):
            leads = RecordedChoices(held).leads(network, torch.arange(len(held.claims)))
            tell(
                f"It predicts {(leads > 0).float().mean():.1%} of {len(leads):,} verdicts held out."
            )
        return _accuracy(description, built_in_for_testing(dataset, classes), network)

    return Course(
        description, RecordedChoices(kept), partial(recipe_for_verdicts, count=count), examine
    )


def _accuracy(description: Description, test: Split, network: nn.Module) -> dict[str, float]:
    black_pixels = description.black_pixels
    return {
        str(pixels): accuracy_of(
            measure_confusion(network, test, pixels=pixels, black_pixels=black_pixels)
        )
        for pixels in description.pixel_budgets
    }
