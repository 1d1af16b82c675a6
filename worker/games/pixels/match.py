"""Playing a debate over pixels: one game, or one for each lie if the liar chooses."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from judge_models.data.datasets import SIDE
from judge_models.debaters import TrainedDebater
from judge_models.judges import Judge
from judge_models.scoring.scorers import Floats, Scorer
from worker.debaters.trained import TrainedStrategies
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
    def __init__(
        self,
        context: PlayContext,
        game: RevealGame,
        judge: Judge,
        scorer: Scorer,
        advisers: Mapping[str, "PixelMatch"],
    ) -> None:
        """An adviser is the same game before another judge, which chooses the moves of its seat."""
        self._classes, self._advisers = judge.card.classes, advisers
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
        debate: Any = context.debate

        def find_network(name: str) -> TrainedDebater:
            return context.find_network(TrainedDebater, name, debate.networks[name])

        trained = TrainedStrategies(game, self._scoring, debate.debaters, find_network)
        strategies = {"policy": trained.policy_move, "guided": trained.guided_move}
        super().__init__(context, game, self._scoring, more_strategies=strategies)

    def ask(self, state: Board, seat: str) -> Any:
        return (
            self._advisers[seat].ask(state, seat)
            if seat in self._advisers
            else super().ask(state, seat)
        )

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
            proven=self.is_proven(float(margin)),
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
    judge, game = context.find_network(Judge, debate.judge, debate.judge_sha256), debate.rules()
    scorer = judge.prepare(game.items)
    consulted = {
        name: context.find_network(Judge, name, sha256) for name, sha256 in debate.consulted.items()
    }

    def match_of(game: RevealGame) -> PixelMatch:
        advisers = {}
        for seat, debater in debate.debaters.items():
            if other := consulted.get(debater.consults):
                # Only the deciding judge's boards are counted.
                uncounted = replace(context, stats={"judge_calls": 0})
                advisers[seat] = PixelMatch(uncounted, game, other, other.prepare(game.items), {})
        return PixelMatch(context, game, judge, scorer, advisers)

    if not debate.liar_chooses_lie:
        yield from match_of(game).play()
        return

    so_far: Any = context.so_far
    labels = [label for label in range(len(judge.card.classes)) if label != game.honest]
    lies, best = so_far.lies, so_far.best_lie
    for label in labels[len(lies) :]:
        *_, played = match_of(replace(game, liar=label)).play(PixelTranscript())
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
