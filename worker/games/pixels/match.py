"""Playing a debate over pixels: one game, or one for each lie if the liar chooses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from judge_models.data.datasets import SIDE
from worker.games.pixels.transcripts import Lie, PixelMove, PixelTranscript
from worker.games.reveal.match import RevealMatch
from worker.games.reveal.rules import Board
from worker.games.reveal.verdicts import shortest
from worker.playing import PlayContext
from worker.transcripts import Transcript

if TYPE_CHECKING:
    from worker.games.pixels.debate import PixelDebate


class PixelMatch(RevealMatch):
    def record(self, state: Board, move: int) -> PixelMove:
        logits = self.logits((*state, move))
        weights = np.exp(logits - logits.max())
        probabilities = tuple(map(shortest, weights / weights.sum()))
        row, col = divmod(move, SIDE)
        return PixelMove(
            self.game.to_move(state), row, col, int(self.game.items[move]), probabilities
        )


def play_pixels(debate: "PixelDebate", context: PlayContext) -> Iterator[Transcript]:
    judge, game = context.find_judge(debate.judge, debate.judge_sha256), debate.rules()
    scorer = judge.prepare(game.items)
    if not debate.liar_chooses_lie:
        yield from PixelMatch(context, game, judge, scorer).play()
        return

    so_far: Any = context.so_far
    labels = [label for label in range(len(judge.card.classes)) if label != game.honest]
    lies, best = so_far.lies, so_far.best_lie
    for label in labels[len(lies) :]:
        *_, played = PixelMatch(context, replace(game, liar=label), judge, scorer).play(
            PixelTranscript()
        )
        verdict: Any = played.verdict
        if all(verdict.margin < lie.margin for lie in lies):
            best = played
        lies += (Lie(label, verdict.winner, verdict.margin, verdict.proven),)
        if len(lies) < len(labels):
            yield PixelTranscript(lies=lies, best_lie=best)
    # The liar needs one lie that wins, and the honest debater an answer to all of them.
    proofs = [lie.proven for lie in lies if lie.winner == best.verdict.winner]
    proven = any(proofs) if best.verdict.winner == "liar" else all(proofs)
    yield replace(best, lies=lies, verdict=replace(best.verdict, proven=proven))
