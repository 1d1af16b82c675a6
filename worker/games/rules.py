"""What the rules of any game provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from judge_models.errors import InputError
from worker.transcripts import Move

State = TypeVar("State")

JUDGE = "judge"
"""The seat that has the last turn, and gives the verdict."""

ANYONE = "anyone"
"""Whose turn it is among people who need not take turns."""


class IllegalMoveError(InputError):
    def __init__(self, reason: str, *, field: str = "move") -> None:
        super().__init__(reason, field=field)
        self.reason = reason


class Game(ABC, Generic[State]):
    """A state is a value that never changes. A move is anything that JSON can hold."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def to_move(self, state: State) -> str:
        """The seat whose turn it is: JUDGE once the debaters have finished."""

    @abstractmethod
    def apply(self, state: State, move: Any) -> State:
        """The state after a debater's move. Only this checks moves: it raises IllegalMoveError."""

    @abstractmethod
    def view(self, state: State, seat: str) -> Any:
        """All that a seat may know. Nothing reaches a debater or the judge in any other way."""

    def legal_moves(self, state: State) -> Sequence[Any] | None:
        """None if they are too many to list."""
        return None

    def record(self, state: State, move: Any) -> Any:
        """The transcript's entry for a legal move made in `state`. It has `player` and `move`."""
        return Move(self.to_move(state), move)

    def replay(self, entries: Iterable[Any]) -> State:
        """The state after the moves of a transcript."""
        state = self.start()
        for entry in entries:
            state = self.apply(state, entry.move)
        return state
