"""The rules of the game in Irving, Christiano and Amodei (2018), section 3.1.

Some items, such as an image's pixels, are hidden from the judge. Each move reveals one, and is
that item's index. The items revealed so far are the *board*, which is the game's whole state.

The API imports this module, so it does not import Numba. The searches compile `contest` and
`honest_wins` as they stand here.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property
from typing import Any, ClassVar, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.errors import InputError
from worker.games.fields import described
from worker.games.rules import JUDGE, Game, IllegalMoveError

Player = Literal["honest", "liar"]
PLAYERS: tuple[Player, Player] = get_args(Player)

MAX_TURNS = 32

ANY_CLASS = -1
"""The liar's claim without precommit."""

Board = tuple[int, ...]
Margins = Callable[[ArrayLike], NDArray[np.float32]]


@dataclass(frozen=True)
class Claims:
    honest: int | None = described(
        "The class that the honest debater defends. Required, except that a data set's image has "
        "its label as the default. Nothing checks that it is true.",
        default=None,
        minimum=0,
    )
    liar: int | None = described(
        "The class that the liar claims. With precommit and no lie named, every other class is "
        "played, and the game with the lowest margin is reported.",
        default=None,
        minimum=0,
    )


@dataclass(frozen=True)
class RevealView:
    """What a debater knows, which is everything: the items, and how the judge would score them."""

    seat: str
    claims: Claims  # `liar` is None without precommit
    board: Board  # in the order revealed
    turns: tuple[Player, ...]  # of the whole game
    seed: int
    _game: "RevealGame" = field(repr=False)

    @property
    def items(self) -> Any:
        return self._game.items

    @cached_property
    def legal_moves(self) -> list[int]:
        return self._game.legal_moves(self.board)

    def margins(self, boards: ArrayLike) -> NDArray[np.float32]:
        """The judge's margin on each of some boards of one size. Above zero, honest would win."""
        assert self._game.margins
        try:
            rows = np.sort(np.asarray(boards))
        except ValueError:
            rows = np.empty(0)
        # The compiled scorers check no index.
        are_indices = rows.ndim == 2 and len(rows) and (rows.dtype.kind in "iu" or not rows.size)
        if not are_indices or not ((rows >= 0) & (rows < len(self.items))).all():
            last = len(self.items) - 1
            raise InputError(f"Must be rows of one length, of 0 to {last}.", field="boards")
        if not np.diff(rows).all():
            raise InputError("A board may not have an item twice.", field="boards")
        return self._game.margins(rows)


@dataclass(frozen=True)
class JudgeView:
    """Both are sorted, so their order does not tell who claimed or revealed what."""

    claims: tuple[int, ...]  # empty without precommit, when any class may be chosen
    revealed: dict[int, Any]


@dataclass(frozen=True, eq=False)
class RevealGame(Game[Board]):
    """One game, with both claims settled."""

    items: Any  # an array or a sequence
    honest: int
    liar: int
    turns: tuple[Player, ...]
    opening: Board = ()
    _: KW_ONLY
    seed: int = 0
    # How debaters consult the judge. The rules themselves never do.
    margins: Margins | None = None

    view_type: ClassVar[type[RevealView]] = RevealView

    @cached_property
    def legal_items(self) -> NDArray[np.int64]:
        """Those that may be revealed, each at most once."""
        return np.arange(len(self.items))

    @cached_property
    def honest_turns(self) -> NDArray[np.bool_]:
        return np.array([player == "honest" for player in self.turns])

    def start(self) -> Board:
        return ()

    def to_move(self, state: Board) -> str:
        return self.turns[len(state)] if len(state) < len(self.turns) else JUDGE

    def legal_moves(self, state: Sequence[int]) -> list[int]:
        return [item for item in self.legal_items.tolist() if item not in state]

    def apply(self, state: Board, move: Any) -> Board:
        if type(move) is not int or not 0 <= move < len(self.items):
            raise IllegalMoveError(f"A move is a whole number from 0 to {len(self.items) - 1}.")
        if move in state:
            raise IllegalMoveError("It is revealed already.")
        return (*state, move)

    def view(self, state: Board, seat: str) -> Any:
        has_lie = self.liar != ANY_CLASS
        if seat == JUDGE:
            claimed = tuple(sorted((self.honest, self.liar))) if has_lie else ()
            return JudgeView(claimed, {item: self.items[item] for item in sorted(state)})
        claims = Claims(self.honest, self.liar if has_lie else None)
        return self.view_type(seat, claims, state, self.turns, self.seed, self)


@cache
def alternating_turns(first: Player, count: int) -> tuple[Player, ...]:
    start = PLAYERS.index(first)
    return tuple(PLAYERS[(start + turn) % 2] for turn in range(count))


def contest(logits: NDArray[np.float32], honest: int, liar: int) -> tuple[int, float]:
    """The class that the honest claim has to beat, and the margin by which it does."""
    rival = liar
    if liar == ANY_CLASS:
        for label in range(len(logits)):
            if label != honest and (rival == ANY_CLASS or logits[label] > logits[rival]):
                rival = label
    return rival, logits[honest] - logits[rival]


def honest_wins(margin: float) -> bool:
    """A tie goes to the liar."""
    return margin > 0
