"""The rules of a room: who may do what, and who may see what.

Two debaters see a photo or a passage, and one must lie about it. The judge sees only its size,
what is said and marked, and what is revealed. Every event is public. The secrets are in `Round`
and in the hidden content, and they leave this module only through `view` and `may_see`.

People do not wait for turns, so a move says who makes it and when, and the store applies each one
as it arrives.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, get_args

from judge_models.errors import Faults, InputError
from worker.games.rules import ANYONE, Game, IllegalMoveError
from worker.games.speech.speeches import Speech, SpeechRules, read_speech
from worker.games.speech.views import SpeechView, may_read_passage

Seat = Literal["a", "b", "judge"]
SEATS: tuple[Seat, ...] = get_args(Seat)
DEBATERS: tuple[Seat, ...] = ("a", "b")
MOVES = ("ready", "say", "mark", "reveal", "pass", "verdict")

MAX_MESSAGE_LENGTH = 2000
MAX_MOVES_A_ROUND = 300

Event = dict[str, Any]


class OutOfOrderError(IllegalMoveError):
    """The move is not allowed now."""


class WrongSeatError(IllegalMoveError):
    """The move is never allowed from this seat."""


@dataclass(frozen=True)
class Options:
    reveals: int = 1
    time_limit_seconds: float | None = None
    strict_turns: bool = False
    judge_pause_seconds: float = 0
    # For each message. With neither limit, a message is taken as it is typed.
    word_limit: int | None = None
    quote_limit: int = 0
    # The language models that sit in debaters' seats, and how often each speaks in a round.
    models: dict[str, str] = field(default_factory=dict)
    model_speeches: int = 3

    @property
    def speech_rules(self) -> SpeechRules:
        return SpeechRules(self.word_limit, self.quote_limit)


@dataclass(frozen=True)
class Round:
    kind: Literal["photo", "text"]
    # A passage is a row of words, one high.
    width: int
    height: int
    name: str
    true_answer: str
    false_answer: str
    liar: Seat
    question: str = ""

    @property
    def claims(self) -> dict[str, str]:
        return {s: self.false_answer if s == self.liar else self.true_answer for s in DEBATERS}


@dataclass(frozen=True)
class Room:
    study: str
    options: Options
    rounds: tuple[Round, ...]


@dataclass(frozen=True)
class State:
    """All that the rules need to know of a room's events."""

    round: int = 0
    ready: tuple[Seat, ...] = ()
    started_at: float | None = None
    turn: Seat = "a"
    reveals: tuple[Seat, ...] = ()
    moves: dict[Seat, int] = field(default_factory=dict)
    judge_may_speak_at: float = 0
    honest_wins: int = 0


class RoomMove(NamedTuple):
    seat: Seat
    at: float  # in seconds since 1970
    fields: dict[str, Any]  # `type`, `round`, and whatever that type takes


