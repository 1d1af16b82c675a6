"""The order of play, as a request gives it: who is first, or every turn."""

from typing import Any

from judge_models.errors import InputError
from worker.games.fields import described
from worker.games.reveal.rules import MAX_TURNS, PLAYERS, Player, alternating_turns


def first_field() -> Any:
    return described('Who moves first. The default is `"liar"`.', default=None, enum=PLAYERS)


def turns_field(length: str) -> Any:
    """`length` names the field that says how long the game is."""
    return described(
        f"In place of `first` and `{length}`: who moves at each turn.",
        default=None,
        replaces=("first", length),
        items={"type": "string", "enum": list(PLAYERS)},
        minItems=1,
        maxItems=MAX_TURNS,
    )


def order_of_play(
    turns: Any, first: str | None, count: int | None, usual_count: int, length: str
) -> tuple[Player, ...]:
    """`count` is the number of turns that the field `length` asks for, if it was given."""
    if turns is None:
        return alternating_turns("honest" if first == "honest" else "liar", count or usual_count)
    if not turns or any(turn not in PLAYERS for turn in turns):
        problem = f"Must list honest or liar for each of 1 to {MAX_TURNS} turns."
    elif count not in (None, len(turns)) or first not in (None, turns[0]):
        problem = f"Disagrees with {length} or first. Send it in their place."
    else:
        return tuple(turns)
    raise InputError(problem, field="turns")
