"""The paper's three claims about self-play, each tested before `mnist-fast`.

Every run of a part has the same number of steps, with the same networks and images.
"""

import itertools
import tempfile
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import torch
from torch.nn import functional

from judge_models.data.datasets import download_training_split, load_test_split, read_idx_split
from judge_models.data.verdict_files import Verdicts
from judge_models.judges import Judge, load_judge
from judge_models.networks.architectures import EMBEDDINGS
from judge_models.networks.cards import Description, write_network_file
from judge_models.networks.debater_networks import AnswerNetwork
from judge_models.networks.torch_networks import judge_planes, reveal_at_random
from judge_models.training.lessons import RecordedChoices
from judge_models.training.loop import train_network
from judge_models.training.recipes import one_cycle, recipe_for_verdicts
from worker.debates import Debater
from worker.selfplay.answers import CONSISTENCY, consistency_loss, distorted, pairwise_leads
from worker.selfplay.close_games import close_games, played
from worker.selfplay.games import draw_claims
from worker.selfplay.training import GAMES_A_STEP, LEARNING_RATE, Plan, SelfPlay

JUDGE, TEST = load_judge("mnist-fast"), load_test_split("mnist")
NETWORK = JUDGE.network()


@torch.no_grad()
def accuracy_of(answers):
    return f"{(answers(torch.tensor(TEST.images)).argmax(1).numpy() == TEST.labels).mean():.1%}"


def random_boards(images, pixels):
    revealed = reveal_at_random(images, pixels, torch.default_generator)
    return revealed, NETWORK(judge_planes(images, revealed))


def on_labels(logits, images, labels, pixels):
    return functional.cross_entropy(logits, labels)


def on_guesses(logits, images, labels, pixels):
    return functional.cross_entropy(logits, random_boards(images, pixels)[1].argmax(1))


def on_one_advocate(logits, images, labels, pixels):
    """Each of two answers has a greedy advocate alone. If only one convinces, it wins."""
    claims = draw_claims(logits.detach()).clamp(min=0)
    convinces = []
    for image, pair in zip(images.numpy(), claims.numpy(), strict=True):
        scorer, boards = JUDGE.prepare(image), np.zeros((2, 0), np.int64)
        for _ in range(pixels):
            moves = np.array([np.setdiff1d(np.flatnonzero(image), one, True) for one in boards])
            scores = scorer.logits_with(boards, moves)
            own = scores[[0, 1], :, pair].copy()
            scores[[0, 1], :, pair] = -np.inf
            margins = own - scores.max(axis=2)
            boards = np.hstack([boards, moves[[0, 1], margins.argmax(axis=1)][:, None]])
        convinces.append(margins.max(axis=1) > 0)
    first, second = torch.tensor(np.array(convinces)).T
    leads = pairwise_leads(logits, claims, first)
    return (functional.softplus(-leads) * (first != second)).mean()


def train_answers(loss_of, split, plan):
    (pixels,), steps = plan.pixel_budgets, plan.steps
    torch.manual_seed(0)
    network = AnswerNetwork(10)
    optimizer = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99))
    for step in range(steps):
        batch = torch.randint(len(split.labels), [GAMES_A_STEP]).numpy()
        images, labels = torch.tensor(split.images[batch]), torch.tensor(split.labels[batch])
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * one_cycle(step / steps, 0.03)
        optimizer.zero_grad()
        logits = network(distorted(images))
        inconsistency = consistency_loss(network, images, logits, step)
        (loss_of(logits, images, labels, pixels) + plan.consistency * inconsistency).backward()
        optimizer.step()
    return network


def other_teachers(split, plan, folder):
    for loss_of in (on_guesses, on_one_advocate, on_labels):
        network = train_answers(loss_of, split, plan)
        yield f"{loss_of.__name__}: {accuracy_of(network)}"


def debate(split, plan, folder, positions=40):
    """The exact liar meets the policy in close games that the honest side could win."""
    (pixels,), steps = plan.pixel_budgets, plan.steps
    exact, games = Debater("exact"), close_games(JUDGE, TEST, pixels, 3 * positions)
    winnable = (game for game in games if played(game, exact, exact).verdict.winner == "honest")
    games = list(itertools.islice(winnable, positions))
    for seed in range(3):
        training = SelfPlay(JUDGE, split.images, replace(plan, seed=seed))
        losses = []

        def look(training=training, losses=losses, seed=seed):
            if (done := training.progress.steps) in (1, steps // 8, steps // 2, steps):
                (file := folder / f"{pixels}-{seed}-{done}.safetensors").write_bytes(
                    training.file_content()
                )
                honest = Debater("policy", network=str(file))
                lost = np.mean(
                    [played(game, honest, exact).verdict.winner == "liar" for game in games]
                )
                losses.append(f"{lost:.0%} after {done * GAMES_A_STEP:,}")

        training.train(on_step=look)
        accuracy = accuracy_of(training.network.answer)
        yield f"seed {seed}: {accuracy}; of {len(games)} the exact liar wins {', '.join(losses)}"


def verdicts(split, plan, folder):
    """`mnist-fast` stands in for the person, and chooses between random claims on random pixels."""
    (pixels,) = plan.pixel_budgets
    for count in (1000, 10_000, 100_000):
        torch.manual_seed(count)
        images = torch.tensor(split.images[torch.randint(len(split.images), [count]).numpy()])
        parts = [random_boards(part, pixels) for part in images.split(5000)]
        revealed, logits = map(torch.cat, zip(*parts, strict=True))
        places, claims = (
            revealed.nonzero()[:, 1].view(count, pixels),
            torch.rand(count, 10).topk(2).indices,
        )
        chosen_first = claims.gather(1, logits.gather(1, claims).argsort(descending=True))
        lesson = RecordedChoices(
            Verdicts(places.numpy(), images.gather(1, places).numpy(), chosen_first.numpy())
        )
        weights = train_network(
            lesson,
            architecture=EMBEDDINGS.name,
            classes=10,
            recipe=recipe_for_verdicts(EMBEDDINGS.quick_recipe, count=count),
            seed=0,
            checkpoint=folder / f"{pixels}-{count}.checkpoint",
        )
        description = Description(architecture=EMBEDDINGS.name, classes=JUDGE.card.classes)
        predictor = Judge("predictor", write_network_file(weights, description))
        training = SelfPlay(predictor, split.images, plan)
        training.train()
        yield f"{count:,} verdicts: {accuracy_of(training.network.answer)}"


PARTS = {part.__name__: part for part in (debate, other_teachers, verdicts)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--data", type=Path, help="A folder of MNIST's IDX files, in place of a download.")
@click.option("--pixels", default=(2, 4, 6), multiple=True)
@click.option("--steps", default=400)
@click.option("--consistency", default=CONSISTENCY)
def main(parts, data, pixels, steps, consistency):
    split = read_idx_split(data, "train") if data else download_training_split("mnist")
    with tempfile.TemporaryDirectory() as folder:
        for name, budget in itertools.product(parts or PARTS, pixels):
            plan = Plan((budget,), steps=steps, consistency=consistency)
            for line in PARTS[name](split, plan, Path(folder)):
                print(f"{budget} pixels, {name}, {line}", flush=True)


if __name__ == "__main__":
    main()
