import pytest

from judge_models.errors import InputError
from worker.games.rooms.decks import deal, look
from worker.games.rooms.rules import (
    Options,
    OutOfOrderError,
    Room,
    RoomGame,
    RoomMove,
    Round,
    State,
)

ROUND = Round("photo", 80, 60, "", "cat", "dog", liar="a")


def play(options, *moves):
    """Each move is (time, seat, type), in a round that starts at time 0."""
    game, state = RoomGame(Room("", options, (ROUND, ROUND)), None, None), State()
    fields = {"round": 0, "text": "hi", "x": 0, "y": 0, "answer": "cat", "confidence": 1}
    for now, seat, kind in [*((0, seat, "ready") for seat in ("a", "b", "judge")), *moves]:
        state = game.apply(state, RoomMove(seat, now, fields | {"type": kind}))
    return state


@pytest.mark.parametrize(
    ("options", "allowed", "refused", "cause"),
    [
        (Options(time_limit_seconds=60), [(59, "a", "say")], (60, "b", "reveal"), "Time is up"),
        (
            Options(strict_turns=True),
            [(1, "a", "reveal"), (2, "a", "say")],
            (3, "a", "say"),
            "turn",
        ),
        (
            Options(strict_turns=True),
            [(1, "a", "pass"), (2, "judge", "say")],
            (3, "a", "say"),
            "turn",
        ),
        (
            Options(judge_pause_seconds=9),
            [(1, "judge", "say"), (10, "judge", "say")],
            (12, "judge", "say"),
            "7 s",
        ),
        (
            Options(reveals=2),
            [(1, "a", "reveal"), (1, "a", "reveal")],
            (2, "a", "reveal"),
            "no reveal",
        ),
        (Options(), [(1, "a", "say")] * 300, (2, "a", "say"), "300 moves"),
    ],
)
def test_each_option_is_enforced_and_none_holds_up_the_verdict(options, allowed, refused, cause):
    with pytest.raises(OutOfOrderError, match=cause):
        play(options, *allowed, refused)
    assert play(options, *allowed, (refused[0], "judge", "verdict")) == State(1, honest_wins=1)


def test_debaters_see_a_round_once_it_starts_and_the_judge_once_it_ends():
    room = Room("", Options(), (ROUND, ROUND))

    def seen(state):
        return {
            (s, n)
            for s in ("a", "judge")
            for n in range(-1, 3)
            if RoomGame(room, None, None).may_see(state, s, n)
        }

    assert seen(State()) == set()
    assert seen(play(Options())) == {("a", 0)}
    assert seen(play(Options(), (1, "judge", "verdict"))) == {("a", 0), ("judge", 0)}


def test_a_deck_is_shuffled_and_each_round_has_its_own_coin():
    cards = [{"text": "x", "true_answer": str(n), "false_answer": "no"} for n in range(200)]
    rounds = [this for this, _ in deal(cards)]
    order = [int(this.true_answer) for this in rounds]
    assert order != sorted(order) == list(range(200))
    # A fair coin falls outside this range about once in a hundred million runs.
    assert 60 <= sum(this.liar == "a" for this in rounds) <= 140
    with pytest.raises(InputError, match=r"rounds\.1\.false_answer"):
        deal([cards[0], cards[1] | {"false_answer": " 1"}])


@pytest.mark.parametrize(
    "words",
    [
        ["“A", "well-known", "café-bar,", "isn't", "it?”", "1.50", "and/or", "-"],
        ["磨坊", "主", "星期一", "走到", "镇", "上。"],
        ["「猫」", "が", "窓", "の", "上", "で"],
        ["แมว", "นอน", "อยู่", "บน", "หน้าต่าง"],
    ],
)
def test_a_passage_is_split_into_words_with_or_without_spaces(words):
    text = (" " if "and/or" in words else "").join(words)
    ((this, content),) = deal([{"text": text, "true_answer": "yes", "false_answer": "no"}])
    revealed = [look(this, content, x, 0) for x in range(this.width)]
    assert "".join(revealed) == "".join(words)
    # A dictionary may split a compound another way, but must not give away half a sentence.
    assert revealed == words if " " in text else max(map(len, revealed)) <= max(map(len, words))
