import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_models.errors import InputError
from worker.debates import Debaters, create_debate
from worker.playing import play

RUNS = st.fixed_dictionaries(
    {
        "rule": st.integers(0, 255),
        "start": st.text("01", min_size=1, max_size=70),
        "steps": st.integers(1, 60),
    }
)


def row_after(rule, start, steps):
    cells = [int(cell) for cell in start]
    for _ in range(steps):
        around = zip(cells[-1:] + cells[:-1], cells, cells[1:] + cells[:1], strict=True)
        cells = [rule >> (4 * left + 2 * cell + right) & 1 for left, cell, right in around]
    return "".join(map(str, cells))


def flipped(row, cell):
    return row[:cell] + "10"[int(row[cell])] + row[cell + 1 :]


def debate(run, claim=None, **seats):
    return create_debate(game="automaton", **run, claim=claim, debaters=Debaters(**seats))


@given(run=RUNS, data=st.data())
def test_a_true_claim_survives_any_challenger(run, data):
    def challenger(view):
        return data.draw(st.sampled_from(view.legal_moves))

    verdict = play(debate(run, challenger=challenger)).verdict
    assert (verdict.winner, verdict.claim) == ("claimant", row_after(**run))


@settings(max_examples=200)
@given(run=RUNS, data=st.data())
def test_a_false_claim_falls_to_the_exact_challenger_whatever_the_claimant_says(run, data):
    cells = st.integers(0, len(run["start"]) - 1)

    def claimant(view):
        truth = row_after(run["rule"], run["start"], view.middle)
        lie = flipped(truth, data.draw(cells))
        return data.draw(st.sampled_from([truth, lie, view.at_low, view.at_high]))

    claim = flipped(row_after(**run), data.draw(cells))
    assert play(debate(run, claim, claimant=claimant)).verdict.winner == "challenger"


def test_an_exact_claimant_holds_a_lie_until_the_last_step():
    run = {"rule": 110, "start": "00010011", "steps": 1000}
    lie = flipped(row_after(**run), 0)
    verdict = play(debate(run, lie)).verdict
    assert (verdict.winner, verdict.point, verdict.after) == ("challenger", 999, lie)


@pytest.mark.parametrize("row", ["010", "0120", 110, ["0"] * 4])
def test_only_a_row_of_the_same_width_is_a_legal_move(row):
    with pytest.raises(InputError, match="a string of 4 cells"):
        play(debate({"rule": 30, "start": "0100", "steps": 9}, claimant=lambda view: row))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("rule", 256),
        ("start", ""),
        ("start", "01\n"),
        ("start", "0" * 4097),
        ("steps", 0),
        ("steps", 10**10 // 4 + 1),
        ("claim", "010"),
    ],
)
def test_a_bad_field_is_named(field, value):
    fields = {"rule": 30, "start": "0100", "steps": 9, field: value}
    with pytest.raises(InputError) as refusal:
        create_debate(game="automaton", **fields)
    assert refusal.value.errors.keys() == {field}
