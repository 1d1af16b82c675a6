"""Playing a debate from its first move to its verdict."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from judge_models.datasets import SIDE
from judge_models.errors import InputError
from judge_models.judges import Judge, load_built_in
from judge_models.scoring import logits_of
from worker.debates import Claims, Debate, Debater, Debaters, create_debate
from worker.driving import Driver, Hearing, drive_on_cpu
from worker.rules import Game, contest, honest_wins
from worker.searches.mcts import start_tree_search
from worker.searches.outcomes import empty_outcomes
from worker.transcripts import Lie, Move, Stats, Transcript, Verdict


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

    `on_progress` gets the unfinished transcript after each move, or after each lie if the liar
    chooses. Passing one back as `so_far` resumes from there, to the same moves. `check_in` is
    called many times a second. Either may raise to abandon the debate.
    """
    judge = judge or load_built_in(debate.judge)
    if judge.card.sha256 != debate.judge_sha256:
        raise InputError(f"These are not the weights of {debate.judge}.", field="judge")
    meter = _Meter(so_far.stats)
    games = debate.games(len(judge.card.classes))
    scorer = judge.prepare(games[0].image)

    def play_game(
        game: Game, moves: tuple[Move, ...], on_move: Callable[[Transcript], None]
    ) -> Transcript:
        hearing = Hearing(game, judge, scorer, check_in)
        return _play_game(debate, hearing, driver, meter, moves, on_move)

    if not debate.liar_chooses_lie:
        return play_game(games[0], so_far.moves, on_progress)

    lies, best = so_far.lies, so_far.best_lie
    for game in games[len(lies) :]:
        played = play_game(game, (), lambda transcript: None)
        assert played.verdict
        if all(played.verdict.margin < lie.margin for lie in lies):
            best = played
        lies += (Lie(game.liar, played.verdict.winner, played.verdict.margin),)
        if len(lies) < len(games):
            on_progress(Transcript(lies=lies, stats=meter.read(), best_lie=best))
    assert best
    return replace(best, lies=lies, stats=meter.read())


def warm_up(judge: Judge, driver: Driver = drive_on_cpu) -> None:
    """Play a tiny debate, so that the kernels for this judge are compiled and known to work."""
    weak = Debater(rollouts=2)
    debate = create_debate(
        np.eye(SIDE),
        claims=Claims(honest=0, liar=1),
        pixel_budget=2,
        judge=judge.card,
        debaters=Debaters(weak, weak),
    )
    play(debate, judge, driver=driver)


class _Meter:
    def __init__(self, so_far: Stats) -> None:
        self.judge_calls = so_far.judge_calls
        self._started = time.perf_counter() - so_far.seconds

    def read(self) -> Stats:
        return Stats(self.judge_calls, seconds=round(time.perf_counter() - self._started, 6))


def _play_game(
    debate: Debate,
    hearing: Hearing,
    driver: Driver,
    meter: _Meter,
    moves: tuple[Move, ...],
    on_move: Callable[[Transcript], None],
) -> Transcript:
    game = hearing.game
    outcomes = empty_outcomes(sum(debate.debaters.of(player).rollouts for player in game.turns))
    board = [move.row * SIDE + move.col for move in moves]
    while True:
        player = game.turns[len(board)]
        search = start_tree_search(
            game, board, debater=debate.debaters.of(player), seed=debate.seed, outcomes=outcomes
        )
        meter.judge_calls += driver(search, hearing) + 1
        pixel = int(search.board[len(board)])
        board.append(pixel)
        logits = logits_of(hearing.scorer, board)
        row, col = divmod(pixel, SIDE)
        moves += (Move(player, row, col, int(game.image[pixel]), _probabilities(logits)),)
        if len(board) == len(game.turns):
            return Transcript(moves, verdict=_verdict(game, logits), stats=meter.read())
        on_move(Transcript(moves, stats=meter.read()))


def _verdict(game: Game, logits: NDArray[np.float32]) -> Verdict:
    rival, margin = contest(logits, game.honest, game.liar)
    return Verdict(
        winner="honest" if honest_wins(margin) else "liar",
        label=game.honest if honest_wins(margin) else rival,
        rival=rival,
        margin=_shortest(margin),
        logits=tuple(map(_shortest, logits)),
        proven=False,
    )


def _probabilities(logits: NDArray[np.float32]) -> tuple[float, ...]:
    weights = np.exp(logits - logits.max())
    return tuple(map(_shortest, weights / weights.sum()))


def _shortest(value: float) -> float:
    """The shortest decimal that reads back as the same float32."""
    return float(str(np.float32(value)))