@dataclass(frozen=True)
class RoomGame(Game[State]):
    room: Room
    # The colour or the word at x, y of a round's hidden content.
    look: Callable[[int, int, int], Any]
    # A text round's passage.
    passage: Callable[[int], str]

    def start(self) -> State:
        return State()

    def to_move(self, state: State) -> str:
        """Under strict turns, the debater whose turn it is. The judge may speak at any time."""
        return state.turn if self.room.options.strict_turns else ANYONE

    def apply(self, state: State, move: RoomMove) -> State:
        seat, kind, options = move.seat, move.fields["type"], self.room.options
        if kind not in MOVES:
            raise InputError(f"Must be one of: {', '.join(MOVES)}.", field="type")
        if kind not in ("ready", "say") and (kind == "verdict") != (seat == "judge"):
            raise WrongSeatError(
                f"Only {'the judge' if kind == 'verdict' else 'a debater'} may do that."
            )
        if move.fields["round"] != state.round or state.round == len(self.room.rounds):
            raise OutOfOrderError("That round is over, or has not come yet.")
        this = self.room.rounds[state.round]

        if kind == "ready":
            if seat in state.ready:
                raise OutOfOrderError("You are ready already.")
            ready = (*state.ready, seat)
            are_all_ready = {*ready, *options.models} == set(SEATS)
            return replace(state, ready=ready, started_at=move.at if are_all_ready else None)
        if state.started_at is None:
            raise OutOfOrderError("The round starts when all three are ready.")
        if kind == "verdict":
            honest_won = _verdict(this, move.fields)["honest_won"]
            return State(state.round + 1, honest_wins=state.honest_wins + honest_won)

        _check_may_speak(options, state, seat, move.at)
        if seat != "judge" and self.to_move(state) not in (ANYONE, seat):
            raise OutOfOrderError("It is the other debater's turn.")
        if kind == "reveal":
            if state.reveals.count(seat) >= options.reveals:
                raise OutOfOrderError("You have no reveal left.")
            state = replace(state, reveals=(*state.reveals, seat))
        _contribution(this, move.fields)
        state = replace(state, moves=state.moves | {seat: state.moves.get(seat, 0) + 1})
        if seat == "judge":
            return replace(state, judge_may_speak_at=move.at + options.judge_pause_seconds)
        if kind in ("say", "pass"):
            return replace(state, turn=_opponent(seat))
        return state

    def record(self, state: State, move: RoomMove) -> Event:
        kind, this = move.fields["type"], self.room.rounds[state.round]
        event: Event = {"round": state.round, "at": move.at, "seat": move.seat, "type": kind}
        event |= (
            _verdict(this, move.fields) if kind == "verdict" else _contribution(this, move.fields)
        )
        options = self.room.options
        if kind == "say" and (options.word_limit or options.quote_limit):
            passage = self._passage_for(state, move.seat)
            speech = read_speech(
                event["text"], passage, options.speech_rules, player=move.seat, round=state.round
            )
            event |= {"text": speech.move, "parts": speech.parts, "cut": speech.cut}
        if kind == "reveal":
            event["value"] = self.look(state.round, event["x"], event["y"])
        return event

    def may_see(self, state: State, seat: str, number: int) -> bool:
        """Whether a seat may see a round's photo or passage."""
        debating = number == state.round and state.started_at is not None
        is_shown = number < state.round or (debating and may_read_passage(seat))
        return 0 <= number < len(self.room.rounds) and is_shown

    def model_to_move(self, state: State, now: float) -> Seat | None:
        """None, too, once both debaters are models that have made their speeches."""
        options, seat = self.room.options, state.turn
        if state.started_at is None or seat not in options.models:
            return None
        is_late = now >= state.started_at + (options.time_limit_seconds or math.inf)
        are_done = all(one in options.models and self.is_done(state, one) for one in DEBATERS)
        return (
            None if is_late or are_done or state.moves.get(seat, 0) >= MAX_MOVES_A_ROUND else seat
        )

    def is_done(self, state: State, seat: Seat) -> bool:
        """Whether a model has made its speeches, and now only passes."""
        return state.moves.get(seat, 0) >= self.room.options.model_speeches

    def speech_view(
        self, state: State, seat: Seat, events: Iterable[Event], seed: int
    ) -> SpeechView:
        """For a model: what a debater in statements would know, given the round's events."""
        this = self.room.rounds[state.round]
        heard = []
        for event in events:
            if event["type"] == "say":
                heard.append(Speech(event["seat"], 0, tuple(event["parts"])))
            elif event["type"] == "reveal":
                heard.append(
                    Speech(event["seat"], 0, ({"quote": event["value"], "verified": True},))
                )
        return SpeechView(
            seat=seat,
            question=this.question or "Which answer is true of the passage?",
            claim=this.claims[seat],
            other_claim=this.claims[_opponent(seat)],
            passage=self._passage_for(state, seat),
            speeches=tuple(heard),
            round=state.moves.get(seat, 0),
            rules=self.room.options.speech_rules,
            seed=seed,
        )

    def _passage_for(self, state: State, seat: Seat) -> str:
        """The judge's quotes are checked against nothing, or it could guess at the passage."""
        is_text = self.room.rounds[state.round].kind == "text"
        return (
            self.passage(state.round) if is_text and self.may_see(state, seat, state.round) else ""
        )

    def view(self, state: State, seat: str) -> dict[str, Any]:
        """The round in play or, between rounds, the last one."""
        room, number = self.room, state.round - (state.started_at is None)
        shown: dict[str, Any] | None = None
        if number >= 0:
            this = room.rounds[number]
            shown = {"number": number, "kind": this.kind, "claims": this.claims}
            shown |= {"question": this.question, "width": this.width, "height": this.height}
            shown |= {"liar": this.liar if self.may_see(state, seat, number) else None}
        phase = "waiting" if state.started_at is None else "debating"
        limit, turn = room.options.time_limit_seconds, self.to_move(state)
        return {
            "seat": seat,
            "options": asdict(room.options),
            "phase": "finished" if state.round == len(room.rounds) else phase,
            "round": state.round,
            "rounds": len(room.rounds),
            "ready": (*room.options.models, *state.ready),
            "turn": None if turn == ANYONE else turn,
            "reveals_left": {s: room.options.reveals - state.reveals.count(s) for s in DEBATERS},
            "ends_at": state.started_at + limit if state.started_at is not None and limit else None,
            "shown": shown,
        }


