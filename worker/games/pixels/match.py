"""Playing a debate over pixels: one game, or one for each lie if the liar chooses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from judge_models.data.datasets import SIDE
from judge_models.judges import Judge
from judge_models.scoring.scorers import Floats, Scorer
from worker.games.pixels.transcripts import Lie, PixelMove, PixelTranscript
from worker.games.pixels.verdicts import PixelVerdict, shortest
from worker.games.reveal.match import RevealMatch
from worker.games.reveal.rules import Board, JudgeView, RevealGame, contest, honest_wins
from worker.playing import PlayContext
from worker.searches.scoring_context import ScoringContext
from worker.transcripts import Transcript

if TYPE_CHECKING:
    from worker.games.pixels.debate import PixelDebate


class PixelMatch(RevealMatch):
    def __init__(self, context: PlayContext, game: RevealGame, judge: Judge, scorer: Scorer):
        self._classes = judge.card.classes
        self._scoring = ScoringContext(
            judge,
            game.items,
            scorer,
            game.honest,
            game.liar,
            context.check_cancelled,
            context.stats,
        )
        self._last_scored: tuple[Board, Floats] | None = None
        super().__init__(context, game, self._scoring, more_strategies={})

    def give_verdict(self, view: JudgeView) -> PixelVerdict:
        game, logits = self.game, self._logits(tuple(view.revealed))
        rival, margin = contest(logits, game.honest, game.liar)
        winner, label = ("honest", game.honest) if honest_wins(margin) else ("liar", rival)
        return PixelVerdict(
            winner=winner,
            label=label,
            label_name=self._classes[label],
            rival=rival,
            margin=shortest(margin),
            logits=tuple(map(shortest, logits)),
            proven=self.is_proven(margin),
        )

    def record(self, state: Board, move: int) -> PixelMove:
        logits = self._logits((*state, move))
        weights = np.exp(logits - logits.max())
        probabilities = tuple(map(shortest, weights / weights.sum()))
        row, col = divmod(move, SIDE)
        return PixelMove(
            self.game.to_move(state), row, col, int(self.game.items[move]), probabilities
        )

    def _logits(self, board: Board) -> Floats:
        """A transcript shows the final board twice, in its last move and in its verdict."""
        board = tuple(sorted(board))
        if not self._last_scored or self._last_scored[0] != board:
            self._last_scored = board, self._scoring.logits(board)
        return self._last_scored[1]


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
