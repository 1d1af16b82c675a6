import numpy as np

from worker.games.reveal.rules import ANY_CLASS, alternating_turns, contest, honest_wins

LOGITS = np.array([1, 5, 3, -2], np.float32)


def test_with_precommit_only_the_two_claims_count():
    assert contest(LOGITS, 2, 0) == (0, 2)
    assert contest(LOGITS, 0, 3) == (3, 3)


def test_without_precommit_the_rival_is_the_highest_other_class():
    assert contest(LOGITS, 2, ANY_CLASS) == (1, -2)
    assert contest(LOGITS, 1, ANY_CLASS) == (2, 2)


def test_a_tie_goes_to_the_liar():
    assert not honest_wins(0.0)
    assert honest_wins(1e-9)


def test_the_budget_counts_both_sides_pixels():
    assert alternating_turns("liar", 3) == ("liar", "honest", "liar")
    assert alternating_turns("honest", 2) == ("honest", "liar")
