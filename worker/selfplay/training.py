"""The self-play loop. It is given images and a judge, and never a label."""

import json
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from torch.nn.utils import parametrize

from judge_models.debaters import TrainedDebater
from judge_models.errors import InputError
from judge_models.judges import Judge
from judge_models.networks.architectures import ARCHITECTURES
from judge_models.networks.cards import Description, write_network_file
from judge_models.networks.debater_networks import DebaterNetwork
from judge_models.networks.debater_shapes import ARCHITECTURE
from judge_models.networks.kinds import DEBATERS
from judge_models.networks.torch_networks import has_bfloat16
from judge_models.training.checkpoints import load_checkpoint, save_checkpoint
from judge_models.training.lessons import fingerprint
from judge_models.training.loop import generator_for
from judge_models.training.recipes import one_cycle
from judge_models.training.smoothing import final_weights, smooth
from worker.games.reveal.rules import ANY_CLASS
from worker.searches.scoring_context import ScoringContext
from worker.selfplay.answers import (
    CONSISTENCY,
    ONSET_STEPS,
    consistency_loss,
    distorted,
    pairwise_leads,
)
from worker.selfplay.games import draw_alternatives, draw_claims, play_games, score_alternatives

GAMES_A_STEP = 128
LEARNING_RATE = 2e-3
# The policy learns to prefer a move by one nat for each so much that it adds to the margin.
TARGET_TEMPERATURE = 0.3
# Beyond this a game is simply won, and the value need not say by how much.
LARGEST_VALUE = 4
CHECKPOINT_SECONDS = 15
CURVE_POINTS = 100


@dataclass(frozen=True)
class Plan:
    """It ends after `steps` if that is given, and else after `minutes`."""

    pixel_budgets: tuple[int, ...]
    minutes: float = 5
    steps: int | None = None
    seed: int = 0
    # The weight of the answers' consistency, beside that of the verdicts.
    consistency: float = CONSISTENCY


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0
    # About CURVE_POINTS of them in the end: each has `games`, and the means of `_learn`'s figures.
    curves: list[dict[str, float]] = field(default_factory=list)

    def share_of(self, plan: Plan) -> float:
        return self.steps / plan.steps if plan.steps else self.seconds / (60 * plan.minutes)


