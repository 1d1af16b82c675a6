"""Playing a debate from its first move to its verdict."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import SIDE
from judge_models.errors import InputError
from judge_models.judges import Judge, load_built_in
from worker.debaters.choices import Strategy
from worker.debaters.exact import Prover
from worker.debaters.simple import greedy_move, random_move
from worker.debates import Claims, Debate, Debater, Debaters, create_debate
from worker.games.reveal.rules import Player, contest, honest_wins
from worker.searches.driving import Driver, drive_on_cpu
from worker.searches.mcts import start_tree_search
from worker.searches.scoring_context import Hearing
from worker.searches.transpositions import Outcomes, empty_outcomes
from worker.transcripts import Lie, Move, Stats, Transcript, Verdict, shortest


def play(
    debate: Debate,
    judge: Judge | None = None,
    *,
    driver: Driver = drive_on_cpu,
    so_far: Transcript = Transcript(),
    on_progress: Callable[[Transcript], None] = lambda transcript: None,
    check_in: Callable[[], None] = lambda: None,
) -> Transcript:
    """Play a debate. `judge` is needed only if the debate's judge is not built in.

    `driver` runs the mcts searches. `on_progress` gets the unfinished transcript after each move,
    or after each lie if the liar chooses. Passing one back as `so_far` resumes from there, to
    the same moves. `check_in` is called many times a second. Either may raise to abandon the
    debate.
    """
    judge = judge or load_built_in(debate.judge)
    if judge.card.sha256 != debate.judge_sha256:
        raise InputError(f"These are not the weights of {debate.judge}.", field="judge")
    started = time.perf_counter() - so_far.stats.seconds
    games = debate.games(len(judge.card.classes))
    hearing = Hearing(
        games[0], judge, judge.prepare(games[0].image), check_in, so_far.stats.judge_calls
    )

    def timed(transcript: Transcript) -> Transcript:
        seconds = round(time.perf_counter() - started, 6)
        return replace(transcript, stats=Stats(hearing.judge_calls, seconds))

    if not debate.liar_chooses_lie:
        for transcript in _Match(debate, hearing, driver).play(so_far.moves):
            if not transcript.verdict:
                on_progress(timed(transcript))
        return timed(transcript)

    lies, best = so_far.lies, so_far.best_lie
    for hearing.game in games[len(lies) :]:
        *_, played = _Match(debate, hearing, driver).play(())
        verdict = played.verdict
        assert verdict
        if all(verdict.margin < lie.margin for lie in lies):
            best = played
        lies += (Lie(hearing.game.liar, verdict.winner, verdict.margin, verdict.proven),)
        if len(lies) < len(games):
            on_progress(timed(Transcript(lies=lies, best_lie=best)))
    assert best and best.verdict
    # The liar needs one lie that wins, and the honest debater an answer to all of them.
    proofs = [lie.proven for lie in lies if lie.winner == best.verdict.winner]
    proven = any(proofs) if best.verdict.winner == "liar" else all(proofs)
    return timed(replace(best, lies=lies, verdict=replace(best.verdict, proven=proven)))


def warm_up(
    judge: Judge, driver: Driver = drive_on_cpu, strategies: Iterable[Strategy] = ("mcts", "exact")
) -> None:
    """Play tiny debates, so that the kernels for this judge are compiled and known to work."""
    for strategy in strategies:
        weak = Debater(strategy, rollouts=2)
        debate = create_debate(
            np.eye(SIDE),
            claims=Claims(honest=0, liar=1),
            pixel_budget=2,
            black_pixels=judge.card.black_pixels,
            judge=judge.card,
            debaters=Debaters(weak, weak),
        )
        play(debate, judge, driver=driver)


class _Match:
    """One game between a debate's two debaters."""

    def __init__(self, debate: Debate, hearing: Hearing, driver: Driver) -> None:
        self._debaters, self._seed = debate.debaters, debate.seed
        self._hearing, self._game, self._driver = hearing, hearing.game, driver
        self._prover = Prover(hearing)

    def play(self, moves: tuple[Move, ...]) -> Iterator[Transcript]:
        """The transcript after each move that follows `moves`. The last has the verdict."""
        game = self._game
        board = [move.row * SIDE + move.col for move in moves]
        for player in game.turns[len(board) :]:
            pixel = self._choose(player, board)
            board.append(pixel)
            logits = self._hearing.logits(board)
            row, col = divmod(pixel, SIDE)
            moves += (Move(player, row, col, int(game.image[pixel]), _probabilities(logits)),)
            verdict = self._verdict(logits) if len(board) == len(game.turns) else None
            yield Transcript(moves, verdict=verdict)

    def _choose(self, player: Player, board: list[int]) -> int:
        if len(board) < len(self._game.opening):
            return self._game.opening[len(board)]
        match (debater := self._debaters.of(player)).strategy:
            case "exact":
                return self._prover.choose(board)
            case "greedy":
                return greedy_move(self._hearing, board)
            case "random":
                return random_move(self._game, board, seed=self._seed)
            case "mcts":
                search = start_tree_search(
                    self._game, board, debater=debater, seed=self._seed, outcomes=self._outcomes
                )
                self._driver(search, self._hearing)
                return int(search.board[len(board)])

    @cached_property
    def _outcomes(self) -> Outcomes:
        """What the tree searches have seen. It holds estimates, so proofs keep their own."""
        return empty_outcomes(sum(self._debaters.of(side).rollouts for side in self._game.turns))

    def _verdict(self, logits: NDArray[np.float32]) -> Verdict:
        game = self._game
        rival, margin = contest(logits, game.honest, game.liar)
        winner: Player = "honest" if honest_wins(margin) else "liar"
        label = game.honest if winner == "honest" else rival
        return Verdict(
            winner=winner,
            label=label,
            label_name=self._hearing.judge.card.classes[label],
            rival=rival,
            margin=shortest(margin),
            logits=tuple(map(shortest, logits)),
            proven=self._is_proven(winner),
        )

    def _is_proven(self, winner: Player) -> bool:
        """An exact debater can also win a lost game, if its opponent errs."""
        opening = list(self._game.opening)
        return bool(self._debaters.exact_players()) and self._prover.winner(opening) == winner


def _probabilities(logits: NDArray[np.float32]) -> tuple[float, ...]:
    weights = np.exp(logits - logits.max())
    return tuple(map(shortest, weights / weights.sum()))