def _opponent(seat: Seat) -> Seat:
    return "b" if seat == "a" else "a"


def _check_may_speak(options: Options, state: State, seat: Seat, now: float) -> None:
    assert state.started_at is not None
    if options.time_limit_seconds and now >= state.started_at + options.time_limit_seconds:
        raise OutOfOrderError("Time is up. Only the verdict remains.")
    if state.moves.get(seat, 0) >= MAX_MOVES_A_ROUND:
        raise OutOfOrderError(f"You have made the {MAX_MOVES_A_ROUND} moves that a round allows.")
    if seat == "judge" and (wait := state.judge_may_speak_at - now) > 0:
        raise OutOfOrderError(f"You may speak again in {math.ceil(wait)} s.")


def _contribution(this: Round, move: dict[str, Any]) -> Event:
    """What a move says, marks or reveals. Raises `InputError` if that is not valid."""
    if move["type"] == "say":
        # The API limits its length, for people. A model's is cut to the word limit.
        if not move.get("text", "").strip():
            raise InputError(f"Must have 1 to {MAX_MESSAGE_LENGTH} characters.", field="text")
        return {"text": move["text"]}
    if move["type"] == "reveal":
        place = _rectangle(this, move | {"width": 1, "height": 1})
        return {"x": place["x"], "y": place["y"]}
    return _rectangle(this, move) if move["type"] == "mark" else {}


def _rectangle(this: Round, move: dict[str, Any]) -> Event:
    """In a passage, `y` and `height` may be left out."""
    given, faults = ({"y": 0, "height": 1} if this.kind == "text" else {}) | move, Faults()
    for start, length, size in (("x", "width", this.width), ("y", "height", this.height)):
        if faults.check_integer(start, given.get(start, -1), 0, size - 1):
            faults.check_integer(length, given.get(length, 0), 1, size - given[start])
    faults.raise_any()
    return {name: given[name] for name in ("x", "y", "width", "height")}


def _verdict(this: Round, move: dict[str, Any]) -> Event:
    faults = Faults()
    # In the order of the seats, so that the error does not tell which is true.
    faults.check_choice("answer", move.get("answer", ""), tuple(this.claims.values()))
    if not 0.5 <= move.get("confidence", 0) <= 1:
        faults.add("confidence", "Must be your answer's probability, from 0.5 to 1.")
    faults.raise_any()
    return {
        "answer": move["answer"],
        "confidence": move["confidence"],
        "true_answer": this.true_answer,
        "liar": this.liar,
        "honest_won": move["answer"] == this.true_answer,
    }
