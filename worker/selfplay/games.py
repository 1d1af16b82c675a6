"""One batch of self-play: both answers, the moves, and what the judge makes of every other move."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from judge_models.judges import Judge
from judge_models.networks.debater_networks import PolicyNetwork
from judge_models.networks.debater_shapes import roles_of
from worker.games.reveal.rules import ANY_CLASS
from worker.searches.scoring_context import ScoringContext

# The share of games whose second answer is drawn evenly, so that no answer is ever ruled out.
EXPLORATION = 0.5
# The share of games without precommit. They teach only the policy.
WITHOUT_PRECOMMIT = 0.12
# Of the move that is played, and of the others that are scored beside it.
PLAYING_TEMPERATURE, TRYING_TEMPERATURE = 0.3, 1.5
GAMES_A_TASK = 16


class Games(NamedTuple):
    """Side 0 has the first answer, and a margin is side 0's lead. Neither side need be honest."""

    images: Tensor  # [games, 784]
    legal: Tensor  # [games, 784]
    claims: Tensor  # [games, 2]
    movers: Tensor  # [games, turns]
    roles: Tensor  # [games, turns, 5]
    boards: Tensor  # [games, turns], the moves
    revealed: Tensor  # [games, turns + 1, 784], before each move and at the end


def draw_claims(logits: Tensor) -> Tensor:
    """Two different answers for each image, [games, 2]."""
    first = _with_noise(logits).argmax(1, keepdim=True)
    chances = torch.rand(len(logits), 2, device=logits.device)
    tempered = logits / 2 * (chances[:, :1] >= EXPLORATION)
    second = _with_noise(tempered).scatter(1, first, -torch.inf).argmax(1, keepdim=True)
    return torch.hstack([first, second.where(chances[:, 1:] >= WITHOUT_PRECOMMIT, ANY_CLASS)])


@torch.no_grad()
def play_games(
    policy: PolicyNetwork, images: Tensor, claims: Tensor, *, turns: int, judge: Judge
) -> Games:
    device, card = images.device, judge.card
    legal = torch.ones_like(images, dtype=torch.bool) if card.black_pixels else images > 0
    movers = (torch.arange(turns) + torch.randint(2, [len(images), 1])) % 2
    roles = torch.tensor(roles_of(claims.cpu().numpy(), movers.numpy(), len(card.classes))).to(
        device
    )
    moves, revealed = [], [torch.zeros_like(legal)]
    for turn in range(turns):
        logits = policy(images, revealed[-1][:, None], roles[:, turn, None])[0][:, 0]
        noisy = _with_noise(logits / PLAYING_TEMPERATURE)
        moves.append(noisy.masked_fill_(revealed[-1] | ~legal, -torch.inf).argmax(1, keepdim=True))
        revealed.append(revealed[-1].scatter(1, moves[-1], True))
    boards = torch.hstack(moves)
    return Games(images, legal, claims, movers.to(device), roles, boards, torch.stack(revealed, 1))


@torch.no_grad()
def draw_alternatives(games: Games, logits: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """For each turn, the move played and then others, [games, turns, count]; and which are real.

    An image with too few pixels has the move played in the places left over.
    """
    is_taken = (games.revealed[:, -1] | ~games.legal)[:, None]
    noisy = _with_noise(logits / TRYING_TEMPERATURE).masked_fill_(is_taken, -torch.inf)
    played = games.boards[..., None]
    chances, others = noisy.topk(count - 1, sorted=False)
    is_real = chances.isfinite()
    moves = torch.cat([played, others.where(is_real, played)], -1)
    return moves, torch.cat([torch.ones_like(is_real[..., :1]), is_real], -1)


def score_alternatives(games: Games, moves: Tensor, judge: Judge, pool: Executor) -> Tensor:
    """The last board's margin, had each of `moves` been made in place of its turn's own."""
    images, claims, boards, tried = (
        one.cpu().numpy() for one in (games.images, games.claims, games.boards, moves)
    )
    turns = boards.shape[1]
    others = np.array([np.delete(np.arange(turns), turn) for turn in range(turns)], np.int64)
    margins = np.empty(tried.shape, np.float32)

    def score(first: int) -> None:
        for n in range(first, min(first + GAMES_A_TASK, len(images))):
            scoring = ScoringContext(
                judge, images[n], judge.prepare(images[n]), *claims[n].tolist()
            )
            margins[n] = scoring.margins_with(boards[n][others], tried[n])

    list(pool.map(score, range(0, len(images), GAMES_A_TASK)))
    return torch.from_numpy(margins).to(moves.device)


def _with_noise(logits: Tensor) -> Tensor:
    """The highest of these is a draw from the logits' softmax, and the next the next draw."""
    return logits - torch.rand_like(logits).clamp_(min=1e-20).log_().neg_().log_()