class SelfPlay:
    def __init__(
        self,
        judge: Judge,
        images: NDArray[np.uint8],
        plan: Plan,
        *,
        start_from: TrainedDebater | None = None,
        device: str = "cpu",
    ) -> None:
        card, most = judge.card, max(plan.pixel_budgets)
        images = images[(np.count_nonzero(images, axis=1) >= most) | card.black_pixels]
        if not len(images):
            raise InputError(f"No image has the {most} nonzero pixels that a game reveals.")
        if start_from and start_from.card.classes != card.classes:
            raise InputError(f"{start_from.card.name} has other classes than {card.name}.")
        self._judge, self._plan, self._device = judge, plan, device
        self._images = torch.tensor(images, device=device)
        self._origin = {"judge": card.name, "judge_sha256": card.sha256}
        self._origin |= {"started_from": start_from.card.sha256} if start_from else {}
        self._run = json.dumps(self._origin | asdict(plan) | {"data": fingerprint(images)})

        torch.manual_seed(plan.seed)
        self.network = start_from.network() if start_from else DebaterNetwork(len(card.classes))
        policy = self.network.requires_grad_().policy
        smooth([policy.board, policy.image, policy.keys], keep_weights=bool(start_from))
        self.network.to(device)
        self._optimizer = torch.optim.Adam(self.network.parameters(), betas=(0.9, 0.99), fused=True)
        self.progress = Progress()

    def train(
        self, checkpoint: Path | None = None, on_step: Callable[[], None] = lambda: None
    ) -> None:
        """To the end of the plan. If `checkpoint` exists, it goes on from there."""
        if checkpoint and checkpoint.exists():
            saved = load_checkpoint(checkpoint, self._run, self.network, self._optimizer)
            self.progress = Progress(**json.loads(saved["progress"]))
        self._compile_kernels()
        progress, figures, saved_at = self.progress, [], self.progress.seconds
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            while (share := progress.share_of(self._plan)) < 1:
                started = time.monotonic()
                self._optimizer.param_groups[0]["lr"] = LEARNING_RATE * one_cycle(share, 0.03)
                figures.append(self._learn(pool))
                progress.steps += 1
                progress.seconds += time.monotonic() - started
                if progress.share_of(self._plan) * CURVE_POINTS >= len(progress.curves) + 1:
                    means = {
                        name: float(np.mean([one[name] for one in figures])) for name in figures[0]
                    }
                    progress.curves.append({"games": progress.steps * GAMES_A_STEP, **means})
                    figures = []
                if checkpoint and progress.seconds - saved_at >= CHECKPOINT_SECONDS:
                    state, saved_at = json.dumps(asdict(progress)), progress.seconds
                    save_checkpoint(
                        checkpoint, self._run, self.network, self._optimizer, progress=state
                    )
                on_step()

    def file_content(self) -> bytes:
        """The debater as it is now."""
        card, games = self._judge.card, self.progress.steps * GAMES_A_STEP
        description = Description(
            architecture=ARCHITECTURE,
            dataset=card.dataset,
            classes=card.classes,
            pixel_budgets=self._plan.pixel_budgets,
            black_pixels=card.black_pixels,
            training=self._origin | {"games": games, "seed": self._plan.seed},
        )
        return write_network_file(final_weights(self.network), description, DEBATERS)

    def _compile_kernels(self) -> None:
        """Before the clock starts."""
        image = self._images[0].cpu().numpy()
        scoring = ScoringContext(self._judge, image, self._judge.prepare(image), 0, 1)
        scoring.margins_with(np.zeros((1, 1), np.int64), np.ones((1, 1), np.int64))

    def _learn(self, pool: Executor) -> dict[str, float]:
        """Play one batch of games, and take one step. Returns its figures."""
        step, budgets, judge = self.progress.steps, self._plan.pixel_budgets, self._judge
        generator_for(self._plan.seed, step)
        images = self._images[torch.randint(len(self._images), [GAMES_A_STEP])]
        precision = torch.autocast(
            self._device, torch.bfloat16, has_bfloat16(self._device), cache_enabled=False
        )
        with precision, parametrize.cached():
            answers, policy = self.network.answer(distorted(images)), self.network.policy
            # Blurred once, and here, so that gradients pass through the cached weights.
            _ = policy.board.weight, policy.image.weight, policy.keys.weight
            claims = draw_claims(answers.detach())
            games = play_games(
                policy, images, claims, turns=budgets[step % len(budgets)], judge=judge
            )
            trained = ONSET_STEPS if "started_from" in self._origin else step
            inconsistency = consistency_loss(self.network.answer, images, answers, trained)
            logits, values = policy(images, games.revealed[:, :-1], games.roles)
        count = ARCHITECTURES[judge.card.architecture].moves_to_try
        moves, is_real = draw_alternatives(games, logits, count)
        margins = score_alternatives(games, moves, judge, pool)

        first_won = margins[:, -1, 0] > 0
        is_contest = claims[:, 1] != ANY_CLASS
        leads = pairwise_leads(answers[is_contest], claims[is_contest], first_won[is_contest])
        for_mover = margins * (1 - 2 * games.movers[..., None])
        wanted = (for_mover / TARGET_TEMPERATURE).masked_fill(~is_real, -torch.inf).softmax(-1)
        chances = logits.gather(-1, moves).masked_fill(~is_real, -1e4).log_softmax(-1)
        outcomes = for_mover[..., 0].clamp(-LARGEST_VALUE, LARGEST_VALUE)
        losses = {
            "answer_loss": functional.softplus(-leads).mean(),
            "consistency_loss": self._plan.consistency * inconsistency,
            "policy_loss": functional.kl_div(chances, wanted, reduction="none").sum(-1).mean(),
            "value_loss": functional.smooth_l1_loss(values, outcomes) / 4,
        }
        self._optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        self._optimizer.step()
        figures = losses | {
            "favourite_wins": (leads > 0).float().mean(),
            "last_mover_wins": (first_won == (games.movers[:, -1] == 0)).float().mean(),
        }
        return {name: figure.item() for name, figure in figures.items()}
