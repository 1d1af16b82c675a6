"""The one loop that plays every game, from its first move to its verdict."""

import reprlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

from judge_models.errors import InputError
from judge_models.language import models
from worker import plug_ins
from worker.debaters.choices import PERSON, OwnDebater, Strategy
from worker.games.debate import Debate
from worker.games.fields import plain
from worker.games.rules import JUDGE, Game, IllegalMoveError
from worker.language.reply_logs import ReplyLog
from worker.transcripts import Transcript, Verdict

if TYPE_CHECKING:
    from judge_models.judges import Judge, Loaded
    from worker.searches.driving import Driver


class NetworkFinder(Protocol):
    def __call__(self, loader: "type[Loaded]", name: str, sha256: str, /) -> "Loaded":
        """Load a judge or a trained debater, given its name and its file's hash."""


ModelFinder = Callable[[str], models.LanguageModel]


@dataclass(frozen=True)
class PlayContext:
    """What a debate is played with. See `play`."""

    debate: Debate
    so_far: Transcript
    find_network: NetworkFinder
    find_model: ModelFinder
    replies: ReplyLog
    driver: "Driver | None"
    check_cancelled: Callable[[], None]
    # The transcript's stats, by name. A game adds to them as it works.
    stats: dict[str, Any]


def play(
    debate: Debate,
    judge: "Judge | None" = None,
    *,
    find_network: NetworkFinder | None = None,
    find_model: ModelFinder = models.find_model,
    replies: ReplyLog | None = None,
    driver: "Driver | None" = None,
    so_far: Transcript | None = None,
    on_progress: Callable[[Any], None] = lambda transcript: None,
    check_cancelled: Callable[[], None] = lambda: None,
) -> Any:
    """Play a debate to its verdict, or to a person's turn. Returns its game's `Transcript`.

    `judge` is needed only if the debate was made with a loaded one. `driver` runs the
    mcts searches, by default on this core. `on_progress` gets the unfinished transcript after each
    move, or after each lie if the liar chooses. Passing one back as `so_far` resumes from there,
    to the same moves. `check_cancelled` is called many times a second. Either may raise to abandon
    the debate. `replies` keeps what language models answer, so that a debate that resumes with it
    asks nothing twice.
    """
    so_far = so_far or debate.transcript_type()
    started, stats = time.perf_counter() - so_far.stats.seconds, asdict(so_far.stats)
    context = PlayContext(
        debate,
        so_far,
        find_network or _finder_of(judge),
        find_model,
        replies or ReplyLog(),
        driver,
        check_cancelled,
        stats,
    )
    for transcript in debate.play(context):
        stats["seconds"] = round(time.perf_counter() - started, 6)
        transcript = replace(transcript, stats=type(so_far.stats)(**stats))
        if transcript.verdict or transcript.to_move:
            break
        on_progress(transcript)
    return transcript


class Match:
    """One game, with someone in each seat.

    `strategies` has the game's own debaters, by name. `judge` turns the judge's view into the
    verdict, unless a subclass has its own `decide`. `opening` has moves that are made for the
    debaters, whoever they are.
    """

    def __init__(
        self,
        context: PlayContext,
        game: Game[Any],
        *,
        strategies: Mapping[str, Strategy],
        judge: Callable[[Any], Verdict] | None = None,
        opening: Sequence[Any] = (),
    ) -> None:
        self.context, self.game = context, game
        self._strategies, self._judge, self._opening = strategies, judge, opening

    def play(self, so_far: Transcript | None = None) -> Iterator[Transcript]:
        """The transcript after each move. The last has the verdict, or waits for a person."""
        game, transcript = self.game, so_far or self.context.so_far
        state = game.replay(transcript.moves)
        while (seat := game.to_move(state)) != JUDGE:
            self.context.check_cancelled()
            debater = self.context.debate.debaters[seat]
            if len(transcript.moves) < len(self._opening):
                move = self._opening[len(transcript.moves)]
            elif debater.strategy != PERSON:
                move = self.ask(state, seat)
            elif (move := transcript.given_move) is None:
                yield replace(transcript, to_move=seat)
                return
            try:
                after = game.apply(state, move)
            except IllegalMoveError as error:
                raise InputError(
                    f"{debater.strategy} made the illegal move {reprlib.repr(move)} as move "
                    f"{len(transcript.moves) + 1}. {error.reason}",
                    field=f"debaters.{seat}",
                ) from None
            moves = (*transcript.moves, self.record(state, move))
            state, transcript = after, replace(transcript, moves=moves, given_move=None)
            if game.to_move(state) != JUDGE:
                yield transcript
        yield replace(transcript, verdict=self.decide(state))

    def ask(self, state: Any, seat: str) -> Any:
        """The move of the program in a seat."""
        strategy = self._strategy_of(self.context.debate.debaters[seat])
        return plain(strategy(self.game.view(state, seat)))

    def decide(self, state: Any) -> Verdict:
        assert self._judge
        return self._judge(self.game.view(state, JUDGE))

    def record(self, state: Any, move: Any) -> Any:
        """A subclass can add to the entry what the rules alone do not know."""
        return self.game.record(state, move)

    def _strategy_of(self, debater: Any) -> Strategy:
        if isinstance(debater, OwnDebater):
            return debater.function
        if debater.strategy in self._strategies:
            return self._strategies[debater.strategy]
        plug_in: Strategy = plug_ins.installed(plug_ins.DEBATERS)[debater.strategy].load()
        return plug_in


def _finder_of(judge: "Judge | None") -> NetworkFinder:
    def find_network(loader: Any, name: str, sha256: str) -> Any:
        from judge_models.judges import load_network

        found = judge if judge and judge.card.sha256 == sha256 else load_network(loader, name)
        if found.card.sha256 != sha256:
            raise InputError(f"These are not the weights of {name}.", field=loader.kind.field)
        return found

    return find_network
