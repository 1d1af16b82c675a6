import random
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from worker.games.bisection import automaton_runs
from worker.games.bisection.automaton_runs import AutomatonRun

rules = st.integers(0, 255)
WIDTHS = [1, 2, 3, 8, 31, 32, 33, 63, 64, 65, 127, 128, 129, 191, 192, 193]


def plain_step(rule, row):
    ring = row[-1] + row + row[0]
    return "".join(str(rule >> int(ring[cell : cell + 3], 2) & 1) for cell in range(len(row)))


def plain_rows(rule, start, steps):
    rows = [start]
    for _ in range(steps):
        rows.append(plain_step(rule, rows[-1]))
    return rows


def random_row(width, seed=0):
    return f"{random.Random(seed).getrandbits(width):0{width}b}"


class CancelledError(Exception):
    pass


def test_rule_30_draws_its_known_triangle():
    run = AutomatonRun(30, "0001000", 3)
    assert [run.row_at(step) for step in range(4)] == ["0001000", "0011100", "0110010", "1101111"]


@pytest.mark.parametrize("width", [1, 5, 64, 65])
def test_every_rule_matches_the_plain_version(width):
    for rule in range(256):
        start = random_row(width, rule)
        assert AutomatonRun(rule, start, 5).row_at(5) == plain_rows(rule, start, 5)[-1]


@pytest.mark.parametrize("width", [1000, 4095, 4096])
def test_the_widest_rows_match_the_plain_version(width):
    start = random_row(width)
    assert AutomatonRun(45, start, 20).row_at(20) == plain_rows(45, start, 20)[-1]


@pytest.mark.parametrize("slice_word_steps", [4, 17, automaton_runs.SLICE_WORD_STEPS])
@given(rules, st.sampled_from(WIDTHS), st.integers(), st.lists(st.integers(0, 80), min_size=1))
def test_any_order_of_questions_matches_the_plain_version(
    slice_word_steps, rule, width, seed, questions
):
    start, steps = random_row(width, seed), max(questions)
    run, rows = AutomatonRun(rule, start, steps), plain_rows(rule, start, steps)
    with mock.patch.object(automaton_runs, "SLICE_WORD_STEPS", slice_word_steps):
        assert [run.row_at(step) for step in questions] == [rows[step] for step in questions]


@given(rules, st.text("01", min_size=1, max_size=10), st.lists(st.integers(0, 10**15), min_size=1))
def test_a_long_run_of_a_narrow_row_goes_round_its_cycle(rule, start, questions):
    rows = [start]
    while (row := plain_step(rule, rows[-1])) not in rows:
        rows.append(row)
    first = rows.index(row)
    cycle = rows[first:]
    run = AutomatonRun(rule, start, 10**15)
    for step in questions:
        expected = rows[step] if step < first else cycle[(step - first) % len(cycle)]
        assert run.row_at(step) == expected


@pytest.mark.parametrize("width", [31, 64, 65, 1000])
def test_a_long_run_of_a_shift_turns_the_row(width):
    # Under rule 170 each cell copies its right. With one live cell, most words repeat at once.
    start, steps = "1".rjust(width, "0"), 10**12 + 7
    turn = steps % width
    assert AutomatonRun(170, start, steps).row_at(steps) == start[turn:] + start[:turn]


@pytest.mark.parametrize("width", [31, 65])
def test_a_long_run_of_rule_90_matches_its_closed_form(width):
    # After 2^k steps, each cell is the exclusive or of the two that began 2^k cells away.
    start, steps = random_row(width), 2**24
    expected = "".join(
        str(int(start[(cell - steps) % width] != start[(cell + steps) % width]))
        for cell in range(width)
    )
    assert AutomatonRun(90, start, steps).row_at(steps) == expected


def test_a_bisection_of_a_long_run_ends_at_a_true_step():
    low, high = 0, 10**7
    run = AutomatonRun(45, random_row(61), high)
    run.row_at(high)
    while high - low > 1:
        run.row_at(low := (low + high) // 2)
    assert run.row_at(high) == plain_step(45, run.row_at(low))


def test_a_run_can_be_cancelled_midway_and_asked_again():
    start, steps = random_row(4096), 300_000
    check_cancelled = mock.Mock(side_effect=[None, None, CancelledError])
    run = AutomatonRun(30, start, steps, check_cancelled)
    with pytest.raises(CancelledError):
        run.row_at(steps)
    check_cancelled.side_effect = None
    assert run.row_at(steps) == AutomatonRun(30, start, steps).row_at(steps)


@pytest.mark.parametrize(
    ("rule", "start", "step", "fault"),
    [
        (256, "01", 0, "rule"),
        (-1, "01", 0, "rule"),
        (30, "", 0, "start"),
        (30, "0_1", 0, "start"),
        (30, "01", -1, "step"),
        (30, "01", 11, "step"),
    ],
)
def test_bad_arguments_are_refused(rule, start, step, fault):
    with pytest.raises(ValueError, match=f"{fault} must be"):
        AutomatonRun(rule, start, 10).row_at(step)
